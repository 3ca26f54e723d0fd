import { gzipSync } from 'node:zlib';
import type { Recipe } from '../../src/model/recipe.js';
import { config, ignitionOf, jinja, mimePart, multipart, recipeOf, script } from './recipes.js';

const MIB = 1 << 20;
const NEARLY_4_MIB = 4 * MIB - 4096;

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const filled = (unit: string, bytes = NEARLY_4_MIB) => unit.repeat(bytes / unit.length);
const numbers = (count: number) => config(`packages: [${'1,'.repeat(count)}1]`);
const nested = (levels: number) => config(`apt: ${'['.repeat(levels - 1)}${']'.repeat(levels - 1)}`);
const aliases = (count: number) => config('hostname: &a x', `packages: [${'*a,'.repeat(count)}]`);
const scriptParts = (count: number) =>
  multipart(times(count, () => mimePart('text/x-shellscript', script())));

function nestedMime(levels: number, body: string): string {
  return times(levels, (level) => level).reduce(
    (inner, level) => multipart([inner], `B${level}`),
    mimePart('text/x-shellscript', body),
  );
}

/** Two letters in no order are the slowest for gzip. */
function coinTosses(count: number): string {
  let state = 1;
  const letters = Buffer.alloc(count).map(
    () => 97 + ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 31),
  );
  return letters.toString();
}

