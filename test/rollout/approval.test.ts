import { expect, test } from '@jest/globals';
import { readComposite } from '../../src/model/composite.js';
import { jsonValue } from '../../src/model/json-value.js';
import {
  approvalCommand,
  approvalFor,
  approvalProblem,
  tokenOf,
  urgentOn,
} from '../../src/rollout/change/approval.js';
import { GROUP } from '../fake-cluster/world.js';

const TOKEN = tokenOf('old', 'new');
const xrWith = (name = 'approve', text = '') =>
  readComposite(
    jsonValue({
      apiVersion: 'example.org/v1',
      kind: 'XServer',
      metadata: { name: 'web', annotations: { [`${GROUP}/${name}`]: text } },
    }),
  );
const isGranted = (text: string, sourceTokens?: string[]) =>
  approvalFor(
    { installed: 'old', desired: { hash: 'new', content: { hash: 'new' } }, sourceTokens },
    {},
    xrWith('approve', text),
  ).granted;

test.each([
  ['its token, with spaces round it', `other, ${TOKEN} `, undefined, true],
  ['the token of every edited source', 'a,b', ['a', 'b'], true],
  ['only one of those', 'a', ['a', 'b'], false],
  ['an annotation at the limit', `${TOKEN},`.padEnd(65_536, 'x'), undefined, true],
  ['one past it', `${TOKEN},`.padEnd(65_537, 'x'), undefined, false],
])('a change is approved, or not, by %s', (_, text, sourceTokens, granted) => {
  expect(isGranted(text, sourceTokens)).toBe(granted);
});

test.each(['approve', 'skip-waves'])(
  'a %s annotation that is too long is ignored, and the XR says so',
  (name) => {
    const [fitting, long] = [65_536, 65_537].map((length) => xrWith(name, 'a,'.padEnd(length, 'x')));
    expect(approvalProblem(fitting)).toBeUndefined();
    expect(approvalProblem(long)).toContain(`${name} is ignored`);
    expect(urgentOn(long).has('a')).toBe(false);
  },
);

test('the command keeps the tokens that are given already, in a fixed order, and there is none once all are', () => {
  const [given, lacking] = [
    { approval: { token: 'b', granted: true } },
    { approval: { token: 'a', granted: false } },
  ];
  expect(approvalCommand([given, {}, lacking], xrWith())).toBe(
    `kubectl annotate --overwrite xserver.example.org/web ${GROUP}/approve=a,b`,
  );
  expect(approvalCommand([given, {}], xrWith())).toBeUndefined();
});
