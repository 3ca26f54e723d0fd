import { describe, expect, test } from '@jest/globals';
import { CANARY } from './mistakes.js';
import {
  base64,
  config,
  contentOf,
  encodedPart,
  jinja,
  mimePart,
  multipart,
  refusalOf,
  script,
  textOf,
} from './recipes.js';

const A = '((values.a))';
const QUOTED = '((values.a | quote))';
const fill = (source: string, a: string) => textOf(source, { values: { a } });

test('only a template is filled in, and only its two openers count', () => {
  const source = script(`echo $((1+1)) ((other.a)) (( values.a )) ((machine.name)) ${A}`);
  expect(textOf(source)).toBe(source);
  expect(fill(source, 'x')).toBe(script('echo $((1+1)) ((other.a)) (( values.a )) worker-1 x'));
});

test('a value is not scanned again, and $ in it is not special', () => {
  expect(fill(config(`fqdn: ${A}`), `${A} $& $1`)).toBe(config(`fqdn: "${A} $& $1"`));
});

test('a value is decoded and otherwise left exactly as it is', () => {
  const values = { a: { bytes: base64('\uFEFFa\r\n'), encoding: 'Base64' as const } };
  expect(textOf(script('((values.a | base64))'), { values })).toBe(script(base64('\uFEFFa\r\n')));
  expect(refusalOf(script(A), { values: { a: Buffer.from([0xff]) } })).toMatch(
    /^InvalidContent: value a.*not UTF-8/,
  );
});

test('names that objects inherit are ordinary', () => {
  const values = JSON.parse('{"__proto__": "x"}');
  expect(textOf(script('((values.__proto__))'), { values })).toBe(script('x'));
  expect(refusalOf(script('((values.constructor))'), { values })).toContain('names no value');
});

describe('in YAML', () => {
  test.each([
    [`fqdn:   ${A}  # kept`, 'web-1', 'fqdn:   web-1  # kept'],
    [`fqdn: ${A}  # kept`, '0644', 'fqdn: "0644"  # kept'],
    [`fqdn: ${A}`, '09', 'fqdn: "09"'],
    [`fqdn: ${A}e3`, '1', 'fqdn: "1e3"'],
    [`fqdn: ${A}`, '', 'fqdn: ""'],
    [`fqdn: ${A}`, 'a\nusers: []', 'fqdn: "a\\nusers: []"'],
    [`fqdn: 'it''s ${A}'`, '"', 'fqdn: "it\'s \\""'],
    [`apt: [${A}, b]`, 'a, c', 'apt: ["a, c", b]'],
    [`apt: {${A}: b}`, '<<', 'apt: {"<<": b}'],
    [`apt: !!int ${A}`, '8080', 'apt: !!int "8080"'],
    ['apt: !!binary ((values.a | base64))', 'a', 'apt: !!binary YQ=='],
    [`runcmd:\n- echo ${QUOTED}`, '$(id)', 'runcmd:\n- "echo \'$(id)\'"'],
    [`runcmd:\n- [touch, ${QUOTED}]`, 'a b', 'runcmd:\n- [touch, "a b"]'],
  ])('%j with %j gives %j', (template, value, filled) => {
    expect(fill(config(template), value)).toBe(config(filled));
  });

  test('a block that ends the file gains no line break', () => {
    expect(fill(`#cloud-config\nfqdn: |\n  ${A}`, 'a\nb')).toBe('#cloud-config\nfqdn: "a\\nb"');
  });

  test("findings give the template's lines, whatever the values hold", () => {
    const source = config('fqdn: |', `  ${A}`, '  b', 'run_cmd: 1');
    expect(contentOf(source, { values: { a: '1\n2\n3' } }).warnings).toEqual([
      expect.stringContaining('line 5, column 1'),
    ]);
  });
});

test('each part of ready-made MIME is filled in by its own type', () => {
  const source = multipart([
    mimePart('text/cloud-config', `fqdn: ${A}`),
    encodedPart('text/plain', script(QUOTED)),
    mimePart('a/b', `c: ${A}`),
  ]);
  const delivered = fill(source, 'a b');
  for (const body of ['fqdn: "a b"', script("'a b'"), 'c: "a b"'])
    expect(delivered).toContain(`\n\n${body}\n--`);
});

test.each([
  [
    'Ignition',
    `{"ignition": {"version": "3.4.0"}, "a": "x${A}"}`,
    '{"ignition": {"version": "3.4.0"}, "a": "x\\"\\n"}',
  ],
  ['JSON', `{"a": ${A}}`, '{"a": "\\"\\n"}'],
  ['YAML', `a: ${A}\r\nb: 1\r\n`, 'a: "\\"\\n"\r\nb: 1\r\n'],
  ['prose', `hello ${A}`, 'hello "\n'],
])('%s without a header is filled in as such', (name, source, filled) => {
  const values = { a: { bytes: '"\n', isTrusted: true } };
  expect(textOf(source, { values, format: name === 'Ignition' ? 'Auto' : 'Opaque' })).toBe(filled);
  const { payloads } = contentOf([], { networkData: source, values });
  expect(payloads.networkData!.bytes.toString()).toBe(filled);
});

test.each([
  `echo "it's" ${QUOTED}`,
  `echo "$(echo ${QUOTED})"`,
  `# it's\necho a#b ${QUOTED}`,
  `cat <<-'EOF'\n\tit's\n\tEOF\necho $((1<<2)) \${#a} \\" ${QUOTED}`,
  `cat <<< ${QUOTED}`,
  `case a in a) echo ${QUOTED};; esac`,
])('quoting works in %j', (line) => {
  expect(fill(script(line), 'a b')).toBe(script(line.replace(QUOTED, "'a b'")));
});

