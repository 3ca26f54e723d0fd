import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import { holdsContent, prepare } from '../../src/content/index.js';
import { Budget } from '../../src/content/limits.js';
import { readMime } from '../../src/content/mime/read.js';
import { sourceText } from '../../src/content/text.js';
import { attempt, Problem } from '../../src/model/problem.js';
import type { Recipe } from '../../src/model/recipe.js';
import { CANARY } from './mistakes.js';
import {
  config,
  encodedPart,
  jinja,
  mimePart,
  multipart,
  named,
  recipeOf,
  script,
  textOf,
} from './recipes.js';

const joined = (pieces: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(pieces, { maxLength }).map((list) => list.join(''));

const SYNTAX = [
  ...' \t\n\r"\'`\\#:,-?|>&*!%@=$;(){}[]',
  ': ',
  '- ',
  ' #',
  '\n---\n',
  '\n  ',
  '{{',
  '{%',
  '{#',
  '${',
  '<<',
];

/** Text that would mean something to YAML, JSON, jinja or a shell, if it were not kept as text. */
export const hostileValue = fc.oneof(
  fc.constantFrom(
    '',
    'no',
    'null',
    '~',
    '0644',
    '22:22',
    '1.10',
    '2024-13-45',
    '=',
    '-',
    '---',
    '<<',
    'a\nusers: []',
    '$(id)',
    '😀',
    '((values.a))',
  ),
  joined(fc.constantFrom(...SYNTAX, 'a', 'é', '€', '\x85', '\u2028', '\uFEFF', '\x7f', '\x1b', '\uffff'), 6),
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.stringMatching(/^[\w./+=@-]{1,5}$/),
);

/** Each way to write a placeholder in YAML, with the value that the key `v` must then have. */
export const YAML_PLACES: [template: string, expected: (value: string) => unknown][] = [
  ['v: ((values.a))', (a) => a],
  ['v: x((values.a))y ((values.a))', (a) => `x${a}y ${a}`],
  ['v: x\n  ((values.a))\n  y', (a) => `x ${a} y`],
  ["v: 'it''s ((values.a))'", (a) => `it's ${a}`],
  ['v: "\\t((values.a))"', (a) => `\t${a}`],
  ['v: [((values.a)), {k: ((values.a))}]', (a) => [a, { k: a }]],
  ['v:\n- ((values.a))\n- &x ((values.a))\n- *x', (a) => [a, a, a]],
  ['v:\n  k((values.a)): 1', (a) => ({ [`k${a}`]: 1 })],
  ['v: |\n  ((values.a))\n   x ((values.a))', (a) => `${a}\n x ${a}\n`],
  ['v: |+\n  x\n  ((values.a))\n', (a) => `x\n${a}\n\n`],
  ['v: >-\n  x\n  ((values.a))\n  y', (a) => `x ${a} y`],
  ['v: x # ((values.a))', () => 'x'],
  ['v: ((values.a | base64))', (a) => Buffer.from(a).toString('base64')],
];

/** A sample with a few pieces put in or taken out. */
function mutated(samples: string[], pieces: string[]): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom('', CANARY, ...pieces));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [at, cut, piece]) => {
      const index = at % (text.length + 1);
      return text.slice(0, index) + piece + text.slice(index + (piece ? 0 : cut));
    }, sample),
  );
}

/** Anything may be refused, but only as a Problem, and no message may quote it. */
function prepareSafely(recipe: Recipe) {
  const result = attempt(() => prepare(recipe));
  const messages = result instanceof Problem ? [result.message] : result.warnings;
  assert(!messages.join().includes(CANARY), `a message quotes content: ${messages.join()}`);
  return result instanceof Problem ? undefined : result;
}

const leavesOf = (message: string) => readMime(sourceText('', message), new Budget());

