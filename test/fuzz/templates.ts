import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import { hostileValue, mutated, SYNTAX, YAML_PLACES } from '../content/arbitraries.js';
import { CANARY } from '../content/mistakes.js';
import { config, jinja, recipeOf, script, textOf, trusted } from '../content/recipes.js';
import { prepareSafely } from './prepare-safely.js';

const TEMPLATES = [
  config(...YAML_PLACES.map(([template], index) => template.replace('v:', `v${index}:`))),
  config('runcmd:', '- echo ((values.a | quote)) "x"', '- [a, ((values.a | quote))]'),
  script('cat <<EOF', CANARY, 'EOF', 'echo "$(echo ((values.a | quote)))" ((machine.name))'),
  jinja(config('{% if a %}', 'b: ((values.a | quote))', '{% endif %}', 'c: {{ d }}((machine.name))')),
  jinja(script('{% if a == "((values.a))" %}{ ((values.a)) }{% endif %}')),
  jinja(script('{% raw %}{{{% endraw %} ((values.a | quote))')),
  '#cloud-config-jsonp\n[{"op": "add", "path": "/a", "value": [((values.a)), "\\"((values.a))"]}]',
  '{"ignition": {"version": "3.4.0"}, "a": [((values.a)), "\\\\((values.a))"]}',
];

export const templateProperties = {
  'a value stays text in YAML': fc.property(
    fc.constantFrom(...YAML_PLACES),
    hostileValue,
    ([template, expected], a) => {
      const filled = textOf(config(template, 'after: 1'), { values: { a: trusted(a) } });
      assert.equal(JSON.stringify(parse(filled)), JSON.stringify({ v: expected(a), after: 1 }));
    },
  ),

  'a value stays text in JSON': fc.property(hostileValue, (a) => {
    const filled = textOf('{"ignition": {"version": "3.4.0"}, "v": [((values.a)), "\\"((values.a))\\\\"]}', {
      values: { a: trusted(a) },
    });
    assert.deepEqual(JSON.parse(filled), { ignition: { version: '3.4.0' }, v: [a, `"${a}\\`] });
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