test.each([
  [
    'an unknown name',
    script(`((values.${CANARY}))`),
    '',
    'line 2, column 1: this placeholder names no value',
  ],
  ['an unknown fact of the machine', script(`((machine.${CANARY}))`), '', 'did you mean ((machine.name))'],
  ['an unknown filter', script(`((values.a | ${CANARY}))`), '', 'malformed'],
  ['an unclosed placeholder', script('((values.a)'), '', 'malformed'],
  [
    'metacharacters in a script',
    script(`echo ${A}`),
    '$(id)',
    'line 2, column 6: the value of values.a holds',
  ],
  ['a trailing line break in a script', script(`echo ${A}`), '\n', 'write ((values.a | quote))'],
  ['metacharacters in runcmd', config('runcmd:', `- echo ${A}`), ';', 'metacharacter'],
  ['metacharacters in a bootcmd list', config('bootcmd:', `- [sh, -c, ${A}]`), ';', 'metacharacter'],
  [
    'metacharacters that an alias takes to runcmd',
    config(`apt: &a [echo ${A}]`, 'runcmd: *a'),
    ';',
    'metacharacter',
  ],
  [
    'metacharacters in a written script',
    config('write_files:', '- content: |', '    #!/bin/sh', `    ${A}`),
    ';',
    'metacharacter',
  ],
  ['metacharacters in a boothook', `#cloud-boothook\necho ${A}`, ';', 'metacharacter'],
  [
    'metacharacters in a patch of runcmd',
    `#cloud-config-jsonp\n[{"op":"add","path":"/runcmd/-","value":"${A}"}]`,
    ';',
    'metacharacter',
  ],
  ['metacharacters in a jinja script', jinja(script(A)), '{{', 'metacharacter'],
  ['metacharacters in a jinja cloud-config', jinja(config(`fqdn: ${A}`)), '{{', 'metacharacter'],
  ['a quoted value beside jinja', jinja(config(`fqdn: {{ a }} ${QUOTED}`)), '', 'single words'],
  ['a quoted value inside a jinja tag', jinja(script(`{{ "${QUOTED}" }}`)), "'", 'base64'],
  ['a word as part of a jinja statement', jinja(config(`{% if${A} a %}`, '{% endif %}')), '', 'for code'],
  ['a word between two jinja strings', jinja(script(`{{ "\\"" ${A} "\\"" }}`)), '', 'for code'],
  ['a word after a brace in jinja', jinja(script(`echo {${A}}`)), '%', 'open a jinja tag'],
  ['a carriage return in jinja', jinja(script(QUOTED)), '\r', 'carriage return'],
  ['quoting in Python', `#!/usr/bin/env python3\na = ${QUOTED}`, "'", 'base64'],
  ['a percent sign on Windows', `<script>echo ${A}</script>`, '%PATH%', 'base64'],
  ['quoting inside double quotes', script(`echo "${QUOTED}"`), '', 'does not protect'],
  ['quoting inside single quotes', config('runcmd:', `- echo '${QUOTED}'`), '', 'does not protect'],
  ['quoting inside backticks', script(`echo \`echo ${QUOTED}\``), '', 'does not protect'],
  ['quoting after a backslash', script(`echo \\${QUOTED}`), '', 'does not protect'],
  ['quoting after a dollar', script(`echo $${QUOTED}`), '', 'does not protect'],
  ['quoting in a comment', script(`# ${QUOTED}`), '', 'does not protect'],
  ['quoting in a here-document', script('cat <<EOF', QUOTED, 'EOF'), '', 'does not protect'],
  ['a NUL in a shell word', script(QUOTED), '\0', 'NUL'],
  ['a second URL', `#include\nhttps://example.org/${A}`, '\nhttps://b', 'URL'],
  ['a top-level key', config(`${A}: 1`), '', 'top-level key'],
  ['a key that equals its neighbour', config(`apt: {${CANARY}: 1, ${A}: 2}`), '', 'two keys'],
  ['a key that grows too long', config(`apt: {${A}: 2}`), 'k'.repeat(1024), '1,024'],
  ['a JSON key', `{"ignition": {"version": "3"}, "${A}": 1}`, '', 'JSON key'],
  ['a value that its tag rejects', config(`apt: !!int ${A}`), '', 'whole number'],
  ['an archive', `#cloud-config-archive\n- ${A}`, '', 'archive'],
  ['a MIME header', multipart([mimePart('text/plain', script(), `X-A: ${A}`)]), '', 'MIME headers'],
])('refuses %s', (_, source, suffix, words) => {
  const refusal = refusalOf(source, { values: { a: CANARY + suffix } });
  expect(refusal).toMatch(/^InvalidContent: part 1, line \d+, column \d+/);
  expect(refusal).toContain(words);
  expect(refusal).not.toContain(CANARY);
});

test('a word may stand in a string or a comment of jinja', () => {
  const source = jinja(script(`{{ "it's ${A}" ~ '${A}' }} {# ${A} #}`));
  expect(fill(source, 'x')).toBe(source.replaceAll(A, 'x'));
});

test('a value cannot change the header', () => {
  expect(refusalOf(`#cloud-config${A}\nfqdn: a`, { values: { a: '-archive' } })).toContain('header');
});
