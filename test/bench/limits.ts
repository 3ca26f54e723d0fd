// The time of each request past a limit, and of the worst just within one.
import assert from 'node:assert/strict';
import { ACCEPTED, REFUSED } from '../function/extremes.js';
import { decodeResponse, encodeRequest } from '../support/wire.js';
import { elapsed, printTable, target } from './measure.js';
import { startServer } from './servers.js';

const MAX_MS = 1000;
const SLOWEST_SHOWN = 5;

export async function measureLimits(): Promise<void> {
  const server = await startServer('userdata on a 256 MB heap');
  const groups = {
    TooLarge: Object.entries(REFUSED).map(([name, [, make]]) => [name, make] as const),
    Available: Object.entries(ACCEPTED),
  };
  for (const [reason, requests] of Object.entries(groups)) {
    const rows: [string, number][] = [];
    for (const [name, make] of requests) {
      const request = encodeRequest(make());
      let response: Buffer;
      const time = await elapsed(async () => (response = await server.call(request)));
      const { conditions, results } = decodeResponse(response);
      assert.equal((conditions[0] ?? results[0]).reason, reason, name);
      target(time < MAX_MS, `under a second for ${name}`);
      rows.push([name, time]);
    }
    const slowest = rows.sort((a, b) => b[1] - a[1]).slice(0, SLOWEST_SHOWN);
    printTable(
      `The slowest of ${rows.length} extreme requests that are ${reason}`,
      ['Request', 'ms'],
      slowest,
    );
  }
  const refusal = await elapsed(() =>
    assert.rejects(server.call(Buffer.alloc(32 * 2 ** 20, 0xff)), /not a RunFunction/),
  );
  printTable('Bytes that are no request', ['MiB', 'ms'], [[32, refusal]]);
  target(refusal < MAX_MS, 'under a second for bytes that are no request');
  await server.stop();
}