/** Input past a limit, with the words that its refusal must hold. */
export const PAST_A_LIMIT: Record<string, [limit: string, make: () => Recipe]> = {
  'a 400 MB gzip bomb': [
    '4 MiB',
    () => recipeOf(Buffer.concat(Array(400).fill(gzipSync(Buffer.alloc(MIB))))),
  ],
  'a source of 4 MiB and a byte': ['4 MiB', () => recipeOf('#!/bin/sh\n'.padEnd(4 * MIB + 1, 'x'))],
  '64 parts of nearly 4 MiB': ['4 MiB', () => recipeOf(Array(64).fill(gzipSync(script(filled('x')))))],
  '64 parts of nearly 100,000 tokens': ['100,000 tokens', () => recipeOf(Array(64).fill(numbers(49_000)))],
  '3 MB of [1,1,…]': ['100,000 tokens', () => recipeOf(numbers(1_500_000))],
  'a block of 4 million blank lines': [
    '100,000 tokens',
    () => recipeOf(config('a: |', ` x${filled('\n')} x`)),
  ],
  'a string of 2 million bad escapes': ['100,000 tokens', () => recipeOf(config(`a: "${filled('\\q')}"`))],
  'a double-quoted scalar of 4 MiB': ['100,000 tokens', () => recipeOf(config(`a: "${filled('x')}"`))],
  'merge keys that copy 19,000 keys 95 times': [
    '100,000 tokens',
    () =>
      recipeOf(
        config(`a: ${'{<<: '.repeat(95)}{${times(19_000, (i) => `k${i}: 1`).join()}${'}'.repeat(96)}`),
      ),
  ],
  'YAML 101 deep': ['100 levels', () => recipeOf(nested(101))],
  'YAML 100,000 deep': ['100 levels', () => recipeOf(nested(100_000))],
  'block YAML 100,000 deep': ['100 levels', () => recipeOf(config('a:', '- '.repeat(100_000)))],
  'YAML made deep by aliases': [
    '100 levels',
    () => recipeOf(config('a0: &a0 x', ...times(60, (i) => `a${i + 1}: &a${i + 1} [[*a${i}]]`))),
  ],
  '101 aliases': ['100 aliases', () => recipeOf(aliases(101))],
  'aliases of aliases': [
    'aliases expand',
    () => recipeOf(config('a0: &a0 x', ...times(49, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`))),
  ],
  'aliases of a long string': [
    'aliases expand',
    () => recipeOf(config(`a: &a ${filled('x', MIB)}`, `b: [${'*a,'.repeat(99)}]`)),
  ],
  'Ignition a million deep': ['100 levels', () => recipeOf(`{"ignition": ${'['.repeat(MIB)}`)],
  'Ignition of a million objects': ['100,000 tokens', () => recipeOf(`{"ignition": [${'{},'.repeat(MIB)}`)],
  'a template that multiplies': [
    '4 MiB',
    () => recipeOf(script('((values.a))'.repeat(9_000)), { values: { a: filled('x', MIB) } }),
  ],
  'a value that grows by escaping': [
    '4 MiB',
    () => recipeOf(config('a: ((values.a))'), { values: { a: filled('\x01') } }),
  ],
  'a value that grows by quoting': [
    '4 MiB',
    () => recipeOf(script('echo ((values.a | quote))'), { values: { a: filled("'") } }),
  ],
  '256 values of 1 MiB': [
    '4 MiB',
    () => {
      const recipe = recipeOf(script(...times(256, (i) => `((values.v${i}))`)), {
        values: { a: filled('x', MIB) },
      });
      return { ...recipe, values: new Map(times(256, (i) => [`v${i}`, recipe.values.get('a')!])) };
    },
  ],
  '10,001 placeholders': [
    '10,000 placeholders',
    () => recipeOf(script('((values.a))'.repeat(10_001)), { values: { a: '' } }),
  ],
  'a million jinja tags': ['100,000 tokens', () => recipeOf(jinja(script(filled('{##}'))))],
  'MIME of 257 parts': ['256 parts', () => recipeOf(scriptParts(257))],
  'MIME of a million empty parts': ['256 parts', () => recipeOf(multipart([filled('--B\n')]))],
  'MIME 9 deep': ['8 levels', () => recipeOf(nestedMime(9, script()))],
  'MIME 1,000 deep round 3 million lines': [
    '8 levels',
    () => recipeOf(nestedMime(1000, filled('\n', 3 * MIB))),
  ],
  'MIME with a million headers': ['8 KiB', () => recipeOf(`MIME-Version: 1.0\n${filled('a:\n')}`)],
  'an archive of 257 entries': [
    '256 parts',
    () => recipeOf(`#cloud-config-archive\n${'- "#!/bin/sh"\n'.repeat(257)}`),
  ],
};

/** The costliest input that stays within the limits. None may be refused for one. */
export const WITHIN_THE_LIMITS: Record<string, () => Recipe> = {
  'a script of 4 MiB': () => recipeOf('#!/bin/sh\n'.padEnd(4 * MIB, 'x')),
  '4 MiB that is slow to compress': () => recipeOf(script(coinTosses(NEARLY_4_MIB))),
  '4 million blank lines before the header': () => recipeOf(filled('\n') + config('a: 1', 'b: 1', 'c: 1')),
  '4 million CR that end no line': () => recipeOf(script('\r', `${filled('\r')}x`)),
  '2 million CRLF': () => recipeOf(script(filled('\r\n'))),
  'nearly 100,000 tokens': () => recipeOf(numbers(49_900)),
  'nearly 100,000 tokens of keys': () => recipeOf(config(...times(19_900, (i) => `key${i}: 1`))),
  'nearly 100,000 comments and line breaks': () =>
    recipeOf(config('apt:', '  a: 1', '#\n'.repeat(49_900), 'b: 1')),
  'two parts that replace 8,000 numbers': () =>
    recipeOf(Array(2).fill(config('apt:', ...times(8_000, (i) => ` key${i}: 1`)))),
  'a plain scalar of 4 MiB': () => recipeOf(config(`a: ${filled('1')}x`)),
  'a plain scalar with 4 million blanks': () => recipeOf(config(`a: x${filled(' ')}x`, ' x')),
  'a double-quoted scalar of 1.5 MiB': () => recipeOf(config(`a: "${filled('x ', 1.5 * MIB)}"`)),
  'a single-quoted scalar of 1.5 MiB': () => recipeOf(config(`a: '${filled("''", 1.5 * MIB)}'`)),
  'a folded block of 99,000 lines': () => recipeOf(config('a: >', ` ${'x'.repeat(39)}\n`.repeat(99_000))),
  'YAML 100 deep': () => recipeOf(nested(100)),
  '100 aliases': () => recipeOf(aliases(100)),
  '10,000 placeholders in YAML': () =>
    recipeOf(config('runcmd:', ...times(10_000, () => '- echo ((values.a | quote))')), {
      values: { a: { bytes: filled('x', 300), ignoreChanges: true } },
    }),
  'a quoted value after 4 MiB of brackets': () =>
    recipeOf(script(filled('()'), 'echo ((values.a | quote))'), {
      values: { a: { bytes: 'x', ignoreChanges: true } },
    }),
  'a quoted value after 4 MiB of here-documents': () =>
    recipeOf(script(filled('<<a\na\n'), 'echo ((values.a | quote))'), { values: { a: 'x' } }),
  '30 scripts that each fill the limit of the shell parser': () =>
    recipeOf(times(30, (i) => script(`#${i}`, filled('a|', 130_000), 'a'))),
  'a script nested as deeply as the shell parser is given it': () =>
    recipeOf(script(`${'$('.repeat(120)}${filled('"a" ', 7000)}${')'.repeat(120)}`)),
  'Ignition of 6,000 files and 6,000 links': () => {
    const nodes = (name: string) => times(6000, (i) => ({ path: `/${name}/${i}` }));
    return recipeOf(ignitionOf({ storage: { files: nodes('a'), links: nodes('b') } }, '3.2.0'));
  },
  '99,000 jinja tags': () => recipeOf(jinja(config(`a: ${'{{ a }}'.repeat(99_000)}`))),
  'an include list of 2 million lines': () => recipeOf(`#include\n${filled('#\n')}`),
  'MIME of 256 parts': () => recipeOf(scriptParts(256)),
  'MIME 8 deep round 4 million lines': () => recipeOf(nestedMime(8, script(filled('\n')))),
  '4 MiB of quoted-printable': () =>
    recipeOf(
      multipart([
        mimePart('text/x-shellscript', script(filled('=41')), 'Content-Transfer-Encoding: quoted-printable'),
      ]),
    ),
  '4 MiB of base64 with a blank after each digit': () =>
    recipeOf({ bytes: `IyEvYmluL3NoCiAg${filled('e H h 4 ')}`, encoding: 'Base64' }),
};
