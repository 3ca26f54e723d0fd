import { createHash } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { config, contentOf, encodedPart, mimePart, multipart, named, script } from './recipes.js';
import { SAME_CONTENT } from './saved.js';

const hashOf = (...args: Parameters<typeof contentOf>) => contentOf(...args).hash;
const CONFIG = config('hostname: a');
const SCRIPT = script('echo é');
const IGNITION = '{\n"ignition": {"version": "3.4.0"}\n}\n';

// Live machines carry these hashes. If one changes, the code is wrong, and not the test.
describe('v1 is frozen', () => {
  test('as literal values', () => {
    expect(hashOf([])).toBe('v1:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855');
    expect(hashOf(CONFIG)).toBe('v1:78420685465bc51eeec8ee8c78776560f836f76ba50325cf127b8866b9af855a');
    expect(hashOf([CONFIG, SCRIPT], { networkData: 'version: 2\n' })).toBe(
      'v1:6577a9ad472200fe3929d8f3311b2f8c5766f4c58886d61a53e17d588bb6b085',
    );
  });

  const template = (lines: string[], value: string) => hashOf(config(...lines), { values: { a: value } });
  const document = (body: string, label = '', channel = 'userData') =>
    [channel, label, body].map((field) => `${Buffer.byteLength(field)}:${field},`).join('');

  test.each([
    ['several parts', hashOf([CONFIG, SCRIPT]), document(CONFIG) + document(SCRIPT)],
    [
      'all channels',
      hashOf(CONFIG, { networkData: 'a: 1\r\n', customData: '{}\r\n' }),
      document(CONFIG) + document('{}\r\n', '', 'customData') + document('a: 1\n', '', 'networkData'),
    ],
    ['a Windows script', hashOf('#ps1\r\ndir\r\n'), document('#ps1\r\ndir\r\n')],
    ['a doubled and a lone CR', hashOf('#!/bin/sh\r\r\na\rb\n'), document('#!/bin/sh\na\rb\n')],
    ['a lower-cased header', hashOf('#CLOUD-BOOTHOOK\nls\n'), document('#cloud-boothook\nls\n')],
    [
      'a MIME part with a type, a name and headers',
      hashOf(
        multipart([mimePart('text/x-shellscript-per-boot', SCRIPT, 'X-B: 2', named('a/b c.sh'), 'X-A: 1')]),
      ),
      document(SCRIPT, 'type: text/x-shellscript-per-boot\nfilename: a_bc.sh\nX-A: 1\nX-B: 2\n'),
    ],
    ['a word in YAML', template(['a: x-((values.a))'], 'b.c/d'), document(config('a: x-b.c/d'))],
    ['a boolean word in YAML', template(['a: ((values.a))'], 'no'), document(config('a: "no"'))],
    ['a word that only other readers type', template(['a: ((values.a))'], 'y'), document(config('a: "y"'))],
    [
      'words in YAML',
      template(["a: '((values.a))'"], 'b "c"\x85'),
      document(config('a: "b \\"c\\"\\u0085"')),
    ],
    ['a line in a block', template(['a: |', '  ((values.a))'], 'b: c'), document(config('a: |', '  b: c'))],
    ['lines in a block', template(['a: |', '  ((values.a))'], 'b\nc'), document(config('a: "b\\nc\\n"'))],
    ['a comment', template(['a: 1 # ((values.a))'], 'b\nc'), document(config('a: 1 # b\\nc'))],
    [
      'filters in a script',
      hashOf(script('echo ((values.a | quote)) ((values.a|base64))'), { values: { a: "it's" } }),
      document(script("echo 'it'\\''s' aXQncw==")),
    ],
    [
      'a value in JSON',
      hashOf([], { customData: '{"a": "\\u0041((values.a))", "b": ((values.a))}', values: { a: '"' } }),
      document('{"a": "A\\"", "b": "\\""}', '', 'customData'),
    ],
    [
      'an ignored value',
      hashOf(config('a: ((values.a))'), { values: { a: { bytes: 'x', ignoreChanges: true } } }),
      document(config('a: "((values.a))"')),
    ],
  ])('for %s', (_, hash, hashed) => {
    expect(hash).toBe(`v1:${createHash('sha256').update(hashed).digest('hex')}`);
  });
});

