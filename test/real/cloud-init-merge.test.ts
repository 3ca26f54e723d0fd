// Several parts through real cloud-init: lists append, maps merge, the later scalar wins, scripts keep their order.
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { stringify } from 'yaml';
import type { Json } from '../../src/model/value.js';
import { config, jinja, mimePart, multipart, payloadOf, script } from '../content/recipes.js';
import { isObject } from '../server/reference.js';
import { outcomeOf, readEach } from './support/cloud-init.js';

type Row = [name: string, parts: string[], config: object, scripts?: string[]];

const A = config('hostname: a', 'runcmd: [a1, a2]', 'ntp: {enabled: true, servers: [s1]}');
const B = config('hostname: b', 'runcmd: [b1]', 'ntp: {servers: [s2]}');
const MERGED = { hostname: 'b', runcmd: ['a1', 'a2', 'b1'], ntp: { enabled: true, servers: ['s1', 's2'] } };
const REPLACED = { hostname: 'b', runcmd: ['b1'], ntp: { servers: ['s2'] } };
const TWELVE = Array.from({ length: 12 }, (_, index) => script(`echo ${index} é€`));

const withRule = (part: string, rule: string) =>
  multipart([mimePart('text/cloud-config', part, `Merge-Type: ${rule}`)]);
const patch = (...operations: object[]) => `#cloud-config-jsonp\n${JSON.stringify(operations)}`;
const ownRule = (rule: string, expected: object): Row => [
  `a part's own rule ${rule}`,
  [A, withRule(B, rule)],
  expected,
];
const apt = (name: string, parts: string[], expected: unknown): Row => [
  name,
  parts.map((it) => config(`apt: ${it}`)),
  { apt: expected },
];

const ROWS: Row[] = [
  ['two cloud-configs', [A, B], MERGED],
  ['a rule on the earlier part alone', [withRule(A, 'dict(replace)'), B], MERGED],
  ownRule('dict(replace)+list()+str()', REPLACED),
  ownRule('list(append)+dict(no_replace,recurse_list)+str()', { ...MERGED, hostname: 'a' }),
  ownRule('list(append)+dict(recurse_array)+str()', { ...MERGED, hostname: 'a' }),
  ownRule('list(append)+dict(replace,recurse_list)+str()', REPLACED),
  ownRule('list(append)+dict(no_replace,recurse_list,recurse_str)+str()', MERGED),
  ownRule('list(replace)+dict(recurse_list)', {
    hostname: 'a',
    runcmd: ['b1', 'a2'],
    ntp: { enabled: true, servers: ['s2'] },
  }),
  [
    'merge_how against its header',
    [A, withRule(`${B}merge_how: dict(replace)\n`, 'dict(no_replace)')],
    REPLACED,
  ],
  [
    'a rule on the container, which no part inherits',
    [A, `Merge-Type: dict(replace)\n${multipart([mimePart('text/plain', B)])}`],
    MERGED,
  ],
  ['merge_how in the body', [A, `${B}merge_how: dict(replace)\n`], REPLACED],
  [
    'a key that allow_delete removes',
    [config('a: 1', 'b: 2'), withRule(config('a:'), 'dict(allow_delete)')],
    { b: 2 },
  ],
  [
    'a part after one with its own rule',
    [A, withRule(config('ntp: 1'), 'dict(replace)'), B],
    { ...MERGED, ntp: REPLACED.ntp },
  ],

  apt('booleans and numbers', ['{a: true, b: 1, c: {d: no}}', '{a: false, b: 2.5, c: {d: yes}}'], {
    a: false,
    b: 2.5,
    c: { d: true },
  }),
  apt('the types of YAML 1.1', ['[]', '{a: 1, b: 1, c: 1}', '{a: 0644, b: 22:22, c: 1e3}'], {
    a: 420,
    b: 1342,
    c: '1e3',
  }),
  apt('equal items', ['[a]', '[a]'], ['a', 'a']),
  apt('text onto a list', ['[a]', 'b'], 'b'),
  apt('an empty key onto a list', ['[a]', ''], ['a']),
  apt('an alias of a mapping that changes', ['{a: &x {b: 1}, c: *x}', '{a: {b: 2}}'], {
    a: { b: 2 },
    c: { b: 1 },
  }),
  apt('keys that JSON Patch escapes', ['{a/b: 1, ~0: 1, "-": 1, "": 1}', '{a/b: 2, ~0: 2, "-": 2, "": 2}'], {
    'a/b': 2,
    '~0': 2,
    '-': 2,
    '': 2,
  }),
  apt('keys that are not ASCII', ['{é: {😀: 1}}', '{é: {😀: €}}'], { é: { '😀': '€' } }),

  [
    'jinja',
    [A, jinja(config('hostname: {{ v1.local_hostname }}', 'runcmd: [b1]', 'ntp: {enabled: false}'))],
    { hostname: 'node-a', runcmd: MERGED.runcmd, ntp: { enabled: false, servers: ['s1'] } },
  ],
  [
    'a value that jinja leaves out',
    [jinja(config('a: 1', '{% if false %}', 'b: {c: 1}', '{% endif %}')), config('b: {c: 2}')],
    { a: 1, b: { c: 2 } },
  ],
  ['an archive', [A, `#cloud-config-archive\n${JSON.stringify([B, script()])}`], MERGED, [script()]],
  ['a JSON patch', [A, patch({ op: 'remove', path: '/runcmd/0' }), B], { ...MERGED, runcmd: ['a2', 'b1'] }],
  [
    'what a JSON patch added',
    [
      config('a: x'),
      patch({ op: 'replace', path: '/a', value: 1 }, { op: 'add', path: '/b~1', value: { c: 1, d: [1] } }),
      config('a: y', 'b/: {c: 2, d: [2]}'),
    ],
    { a: 'y', 'b/': { c: 2, d: [1, 2] } },
  ],
  [
    'what a JSON patch moved',
    [
      config('a: 1', 'b: [1]'),
      patch({ op: 'move', from: '/a', path: '/c' }, { op: 'copy', from: '/b', path: '/d' }),
      config('a: 2', 'c: 2', 'd: [2]'),
    ],
    { a: 2, b: [1], c: 2, d: [1, 2] },
  ],
  ['twelve scripts', [A, ...TWELVE, B], MERGED, TWELVE],
  [
    'messages with one boundary',
    [multipart([mimePart('text/plain', A)]), multipart([mimePart('text/plain', B)])],
    MERGED,
  ],
  [
    'a script that holds a boundary',
    [multipart([mimePart('text/plain', A)]), script('--B', '--B--'), B],
    MERGED,
    [script('--B', '--B--')],
  ],
];

