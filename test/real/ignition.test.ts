// The Ignition checks against ignition-validate, on configs with one seeded slip each.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import { inspect } from '../../src/content/index.js';
import { everyField } from '../content/checks/ignition-configs.js';
import { recipeOf } from '../content/recipes.js';
import { addSlip } from './support/ignition-slips.js';
import { program } from './support/programs.js';

const SLIPS = 250;

function theirs(input: string) {
  const { status, stdout, stderr } = spawnSync(program('ignition-validate'), ['-'], {
    input,
    encoding: 'utf8',
  });
  if (status !== 0) return 'error';
  // A null in place of an object does no harm, and gets a warning only about the validator's own line numbers.
  return /^warning(?!.*context tree)/m.test(stdout + stderr) ? 'warning' : 'nothing';
}

function ours(text: string) {
  const found = inspect(recipeOf(text)).map(({ severity }) => severity);
  return (['error', 'warning'] as const).find((severity) => found.includes(severity)) ?? 'nothing';
}

test.each([0, 1, 2, 3, 4, 5])('version 3.%d gets the verdicts of ignition-validate', (minor) => {
  expect(theirs(JSON.stringify(everyField(minor)))).toBe('nothing');
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: minor, numRuns: 8 * SLIPS });
  const verdicts = Array.from({ length: SLIPS }, () => {
    const config = everyField(minor);
    addSlip(config, (count) => numbers.pop()! % count);
    const text = JSON.stringify(config);
    return { text, theirs: theirs(text), ours: ours(text) };
  });

  const isTooSevere = (it) => it.theirs !== 'error' && it.ours !== it.theirs && it.ours !== 'nothing';
  expect(verdicts.filter(isTooSevere)).toEqual([]);
  for (const severity of ['error', 'warning']) {
    const expected = verdicts.filter((it) => it.theirs === severity);
    expect(expected.length).toBeGreaterThan(SLIPS / 10);
    expect(expected.filter((it) => it.ours === severity).length / expected.length).toBeGreaterThan(0.95);
  }
});