const MESSAGES = [
  multipart([
    mimePart('text/cloud-config', config(`fqdn: ${CANARY}`), 'Merge-Type: dict(replace)\n +list(append)'),
    multipart(
      [encodedPart('text/x-shellscript', script('é'), named(CANARY)), mimePart(`a/${CANARY}`, 'b')],
      'C',
    ),
    mimePart('text/plain', '#!/bin/sh\necho =C3=A9=\n', 'Content-Transfer-Encoding: quoted-printable'),
  ]),
  `MIME-Version: 1.0\n${mimePart('text/cloud-config-archive', `- {content: "a: ${CANARY}", type: text/cloud-config}`)}`,
];
const MIME_PIECES = [
  '\n',
  '\r',
  '\r\n',
  '\n\n',
  '--B\n',
  '\n--B--\n',
  '\n--C\n',
  '=',
  '"',
  ';',
  ': ',
  ' ',
  'é',
  '\0',
  '\uFEFF',
  'Content-Type: multipart/mixed; boundary=B\n',
];

const TEMPLATES = [
  config(...YAML_PLACES.map(([template], index) => template.replace('v:', `v${index}:`))),
  config('runcmd:', '- echo ((values.a | quote)) "x"', '- [a, ((values.a | quote))]'),
  script('cat <<EOF', CANARY, 'EOF', 'echo "$(echo ((values.a | quote)))" ((machine.name))'),
  jinja(config('{% if a %}', 'b: ((values.a | quote))', '{% endif %}', 'c: {{ d }}((machine.name))')),
  jinja(script('{% raw %}{{{% endraw %} ((values.a | quote))')),
  '#cloud-config-jsonp\n[{"op": "add", "path": "/a", "value": [((values.a)), "\\"((values.a))"]}]',
  '{"ignition": {"version": "3"}, "a": [((values.a)), "\\\\((values.a))"]}',
];

/** For `fc.assert`. The tests run each briefly with a seed, and the fuzzer for as long as it is told. */
export const contentProperties: Record<string, fc.IProperty<unknown>> = {
  'a damaged MIME message is refused, or delivered so that it reads back the same': fc.property(
    mutated(MESSAGES, MIME_PIECES),
    (message) => {
      const recipe = recipeOf(message);
      const content = prepareSafely(recipe);
      if (!content) return;
      const delivered = content.payloads.userData!.bytes;
      assert(holdsContent(recipe, content, 'userData', { origin: '', bytes: delivered }));
      assert.deepEqual(prepare(recipeOf([delivered])).payloads.userData!.bytes, delivered);
    },
  ),

  'any scripts come back whole from their MIME message': fc.property(
    fc.array(joined(fc.oneof(hostileValue, fc.constantFrom('\n--B\n', '\nMIME-Version: 1.0\n')), 4), {
      minLength: 2,
      maxLength: 4,
    }),
    (bodies) => {
      const scripts = bodies.map((body) => `#!/bin/sh\n${body.replaceAll('\r', '')}`);
      assert.deepEqual(
        leavesOf(textOf(scripts)).map(({ text }) => text.value),
        scripts,
      );
    },
  ),

  'a value stays text in YAML': fc.property(
    fc.constantFrom(...YAML_PLACES),
    hostileValue,
    ([template, expected], a) => {
      const filled = textOf(config(template, 'after: 1'), { values: { a } });
      assert.equal(JSON.stringify(parse(filled)), JSON.stringify({ v: expected(a), after: 1 }));
    },
  ),

  'a value stays text in JSON': fc.property(hostileValue, (a) => {
    const filled = textOf('{"ignition": {"version": "3"}, "v": [((values.a)), "\\"((values.a))\\\\"]}', {
      values: { a },
    });
    assert.deepEqual(JSON.parse(filled), { ignition: { version: '3' }, v: [a, `"${a}\\`] });
  }),

  'a damaged template is refused, or gives valid content whose hash leaves out an ignored value': fc.property(
    mutated(TEMPLATES, [...SYNTAX, '((values.a))', '((values.a | quote))', '((values.']),
    hostileValue,
    (template, value) => {
      const [hostile, mild] = [CANARY + value, 'a'].map((bytes) =>
        prepareSafely(recipeOf(template, { values: { a: { bytes, ignoreChanges: true } } })),
      );
      if (!hostile || !mild) return;
      assert.equal(hostile.hash, mild.hash);
      assert(prepareSafely(recipeOf([hostile.payloads.userData!.bytes])), 'the filled-in text is refused');
    },
  ),
};
