import { expect, test } from '@jest/globals';
import { prepare } from '../../src/content/index.js';
import { attempt } from '../../src/model/problem.js';
import { PAST_A_LIMIT, WITHIN_THE_LIMITS } from './extremes.js';

test.each(Object.entries(PAST_A_LIMIT))('refuses %s by the name of its limit', (_, [limit, make]) => {
  expect(attempt(() => prepare(make()))).toMatchObject({
    reason: 'TooLarge',
    message: expect.stringContaining(limit),
  });
});

test.each(Object.entries(WITHIN_THE_LIMITS))('takes %s', (_, make) => {
  expect(prepare(make()).payloads.userData!.size).toBeGreaterThan(0);
});
