import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { sourceToken } from '../../src/content/index.js';
import { base64, config, contentOf, fileOf, ignitionOf, listOrMap, type Options, script } from './recipes.js';

const BASELINE = config('packages: [a]');
const TEMPLATE = config('fqdn: ((values.a))-((values.token))-((machine.name))');
const values = { a: 'x', token: { bytes: 't', ignoreChanges: true }, unused: 'u' };
const digestsOf = (...args: Parameters<typeof contentOf>) => contentOf(...args).digests;
const tokenOf = (bytes: string | Uint8Array, use = {}) =>
  sourceToken({ origin: '', bytes: Buffer.from(bytes) }, use);

// Machines store these, and people commit source tokens. If one changes, the code is wrong, and not the test.
describe('what is frozen', () => {
  test('the digests', () => {
    expect(digestsOf([BASELINE, TEMPLATE, fileOf('/a', 'a\r\n')], { values })).toEqual({
      parts: [
        { name: 'part 1', digest: '7e8e7eb31e35f12c', ignoreChanges: false },
        { name: 'part 2', digest: '9f798bd5cc236046', ignoreChanges: false },
        { name: 'part 3', digest: 'c8541c2eb2b6f23f', ignoreChanges: false },
      ],
      values: '87de3286b872c85e',
      eachValue: [['a', '87de3286b872c85e']],
      ignoredValues: ['token'],
      settings: '1f62df6a0a56505a',
    });
  });

  test('the hash of a file, of a list, and of several Ignition parts', () => {
    const list = { values: { a: listOrMap({ b: ['1', 2], a: null }) } };
    expect(contentOf(fileOf('/é "a"', 'a\r\n', { owner: 'app', permissions: '600' })).hash).toBe(
      'v1:e9025bd5a485db252a95dc99b668a3fa0db3310a66284174196882e1f1666f63',
    );
    expect(contentOf(config('a: ((values.a))'), list).hash).toBe(
      'v1:e77530ba386bec6a25d0d98b55e3857d4f900a4dfa0050b452b36d5ecf9c58c1',
    );
    expect(contentOf([`${ignitionOf({})}\r\n`, ignitionOf({}, '3.1.0')]).hash).toBe(
      'v1:a9dae0dd3a7c216324cab6cbc6cae5a0ba265f6125cb0048e44318bf2889e77f',
    );
  });
});

test("a part's digest is its source token, however the text was saved", () => {
  const saved = [
    `\uFEFF${BASELINE}`,
    BASELINE.replaceAll('\n', '\r\n'),
    gzipSync(BASELINE),
    { bytes: base64(BASELINE), encoding: 'Base64' as const },
  ];
  expect(digestsOf(saved).parts.map(({ digest }) => digest)).toEqual(saved.map(() => tokenOf(BASELINE)));
});

test.each<[string, (text: string) => Parameters<typeof contentOf>, object]>([
  ['a file', (text) => [fileOf('/a', text)], { exact: true }],
  ['Opaque', (text) => [text, { format: 'Opaque' }], { exact: true }],
  ['custom data', (text) => [[], { customData: text }], { channel: 'customData' }],
  ['a Windows script', (text) => [text], {}],
])('line ends count for %s, as they do in its hash', (_, argumentsFor, use) => {
  const [lf, crlf] = ['#ps1\ndir\n', '#ps1\r\ndir\r\n'].map((text) => contentOf(...argumentsFor(text)));
  expect(crlf.hash).not.toBe(lf.hash);
  expect(lf.digests.parts[0].digest).toBe(tokenOf('#ps1\ndir\n'));
  expect(crlf.digests.parts[0].digest).toBe(tokenOf('#ps1\r\ndir\r\n', use));
  expect(crlf.digests.parts[0].digest).not.toBe(lf.digests.parts[0].digest);
});

describe('a source token approves only an edit, because any other change shows in another digest', () => {
  const one = { name: 'one', bytes: TEMPLATE };
  const two = { name: 'two', bytes: script('a') };
  const file = { name: 'file', ...fileOf('/a', 'a') };
  const before = digestsOf([one, two, file], { values });

  test.each<[string, object[], Options, string]>([
    ['the order', [two, one, file], {}, 'settings'],
    ['a removed part', [one, file], {}, 'settings'],
    ['the template flag', [one, { ...two, template: false }, file], {}, 'settings'],
    ['a path', [one, two, { ...file, ...fileOf('/b', 'a') }], {}, 'settings'],
    ['a mode', [one, two, { ...file, ...fileOf('/a', 'a', { permissions: '0777' }) }], {}, 'settings'],
    ['an owner', [one, two, { ...file, ...fileOf('/a', 'a', { owner: 'app' }) }], {}, 'settings'],
    ['a script made a file', [one, { ...two, file: file.file }, file], {}, 'settings'],
    ['a value', [one, two, file], { values: { ...values, a: 'y' } }, 'values'],
    [
      'an edit that uses another value',
      [one, { ...two, bytes: script('((values.unused))') }, file],
      {},
      'values',
    ],
  ])('%s', (_, parts, options, changed) => {
    expect(digestsOf(parts, { values, ...options })[changed]).not.toBe(before[changed]);
  });

  test('the format', () => {
    expect(digestsOf(BASELINE, { format: 'Opaque' }).settings).not.toBe(digestsOf(BASELINE).settings);
  });

  test('a list in place of its text', () => {
    const [text, list] = ['[]', listOrMap([])].map((a) =>
      digestsOf(config('a: ((values.a))'), { values: { a } }),
    );
    expect(list.values).not.toBe(text.values);
  });

  test('while another machine, a rotated value and an unused one change nothing', () => {
    const others = { a: 'x', token: { bytes: 'new', ignoreChanges: true }, unused: 'new' };
    expect(digestsOf([one, two, file], { values: others, machineName: 'other' })).toEqual(before);
  });
});

test('an ignored value stays out of the hash in a path and as a list', () => {
  const [one, two] = ['a', 'b'].map((it) => {
    const values = { a: { bytes: it, ignoreChanges: true }, b: { ...listOrMap([it]), ignoreChanges: true } };
    return contentOf([fileOf('/((values.a))', 'a'), config('b: ((values.b))')], { values });
  });
  expect(two.hash).toBe(one.hash);
  expect(two.payloads).not.toEqual(one.payloads);
});
