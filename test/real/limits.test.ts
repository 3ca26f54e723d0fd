// One process, whose workers have small heaps, meets every limit, and goes on serving.
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { startFunction, type RunningFunction } from '../support/server.js';
import type { PlainResponse } from '../support/wire.js';
import { ACCEPTED, REFUSED } from '../function/extremes.js';
import { requestOf } from '../function/requests.js';

let server: RunningFunction;
let client: ReturnType<RunningFunction['connect']>;

beforeAll(async () => {
  server = await startFunction();
  client = server.connect();
});

afterEach(async () => {
  const next = await client.run(requestOf({ spec: { userdata: '#!/bin/sh\n' } }));
  expect(next.conditions[0].reason).toBe('Available');
});

afterAll(async () => {
  client.close();
  await server.stop();
});

const verdictOf = ({ conditions, results }: PlainResponse) => conditions[0] ?? results[0];

test.each(Object.entries(REFUSED))('refuses %s by the name of its limit', async (_, [limit, make]) => {
  const verdict = verdictOf(await client.run(make()));
  expect(verdict).toMatchObject({ reason: 'TooLarge', message: expect.stringContaining(limit) });
});

test.each(Object.entries(ACCEPTED))('takes %s', async (_, make) => {
  expect(verdictOf(await client.run(make()))).toMatchObject({ reason: 'Available' });
});

test('refuses bytes that are no request', async () => {
  await expect(client.call(Buffer.from('#cloud-config\n'))).rejects.toThrow('not a RunFunctionRequest');
});

test('refuses a request past 32 MiB', async () => {
  await expect(client.call(Buffer.alloc(32 * 2 ** 20 + 1))).rejects.toThrow(`${32 * 2 ** 20}`);
});
