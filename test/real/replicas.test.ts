// Two servers behind one name, as behind the function's headless Service, and the gRPC library that Crossplane uses.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { afterTest, inlineWorkers, serve, UNTIMED } from '../server/harness.js';
import { response } from '../server/messages.js';
import { Authority, writeCertificates } from '../support/certificates.js';
import { encodeRequest } from '../support/wire.js';
import { eventually } from './support/eventually.js';
import { program } from './support/programs.js';
import { freePort, mapHost, scratchFolder } from './support/sandbox.js';

const NAME = 'replicas.function-userdata.test';
const AGE_MS = 200;
const SLOW_CALLS = 40;

const authority = new Authority();

function certificates(usage: 'client' | 'server') {
  const folder = scratchFolder(usage);
  writeCertificates(folder, authority.issue(usage), authority.cert);
  return folder;
}

async function startReplica(host: string, port: number) {
  const calls = { all: 0, slow: 0 };
  const handler = () => (calls.all++, response());
  const server = await serve({
    handler,
    // A large call outlasts AGE_MS, so its connection is told to end while the call is in flight.
    workers: inlineWorkers(handler, () => (calls.slow++, sleep(1.2 * AGE_MS))),
    limits: { ...UNTIMED, connectionAgeMs: AGE_MS, smallRequestBytes: 500_000 },
    address: { host, port },
    tls: { folder: certificates('server'), handshakeTimeoutMs: 60_000 },
  });
  return Object.assign(calls, { stop: () => server.stop(60_000) });
}

/** Gives a function that ends the client, and resolves to the errors of its calls. */
function startClient(port: number) {
  const folder = certificates('client');
  // Go would hide a dropped call of under 256 KiB, by sending it again.
  const requests = [10, 10, 300_000, 300_000, 1_000_000].map((bytes, index) => {
    const path = join(folder, `request-${index}`);
    writeFileSync(path, encodeRequest({ context: { padding: 'x'.repeat(bytes) } }));
    return path;
  });
  const child = spawn(program('grpc-client'), [`dns:///${NAME}:${port}`, folder, ...requests], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  afterTest(() => child.kill());
  const errors = text(child.stdout);
  return () => (child.stdin.end(), errors);
}

test('a replica that is added gets calls, and no call fails when a connection ages out or a replica stops', async () => {
  const port = await freePort();
  const first = await startReplica(mapHost(NAME, 1)[0], port);
  const finish = startClient(port);
  await eventually(() => first.all > 0);

  const second = await startReplica(mapHost(NAME, 2)[1], port);
  await eventually(() => second.all > 0);
  await eventually(() => first.slow + second.slow >= SLOW_CALLS);
  await first.stop();
  expect(await finish()).toBe('');
});