describe('one content has one hash', () => {
  const saved = {
    ...SAME_CONTENT,
    'under another name': (bytes: string) => ({ bytes, origin: 'elsewhere' }),
  };
  test.each(Object.entries(saved))('saved %s', (_, save) => {
    for (const text of [CONFIG, SCRIPT, IGNITION, multipart([mimePart('text/plain', SCRIPT)])]) {
      expect(hashOf([save(text)])).toBe(hashOf(text));
    }
  });

  test('however it is delivered', () => {
    const long = script('echo ${HOME}\n'.repeat(200));
    const hashes = [
      hashOf(`\n \n${long}`),
      hashOf(long, { format: 'Multipart' }),
      hashOf(long, { format: 'Opaque' }),
      hashOf(long, { carrier: { form: 'Base64', limit: { bytes: 200, counts: 'Content' } } }),
      hashOf(long, { carrier: { form: 'Text', terraformTemplate: true }, compression: 'Never' }),
    ];
    expect(new Set(hashes)).toEqual(new Set([hashOf(long)]));
  });

  test('as parts or as ready-made MIME', () => {
    const message = multipart([
      mimePart('text/cloud-config', CONFIG, named('a')),
      encodedPart('text/plain', SCRIPT),
    ]);
    expect(hashOf(message)).toBe(hashOf([CONFIG, SCRIPT]));
  });

  test('written out or as a template', () => {
    expect(hashOf(config('hostname: ((values.a))'), { values: { a: 'a', unused: 'b' } })).toBe(
      hashOf(CONFIG),
    );
  });

  test('whatever an ignored part holds, and without it', () => {
    const ignored = (bytes: string) => ({ bytes, ignoreChanges: true });
    expect(hashOf([CONFIG, ignored(SCRIPT)])).toBe(hashOf(CONFIG));
    expect(hashOf([ignored(config('hostname: 1')), CONFIG], { networkData: ignored('a: 1') })).toBe(
      hashOf(CONFIG),
    );
    expect(hashOf([ignored(IGNITION)])).toBe(hashOf([]));
  });

  test('whatever an ignored value holds', () => {
    const parts = [config('a: ((values.t))', 'b: |', '  ((values.t))'), script('join ((values.t | quote))')];
    const hashes = ['x', 'no', '', 'two\nlines'].map((bytes) =>
      hashOf(parts, { values: { t: { bytes, ignoreChanges: true } } }),
    );
    expect(new Set(hashes).size).toBe(1);
  });
});

test('every change that the guest sees has its own hash', () => {
  const mixed = (a: string) =>
    hashOf(config('a: ((values.a))((values.t))'), { values: { a, t: { bytes: 't', ignoreChanges: true } } });
  const hashes = [
    hashOf([CONFIG, SCRIPT]),
    hashOf([SCRIPT, CONFIG]),
    hashOf(CONFIG + SCRIPT.replace('echo', '#')),
    hashOf(CONFIG),
    hashOf([], { customData: CONFIG }),
    hashOf([], { networkData: CONFIG }),
    hashOf(SCRIPT),
    hashOf(multipart([mimePart('text/x-shellscript-per-boot', SCRIPT)])),
    hashOf(multipart([mimePart('text/x-shellscript', SCRIPT, named('z'))])),
    hashOf(multipart([mimePart('text/cloud-config', CONFIG, 'Merge-Type: dict(replace)')])),
    hashOf(config('hostname: ((machine.name))'), { values: {} }),
    hashOf(config('hostname: ((machine.name))'), { values: {}, machineName: 'worker-2' }),
    mixed('1'),
    mixed('2'),
  ];
  expect(new Set(hashes).size).toBe(hashes.length);
});
