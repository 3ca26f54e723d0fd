import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { serialize } from 'node:v8';
import { status } from '@grpc/grpc-js';
import { expect, test } from '@jest/globals';
import { prepare } from '../../src/content/index.js';
import { handler } from '../../src/server/handler.js';
import { createLogger } from '../../src/server/log.js';
import { createWorkerPool } from '../../src/server/workers/pool.js';
import { createTaskRunner } from '../../src/server/workers/task.js';
import { encodeRequest } from '../support/wire.js';
import { serve, temporaryFolder, UNTIMED } from './harness.js';
import { script, tenantRequest } from './tenants.js';

test("of a bug in a worker, only the error's class and frames cross to the main thread", () => {
  const runTask = createTaskRunner(handler, () => {
    throw new TypeError('canary');
  });
  const request = encodeRequest(tenantRequest('a', script('canary')));
  const result = runTask({ request, tenant: 'a', returnsContent: true });
  expect(result.answer).toMatchObject({ outcome: 'bug', error: { class: 'TypeError' } });
  expect(serialize(result).includes('canary')).toBe(false);
});

test("a shared part is checked once for all of a tenant's machines and calls", () => {
  let checked = 0;
  const runTask = createTaskRunner(handler, (recipe, parts) =>
    prepare(recipe, {
      get: (key) => parts.get(key),
      set(key, part) {
        if (part.size > 100_000) checked++;
        parts.set(key, part);
      },
    }),
  );
  const shared = { inline: '#!/bin/sh\n#'.padEnd(50_000, 'x') };
  const checksFor = (greeting: string, machines: number) => {
    const own = { inline: `#!/bin/sh\necho ${greeting} ((machine.name))\n`, template: true };
    const request = encodeRequest(tenantRequest('a', [shared, own], { machines }));
    expect(runTask({ request, tenant: 'a', returnsContent: true }).contents.size).toBe(machines);
    return checked;
  };
  const forOneMachine = checksFor('hello', 1);
  expect(forOneMachine).toBeGreaterThan(0);
  expect(checksFor('goodbye', 30)).toBe(forOneMachine);
});

test.each([
  ['the event loop takes it', true, 1000, 2],
  ['the event loop has no use for it', false, 1000, 1],
  ['it is more than the event loop takes', true, 900_000, 1],
])('a worker keeps content only if it does not hand it on: %s', (_, returnsContent, bytes, times) => {
  let prepared = 0;
  const runTask = createTaskRunner(handler, (recipe, parts) => (prepared++, prepare(recipe, parts)));
  const own = { inline: '#!/bin/sh\necho ((machine.name))\n#'.padEnd(bytes, 'x'), template: true };
  const request = encodeRequest(tenantRequest('a', [own], { machines: 10 }));
  for (let call = 0; call < 2; call++) runTask({ request, tenant: 'a', returnsContent });
  expect(prepared).toBe(10 * times);
});

test.each([
  ['exits', 'process.exit(1)'],
  ['throws outside a task', "return new Promise(() => setImmediate(() => { throw new Error('canary') }))"],
])('a worker thread that %s fails one call, and is replaced', async (_, crash) => {
  const file = join(temporaryFolder(), 'task.mjs');
  const answer = "{ outcome: 'malformed', message: 'from a worker' }";
  const body = `if (tenant === 'crash') ${crash}; return { answer: ${answer}, contents: [] };`;
  writeFileSync(file, `export default ({ tenant }) => { ${body} };`);
  const workers = createWorkerPool(pathToFileURL(file), createLogger(false));
  const server = await serve({ workers, limits: { ...UNTIMED, smallRequestBytes: 0 } });

  const run = (tenant: string) => server.connect().run(tenantRequest(tenant, []));
  await expect(run('crash')).rejects.toMatchObject({ code: status.INTERNAL });
  await expect(run('next')).rejects.toMatchObject({ details: 'from a worker' });
  expect(server.logs[0]).toMatchObject({ level: 'error', msg: 'Cannot answer a call' });
  expect(JSON.stringify(server.logs)).not.toContain('canary');
});
