// The examples in Debian's cloud-init package, as they are and with slips in them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { mutated, SYNTAX } from '../content/arbitraries.js';
import { ODD_BUT_READ } from '../content/mistakes.js';
import { contentOf, payloadOf, refusalOf } from '../content/recipes.js';
import { cloudInitPath, complaintsOf, outcomeOf, readEach } from './support/cloud-init.js';

const folder = cloudInitPath('usr/share/doc/cloud-init/examples');
const examples = [...readdirSync(folder).filter((name) => name.includes('.txt')), 'seed/user-data'].map(
  (name) => {
    const bytes = readFileSync(join(folder, name));
    return { name, bytes, plain: name.endsWith('.gz') ? gunzipSync(bytes) : bytes };
  },
);
const taken = readEach(examples, ({ bytes }) => bytes)
  .filter(([, report]) => complaintsOf(report).length === 0)
  .map(([example]) => example);

test('cloud-init takes most of its own examples', () => {
  expect(taken.length).toBeGreaterThan(25);
});

test.each(taken)('$name is delivered byte for byte', ({ bytes, plain }) => {
  expect(Buffer.from(payloadOf([bytes]).bytes).equals(plain)).toBe(true);
});

test('a cloud-config with slips is refused exactly when cloud-init complains of it', () => {
  const bodies = [...taken.map(({ plain }) => plain.toString()), ...ODD_BUT_READ.map(([, source]) => source)]
    .filter((text) => text.startsWith('#cloud-config\n'))
    // Without the comments, which are most of an example, a slip lands where it matters.
    .map((text) => text.replace(/^ *(#.*)?\n/gm, ''))
    .filter((body) => body !== '' && body.length < 1000);
  const slips = fc.sample(mutated(bodies, SYNTAX), { seed: 1, numRuns: 2000 });
  // These are refused though cloud-init is silent: it takes `&a:b` for an anchor and `[?a]` for a mapping.
  const sources = slips
    .filter((body) => !/&[\w-]+[?:,\]}%@`]|[[{,]\s*\?/.test(body))
    .map((body) => `#cloud-config\n${body}`);

  const verdicts = readEach(sources, (source) => source).map(([source, report]) => {
    const { config, complaints } = outcomeOf(report);
    const refusal = refusalOf(source);
    const isEmpty =
      refusal === 'accepted' && contentOf(source).warnings.some((it) => it.includes('is empty'));
    return {
      source,
      refusal,
      complaints,
      ours: refusal === 'accepted' && !isEmpty,
      theirs: complaints.length === 0 && Object.keys(config).length > 0,
    };
  });
  expect(verdicts.filter(({ ours, theirs }) => ours !== theirs)).toEqual([]);
  expect(verdicts.filter(({ ours }) => ours).length).toBeGreaterThan(500);
  expect(verdicts.filter(({ ours }) => !ours).length).toBeGreaterThan(500);
});