test.each(
  readEach(ROWS, ([, parts]) => payloadOf(parts).bytes).map(
    ([row, report]) => [row[0], row, report] as const,
  ),
)('merges %s', (_, [, , config, scripts = []], report) => {
  expect(outcomeOf(report)).toEqual({ config, scripts, complaints: [] });
});

function merged(earlier: Json | undefined, later: Json): Json {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (later === null && typeof earlier === 'object') return earlier;
  if (!isObject(earlier) || !isObject(later)) return later;
  const result = new Map(Object.entries(earlier));
  for (const [key, value] of Object.entries(later)) result.set(key, merged(result.get(key), value));
  return Object.fromEntries(result);
}

test('random cloud-configs merge by the rule', () => {
  // Few keys, so that parts meet.
  const key = fc.constantFrom('a', 'b', 'c', 'a/~1', 'é', 'no', '__proto__');
  const scalar = fc.constantFrom(null, true, false, 0, 1, 2.5, '', 'x', 'y z', 'no', '0644', '€\n😀');
  const { mapping } = fc.letrec<{ json: Json; mapping: Json }>((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie('json'), { maxLength: 2 }),
      tie('mapping'),
      tie('mapping'),
    ),
    mapping: fc
      .array(fc.tuple(key, tie('json')), { minLength: 1, maxLength: 5 })
      .map((it) => Object.fromEntries(it)),
  }));
  const samples = fc.sample(fc.array(mapping, { minLength: 2, maxLength: 5 }), { seed: 1, numRuns: 300 });
  // Every other part is block YAML, and the rest are JSON.
  const written = (part: Json, index: number) =>
    config(index % 2 ? JSON.stringify(part) : stringify(part, { version: '1.1' }).trimEnd());

  for (const [parts, report] of readEach(samples, (it) => payloadOf(it.map(written)).bytes)) {
    expect({ parts, ...outcomeOf(report) }).toEqual({
      parts,
      config: parts.reduce(merged),
      scripts: [],
      complaints: [],
    });
  }
});
