// The inputs of each release's examples, manual and scenarios are still accepted, and give the same hashes.
import { expect, test } from '@jest/globals';
import { callOverWire } from '../fake-cluster/calls.js';
import { rowOf } from '../support/kinds/machines.js';
import { hashesFor, type AcceptedInput } from './hashes.js';
import { readLines, RELEASES } from './recording.js';

const INPUTS = RELEASES.flatMap((release) =>
  readLines(`${release}/inputs.jsonl`).map((line) => ({ release, ...(line as AcceptedInput) })),
);

/** A new machine may have an opaque identifier instead of the hash, if a Secret both feeds it and delivers to it. */
function mayBeOpaque({ input, resources, sources, credentials }: AcceptedInput, name: string): boolean {
  const takesSecret =
    rowOf(resources[name])?.usesSecret ||
    input?.kinds?.some(({ delivery }) => delivery?.startsWith('Secret'));
  return takesSecret && (credentials !== undefined || sources.some(({ kind }) => kind === 'Secret'));
}

test.each(INPUTS)('$release: $title', async (accepted) => {
  const expected = Object.entries(accepted.hashes ?? {}).map(([name, hash]) => [
    name,
    mayBeOpaque(accepted, name) ? expect.stringMatching(`^(${hash}$|v2:)`) : hash,
  ]);
  // A later release may deliver to more machines, but never to fewer.
  expect(await hashesFor(accepted, callOverWire)).toMatchObject(Object.fromEntries(expected));
});
