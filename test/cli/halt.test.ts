import { expect, test } from '@jest/globals';
import { secretNamespaces, widen } from '../../src/cli/kubectl/halt.js';
import { jsonValue } from '../../src/model/json-value.js';

const at = (hour: number) => Date.UTC(2027, 0, 4, hour);

test.each([
  ['a halt of everything', {}, { until: undefined, compositions: [] }],
  [
    'a longer one',
    { until: '2027-01-04T16:00:00+01:00', compositions: 'a' },
    { until: at(15), compositions: ['a'] },
  ],
  [
    'a shorter one',
    { until: '2027-01-04T10:00:00Z', compositions: 'b, c' },
    { until: at(12), compositions: ['b', 'c', 'a'] },
  ],
  [
    'one whose end cannot be read',
    { until: 'May 1', compositions: 'a' },
    { until: undefined, compositions: ['a'] },
  ],
  ['one that has ended', { until: '2027-01-04T08:00:00Z' }, { until: at(12), compositions: ['a'] }],
])('a halt of "a" until noon, on top of %s', (_, data, expected) => {
  expect(widen({ until: at(12), compositions: ['a'] }, jsonValue({ data }), at(9))).toEqual(expected);
});

const revision = (name: string, step) =>
  jsonValue({ metadata: { labels: { 'crossplane.io/composition-name': name } }, spec: { pipeline: [step] } });
const input = { apiVersion: 'userdata.fn.crossplane.io/v1beta1', kind: 'Input' };
const revisions = [
  revision('web', { input: { ...input, secretNamespace: 'old' } }),
  revision('web', { input: { ...input, secretNamespace: 'new' } }),
  revision('bare', { functionRef: { name: 'function-userdata' } }),
  revision('other', { input: { apiVersion: 'example.org/v1', secretNamespace: 'other' } }),
];

test('a halt goes to the secretNamespace of every revision that it should reach', () => {
  expect(secretNamespaces(revisions, {})).toEqual(['crossplane-system', 'new', 'old']);
  expect(secretNamespaces(revisions, { composition: ['web'] })).toEqual(['new', 'old']);
});

test('a halt that would reach nothing is refused', () => {
  expect(() => secretNamespaces(revisions, { composition: ['other'] })).toThrow('These do: bare, web.');
  expect(() => secretNamespaces(revisions.slice(3), {})).toThrow('no Composition');
});
