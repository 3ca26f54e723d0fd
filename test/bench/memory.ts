// Peak memory under the heaviest concurrent loads, against the limit in deploy/.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { status } from '@grpc/grpc-js';
import { ACCEPTED } from '../function/extremes.js';
import { requestOf, secretOf } from '../function/requests.js';
import { tenantRequest } from '../server/tenants.js';
import { decodeResponse, encodeRequest, type PlainRequest } from '../support/wire.js';
import { tableWriter, target } from './measure.js';
import { MEMORY_LIMIT_MIB, startServer } from './servers.js';

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, n) => make(n));

/** A request whose content compresses well enough to be delivered. */
function withSecrets(count: number): Buffer {
  const secrets = times(count, (n) => secretOf(`s${n}`, `#!/bin/sh\n#${n}`.padEnd(1_000_000, 'x')));
  const userData = secrets.map(({ metadata }) => ({ secretRef: { name: metadata.name } }));
  return encodeRequest(requestOf({ input: { machines: [{ userData }] }, secrets }));
}

/** The same request from another namespace, whose name has the same length. */
const fromOtherTenant = (request: Buffer) =>
  Buffer.from(request.toString('latin1').replaceAll('team-a', 'team-b'), 'latin1');

function padded(request: PlainRequest, bytes: number): Buffer {
  const resources = { large: { resource: { text: 'x'.repeat(bytes) } } };
  return encodeRequest({ ...request, observed: { ...request.observed, resources } });
}

const LARGE_SCRIPT = [{ inline: `#!/bin/sh\n#${randomBytes(30_000).toString('hex')}\n` }];

const BURSTS: Record<string, () => Buffer[]> = {
  '100 calls with three 1 MB Secrets each': () => Array(100).fill(withSecrets(3)),
  '100 calls with one 1 MB Secret each': () => Array(100).fill(withSecrets(1)),
  '100 short calls with responses of 3.6 MB': () =>
    Array(100).fill(encodeRequest(tenantRequest('a', LARGE_SCRIPT, { machines: 60, kind: 'GCP' }))),
  '10 requests of 31 MiB': () => Array(10).fill(padded(tenantRequest('b', LARGE_SCRIPT), 31 * 2 ** 20)),
};

const extremes = () =>
  Object.values(ACCEPTED).flatMap((make) => {
    const request = encodeRequest(make());
    return [request, fromOtherTenant(request)];
  });

/** Takes one from each list in turn, so that every kind of request is in flight at the same time. */
const mixed = (lists: Buffer[][]) => times(100, (n) => lists.flatMap((list) => list[n] ?? [])).flat();

/** Each edit is new to the caches, and a slice of it that one of them kept would keep all of it. */
const editedScript = (edit: number) => {
  const text = `#!/bin/sh\necho ${edit} ((machine.name)) ((values.clusterNameOfSomeLength))\n#`.padEnd(
    900_000,
    'x',
  );
  const entry = {
    userData: [{ secretRef: { name: 'boot' }, template: true }],
    values: { clusterNameOfSomeLength: { value: 'edge' } },
  };
  return encodeRequest(requestOf({ input: { machines: [entry] }, secrets: [secretOf('boot', text)] }));
};
const EDITS = 200;

const LOADS: Record<string, () => Buffer[]> = {
  ...BURSTS,
  'A mix of those, and each request just within a limit from two tenants': () =>
    mixed([extremes(), ...Object.values(BURSTS).map((make) => make().slice(0, 25))]),
};

export async function measureMemory(): Promise<void> {
  const writeRow = tableWriter('Concurrent calls', ['Load', 'Answered', 'Refused', 'Peak MiB so far']);
  // One server takes the loads in turn, so that each meets the caches and garbage that the earlier ones left.
  const server = await startServer('userdata');
  for (const [name, make] of Object.entries(LOADS)) {
    const results = await Promise.allSettled(make().map((request) => server.call(request)));
    const refused = results.filter((it) => it.status === 'rejected');
    for (const { reason } of refused) assert.equal(reason.code, status.RESOURCE_EXHAUSTED, String(reason));
    const peak = server.memory('VmHWM');
    writeRow([name, results.length - refused.length, refused.length, peak]);
    target(peak < MEMORY_LIMIT_MIB, `under ${MEMORY_LIMIT_MIB} MiB for ${name}`);
  }
  for (let edit = 0; edit < EDITS; edit++) {
    const { conditions } = decodeResponse(await server.call(editedScript(edit)));
    assert.equal(conditions[0].reason, 'Available');
  }
  writeRow(['A template of 900 KB, edited again and again', EDITS, 0, server.memory('VmHWM')]);
  target(server.memory('VmHWM') < MEMORY_LIMIT_MIB, `under ${MEMORY_LIMIT_MIB} MiB for repeated edits`);
  await server.stop();
}
