import { expect, test } from '@jest/globals';
import { BLINDFOLDS } from '../simulation/blindfolds.js';
import { simulate } from '../simulation/simulate.js';

test.each(Object.keys(BLINDFOLDS))('the referee objects when the function is not told of %s', (rule) => {
  const objected = { status: 0, stdout: expect.stringMatching(`^Without ${rule}, seed \\d+ broke a rule`) };
  expect(simulate('--check-referee', '--without', rule, '--reconciles', '100000')).toMatchObject(objected);
});

test('a replay tells what happened, and ends in the same violation as the run', () => {
  const [failure, seed] = /^Seed (\d+) broke a rule: .*/m.exec(simulate('--without', 'budget').stdout);
  const { status, stdout } = simulate('--without', 'budget', '--replay', seed);
  expect([status, stdout.trim().split('\n').at(-1)]).toEqual([1, failure]);
  expect(stdout).toMatch(/xr0 calls/);
});
