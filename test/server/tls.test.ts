import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { connect as connectTcp, type Socket } from 'node:net';
import { join } from 'node:path';
import { connect as connectTls, type ConnectionOptions } from 'node:tls';
import { status } from '@grpc/grpc-js';
import { describe, expect, test } from '@jest/globals';
import { Authority, days, writeCertificates } from '../support/certificates.js';
import { afterTest, serve, temporaryFolder } from './harness.js';

const authority = new Authority();
const crossplane = authority.issue('client');
const own = authority.issue('server');
const refused = (cause: string) => `function_userdata_refused_connections_total{cause="${cause}"}`;
const fingerprint = (pem: string) => new X509Certificate(pem).fingerprint256;
const closing = (socket: Socket) =>
  new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));

async function serveTls({ ca = authority.cert, handshakeTimeoutMs = 60_000 } = {}) {
  const folder = temporaryFolder();
  writeCertificates(folder, own, ca);
  const server = await serve({ tls: { folder, handshakeTimeoutMs } });

  /** An accepted client hears the server's HTTP/2 settings. A refused one hears nothing. */
  async function handshake(options: ConnectionOptions) {
    const target = { host: '127.0.0.1', port: server.port, ALPNProtocols: ['h2'], rejectUnauthorized: false };
    const socket = connectTls({ ...target, ...options });
    let seen: { served?: string; opensslSays?: Error; resumed?: boolean; session?: Buffer } = {};
    socket.on('secureConnect', () => {
      seen = {
        served: socket.getPeerCertificate().fingerprint256,
        opensslSays: socket.authorizationError,
        resumed: socket.isSessionReused(),
        session: socket.getSession(),
      };
    });
    const accepted = await Promise.race([
      new Promise((resolve) => socket.once('data', () => resolve(true))),
      closing(socket).then(() => false),
    ]);
    socket.destroy();
    return { ...seen, accepted };
  }
  return { ...server, folder, handshake };
}

test("Crossplane's kind of certificate is accepted, though OpenSSL takes that kind for self-signed", async () => {
  const server = await serveTls();
  expect((await server.connect(crossplane).run({ tag: 'tag' })).tag).toBe('tag');
  const { opensslSays } = await server.handshake({ ...crossplane, ca: authority.cert });
  expect(opensslSays).toBe('DEPTH_ZERO_SELF_SIGNED_CERT');
});

describe.each(['TLSv1.2', 'TLSv1.3'] as const)('over %s, a client is refused with', (maxVersion) => {
  const expired = new Authority(days(-2, -1));
  test.each([
    ['no certificate', {}, 'no_certificate'],
    ["another CA's of the same name", new Authority().issue('client'), 'unknown_authority'],
    ['an expired one', authority.issue('client', days(-2, -1)), 'outside_validity'],
    ['one that is not valid yet', authority.issue('client', days(1, 2)), 'outside_validity'],
    ["an expired CA's", expired.issue('client'), 'outside_validity'],
    ["a server's", authority.issue('server'), 'not_for_clients'],
    ['one that states no usage', authority.issue('unstated'), 'not_for_clients'],
  ])('%s', async (_, identity, cause) => {
    const server = await serveTls({ ca: expired.cert + authority.cert });
    expect((await server.handshake({ ...identity, maxVersion })).accepted).toBe(false);
    expect((await server.handshake({ ...crossplane, maxVersion })).accepted).toBe(true);
    expect(server.logs).toMatchObject([{ level: 'warn', cause, peer: '127.0.0.1' }]);
    expect((await server.metrics())[refused(cause)]).toBe(1);
  });
});

test("neither plaintext nor a refused client's call reaches the handler", async () => {
  const server = await serveTls();
  for (const identity of [undefined, own]) {
    await expect(server.connect(identity).run({})).rejects.toMatchObject({ code: status.UNAVAILABLE });
  }
  const metrics = await server.metrics();
  expect(metrics[refused('handshake')]).toBeGreaterThan(0);
  expect(metrics.function_userdata_call_duration_seconds_count).toBe(0);
});

describe('a client that stalls in the handshake', () => {
  async function stall(port: number) {
    const socket = connectTcp(port, '127.0.0.1').resume();
    afterTest(() => socket.destroy());
    const closed = closing(socket);
    await once(socket, 'connect');
    // The header of a 16 KB handshake record.
    socket.write(Buffer.of(0x16, 3, 1, 0x3f, 0xff));
    return { socket, closed };
  }

  test('delays neither another client nor a stop', async () => {
    const server = await serveTls();
    const { socket, closed } = await stall(server.port);
    expect((await server.connect(crossplane).run({ tag: 'tag' })).tag).toBe('tag');
    expect(socket.destroyed).toBe(false);
    await server.stop(60_000);
    await closed;
    expect(server.logs.filter(({ level }) => level === 'warn')).toEqual([]);
  });

  test('is dropped, even if it trickles bytes', async () => {
    const server = await serveTls({ handshakeTimeoutMs: 200 });
    const { socket, closed } = await stall(server.port);
    const trickle = setInterval(() => socket.write('x'), 20);
    afterTest(() => clearInterval(trickle));
    await closed;
    expect(server.logs).toMatchObject([{ cause: 'handshake', code: 'ERR_TLS_HANDSHAKE_TIMEOUT' }]);
  });
});

describe('rotation', () => {
  const next = new Authority();
  const nextOwn = next.issue('server');

  test('serves the new files to the next connection, and keeps those that are open', async () => {
    const server = await serveTls();
    const open = server.connect(crossplane);
    await open.run({});
    writeCertificates(server.folder, nextOwn, next.cert);
    const served = fingerprint(nextOwn.cert);
    expect(await server.handshake(next.issue('client'))).toMatchObject({ accepted: true, served });
    expect((await server.handshake(crossplane)).accepted).toBe(false);
    expect((await open.run({ tag: 'tag' })).tag).toBe('tag');
  });

  test("does not let the old CA's client back in by resuming a session", async () => {
    const server = await serveTls();
    const options = { ...crossplane, maxVersion: 'TLSv1.2' } as const;
    const { session } = await server.handshake(options);
    expect(await server.handshake({ ...options, session })).toMatchObject({ resumed: true, accepted: true });
    writeCertificates(server.folder, own, next.cert);
    expect((await server.handshake({ ...options, session })).accepted).toBe(false);
  });

  test.each([
    ['tls.crt', 'is cut short', nextOwn.cert.slice(0, 200)],
    ['tls.crt', 'is ahead of its key', nextOwn.cert],
    ['tls.key', 'is cut short', nextOwn.key.slice(0, 100)],
    ['ca.crt', 'is empty', ''],
    ['ca.crt', 'is cut short in its second certificate', next.cert + authority.cert.slice(0, 200)],
    ['ca.crt', 'is missing', undefined],
  ])('keeps the last good files while %s %s', async (name, _, text) => {
    const server = await serveTls();
    if (text === undefined) rmSync(join(server.folder, name));
    else writeFileSync(join(server.folder, name), text);
    expect(await server.handshake(crossplane)).toMatchObject({
      accepted: true,
      served: fingerprint(own.cert),
    });
    expect(server.logs).toMatchObject([{ level: 'warn', cause: expect.stringContaining(name) }]);

    writeCertificates(server.folder, nextOwn, authority.cert);
    expect((await server.handshake(crossplane)).served).toBe(fingerprint(nextOwn.cert));
  });
});
