// A sample. test/long/simulation.test.ts checks the whole referee, and `npm run simulate` is the whole run.
import { expect, test } from '@jest/globals';
import { simulate } from './simulate.js';

test('the first seed breaks no rule', () => {
  const passed = { status: 0, stdout: expect.stringContaining('no rule was broken') };
  expect(simulate('--to', '1')).toMatchObject(passed);
});

test('the referee objects when the function is not told of the budget', () => {
  const objected = { status: 0, stdout: expect.stringMatching(/^Without budget, seed \d+ broke a rule/) };
  expect(simulate('--check-referee', '--without', 'budget')).toMatchObject(objected);
});
