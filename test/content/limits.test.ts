// Content that is just within each limit takes long to check, so test/real/limits.test.ts gives that to the server.
import { expect, test } from '@jest/globals';
import { prepare } from '../../src/content/index.js';
import { attempt } from '../../src/model/problem.js';
import { PAST_A_LIMIT } from './extremes.js';

test.each(Object.entries(PAST_A_LIMIT))('refuses %s by the name of its limit', (_, [limit, make]) => {
  expect(attempt(() => prepare(make()))).toMatchObject({
    reason: 'TooLarge',
    message: expect.stringContaining(limit),
  });
});
