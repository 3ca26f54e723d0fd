// The shell checks against bash and dash, on the scripts of the guest's Debian root.
import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import { contentOf } from '../content/recipes.js';
import { guestImage } from './support/programs.js';
import { parses, scriptsIn, withSlip } from './support/shell-scripts.js';

const SLIPS = 1500;

test("Debian's own scripts get no warning", () => {
  const scripts = scriptsIn(guestImage());
  expect(scripts.length).toBeGreaterThan(200);
  const warned = scripts.flatMap(({ path, text }) => contentOf(text).warnings.map((it) => `${path}: ${it}`));
  expect(warned).toEqual([]);
});

test.each([
  ['bash', '#!/bin/bash', /^/],
  ['dash', '#!/bin/sh', /^.*\/sh\b/],
] as const)('slips in them are found where %s finds them, and nowhere else', (shell, firstLine, fits) => {
  const scripts = scriptsIn(guestImage())
    .filter(({ text }) => text.length > 600 && text.length < 20_000 && fits.test(text))
    .map(({ text }) => text.replace(/.*/, firstLine));
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 1, numRuns: 5 * SLIPS });
  const below = (count: number) => numbers.pop()! % count;
  const slips = Array.from({ length: SLIPS }, () => withSlip(scripts[below(scripts.length)], below));

  const accepted = parses(shell, slips);
  const isFound = (text: string) => contentOf(text).warnings.some((it) => it.includes('cannot parse'));
  const rejected = slips.filter((_, index) => !accepted[index]);
  expect(slips.filter((text, index) => accepted[index] && isFound(text))).toEqual([]);
  expect(rejected.length).toBeGreaterThan(SLIPS / 3);
  expect(rejected.filter(isFound).length / rejected.length).toBeGreaterThan(0.97);
});
