// A machine whose hash differs is spared a turn only if nothing else in its spec could be its user data.
import { expect, test } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { holdsSameBytes } from '../../src/rollout/change/same-bytes.js';

const fields = ['written', 'other'].map((name) => ({ channel: 'userData', path: [name], refers: {} }));
const layout = () => ({ fields, targets: { userData: ['written'] } });
const secrets = [{ address: { name: 'ours' }, data: jsonValue({ value: btoa('text') }) }];

test.each([
  ['no content, where none is wanted', {}, undefined, true],
  ['content in a field that the function does not write', { other: 'text' }, undefined, false],
  ['a Secret with the content', { written: { name: 'ours' } }, 'text', true],
  ['that Secret and another', { written: { name: 'ours' }, other: { name: 'theirs' } }, 'text', false],
])('%s', (_, live, wanted, isSame) => {
  const machine = { kind: { layout, secretKeys: { userData: 'value' } } };
  const payloads = { userData: wanted && { bytes: Buffer.from(wanted) } };
  expect(holdsSameBytes(machine, jsonValue(live), { payloads }, secrets)).toBe(isSame);
});
