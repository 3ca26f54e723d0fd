// test/real/ignition.test.ts compares the rules with ignition-validate. These are what it cannot show.
import { expect, test } from '@jest/globals';
import { inspect } from '../../../src/content/index.js';
import { CANARY } from '../mistakes.js';
import { ignitionOf, listOrMap, recipeOf, refusalOf } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';
import { everyField } from './ignition-configs.js';

const withFile = (file: object, version?: string) => ignitionOf({ storage: { files: [file] } }, version);

test.each([0, 1, 2, 3, 4, 5, 6])('a config of version 3.%d with every field has no finding', (minor) => {
  expect(findingsOf(JSON.stringify(everyField(minor)))).toEqual([]);
});

test.each([
  [withFile({ path: CANARY }), 'column 61: .* storage.files.0..path must be an absolute path'],
  [withFile({ path: '/a', mode: '0644' }), 'mode must be a whole number'],
  [withFile({ path: '/a', contents: { source: CANARY } }), 'source is not a URL'],
  [ignitionOf({}, '3.4'), 'does not know this version'],
  [ignitionOf({}, '9.0.0'), 'does not know this version'],
])('%s is refused', (source, refusal) => {
  expect(refusalOf(source)).toMatch(new RegExp(`^InvalidContent: .*${refusal}`));
  expect(refusalOf(source)).not.toContain(CANARY);
});

test.each([
  [ignitionOf({ [CANARY]: 1 }), 'a key that Ignition ignores'],
  [ignitionOf({ filesystems: [] }), 'filesystems belongs inside storage'],
  [ignitionOf({ kernelArguments: {} }, '3.2.0'), 'before version 3.3.0'],
  [withFile({ path: '/a', mode: 755 }), 'write 493 for 0755'],
  [withFile({ path: '/a', mode: 644 }, '3.6.0'), 'is read as decimal'],
  [withFile({ path: '/a', mode: 0o4755 }, '3.5.0'), 'needs version 3.6.0'],
])('%s is a warning', (source, warning) => {
  expect(findingsOf(source)).toEqual(oneWarning(warning));
});

test.each([
  [ignitionOf({}, '2.3.0'), 'version 2 is not checked'],
  [ignitionOf({}, '3.7.0-experimental'), 'experimental'],
  [withFile({ path: '/a', mode: 400 }), 'is read as decimal'],
  [ignitionOf({ passwd: { users: [{ name: 'a', sshAuthorizedKeys: [CANARY] }] } }), 'SSH public key'],
])('%s is a note', (source, note) => {
  expect(findingsOf(source)).toEqual(oneNote(note));
});

test('a value that makes Ignition reject the config is refused, but a stand-in is not judged', () => {
  const template = withFile({ path: '((values.a))' });
  expect(refusalOf(template, { values: { a: '/a' } })).toBe('accepted');
  expect(refusalOf(template, { values: { a: CANARY } })).toContain('with its values filled in');
  expect(inspect(recipeOf(template, { values: { a: '1000' } }))).toEqual([]);
});

test('values may stand for whole objects', () => {
  const template = ignitionOf({ passwd: { users: ['((values.a))', '((values.b))'] } });
  const values = { a: listOrMap({ name: 'a' }), b: listOrMap({ name: 'b' }) };
  expect(findingsOf(template, { values })).toEqual([]);
  expect(refusalOf(template, { values: { ...values, b: values.a } })).toContain('the same as an earlier one');
});

test.each(['passwd:\n  users:\n  - name: core\n', 'ignition:\n  version: 3.4.0\n'])(
  '%j must be transpiled',
  (source) => {
    expect(refusalOf(source)).toContain('transpile it');
  },
);
