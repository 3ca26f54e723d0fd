import { describe, expect, test } from '@jest/globals';
import { config, contentOf, fileOf, jinja, script } from '../recipes.js';
import { findingsOf, oneNote, oneWarning } from './findings.js';

const bash = (...lines: string[]) => ['#!/bin/bash', ...lines, ''].join('\n');
const runcmd = (...entries: string[]) => config('runcmd:', ...entries.map((entry) => `- ${entry}`));
const file = (content: string, ...others: string[]) =>
  config('write_files:', '- path: /opt/a.sh', `  content: ${JSON.stringify(content)}`, ...others);

describe('a syntax error', () => {
  test.each([
    ['a script', bash('true', 'echo canary('), 'line 3, column 12'],
    ['a block that is never closed', bash('true', 'if canary; then', '  true'), 'line 3, column 1'],
    ['a quote that is never closed', bash('echo "canary', 'true'), 'line 2, column 6'],
    ['a substitution', bash('a=$(canary; fi)'), 'line 2, column 13'],
    ['a block that lost its start', bash('  exit 1', 'fi'), 'line 3, column 1'],
    ['a boothook', `#cloud-boothook\n${script('canary )')}`, 'line 3, column 8'],
    ['a jinja script', jinja(bash('echo {{ v1.region }} canary )')), 'line 3, column 29'],
    ['runcmd', runcmd('cd /', 'git checkout %(canary)s'), 'line 4, column 17'],
    ['bootcmd', config('bootcmd: [cd /, "echo \\"a\\" canary )"]'), 'line 2, column 36'],
    ['a block of runcmd', runcmd('[echo, "("]', '|\n  true\n  canary && done'), 'line 6, column 1'],
    ['a file that runcmd runs', file(bash('canary )'), 'runcmd: [[/opt/a.sh]]'), 'line 4, column 33'],
  ])('in %s is a warning at its own place', (_, source, place) => {
    expect(findingsOf(source)).toEqual(oneWarning('the shell cannot parse this'));
    expect(findingsOf(source)[0]).toContain(place);
  });

  test('in a file that is not known to run is a note', () => {
    expect(findingsOf(file(bash('canary )')))).toEqual(oneNote('cannot parse'));
    expect(findingsOf(fileOf('/opt/a.sh', bash('canary )')))).toEqual(oneNote('cannot parse'));
  });

  test('that Terraform left behind is named', () => {
    expect(findingsOf(bash('zone=$$(canary)'))).toEqual(oneWarning('Terraform'));
  });

  test('that YAML causes is named, even if two entries hide each other', () => {
    const cut = "echo 'canary #1' > /etc/issue";
    expect(findingsOf(runcmd(cut, 'ls'))).toEqual(oneWarning('YAML ends the command'));
    expect(findingsOf(runcmd(cut, cut))).toEqual(oneWarning('YAML ends the command'));
  });

  test('in each of two parts is reported for both', () => {
    expect(contentOf([runcmd('a )'), runcmd('b )')]).warnedParts).toEqual(['part 1', 'part 2']);
  });
});

test.each([
  ['an archive after exit', bash('tail -n +4 "$0" | tar x', 'exit', '(\x01"')],
  ['another language after exec', script('exec tclsh "$0"', 'proc a {} { ( }')],
  ['a script that starts again under bash', script('[ "$BASH" ] || exec bash "$0"', 'a=(1)')],
  ['another interpreter', '#!/usr/bin/python3\nprint(1)\n'],
  ["bash's own syntax under bash", bash('a=(1 2)', '[[ a == @(a|b) ]] <<< b', 'shopt -s extglob', 'ls !(a)')],
  ['a block over several entries', runcmd('if true; then', 'echo a', 'fi')],
  ['a comment after a command', runcmd(`echo 'a' # it's "fine"`)],
  ['an argument that cloud-init quotes', runcmd(`[echo, "it's (a"]`)],
  ['a name that nothing sets', runcmd("agent --site '${site}'")],
  ['the process ID', script('echo $$ > /run/a.$$.pid')],
  ['the branches of a jinja statement', jinja(script('{% if a %}if a{% else %}if b{% endif %}; then c; fi'))],
  [
    'a file that is written in pieces',
    file(bash('if a; then'), '- {path: /opt/a.sh, append: true, content: fi}'),
  ],
  ['a file that bash is told to run', file(script('a=(1)'), 'runcmd: [bash -e /opt/a.sh]')],
  ['a block over two parts', [runcmd('if true; then'), runcmd('echo a', 'fi')]],
])('%s has no finding', (_, parts) => {
  expect(findingsOf(parts)).toEqual([]);
});

test('a value is never judged', () => {
  expect(
    findingsOf(script('((values.a))', 'echo ((values.b | quote))'), { values: { a: 'fi', b: '(' } }),
  ).toEqual([]);
});

describe('under sh', () => {
  test.each([
    'a=(1)',
    'a <<< b',
    'a <(b)',
    'function f {\n a\n}',
    'a-b() { c; }',
    '[[ a =~ (b) ]]',
    'a |& b',
  ])('%j is a warning, since dash cannot parse it', (line) => {
    expect(findingsOf(script(line))).toEqual(oneWarning('dash cannot parse this'));
  });

  test.each([
    '[[ -f a ]]',
    'source a',
    'a &>b',
    'echo {a,b}',
    'echo ${a/b/c}',
    'echo ${a[0]}',
    "echo $'a'",
    '[ a == b ]',
    'set -eo pipefail',
    '((a++))',
  ])('%j is a note', (line) => {
    expect(findingsOf(script(line))).toEqual(oneNote('sh is dash on Debian and Ubuntu'));
  });

  test('a file with no first line counts if runcmd runs it', () => {
    const content = '[ ${PIPESTATUS[0]} -eq 0 ]\n';
    expect(findingsOf(file(content, 'runcmd: [/opt/a.sh]'))).toEqual(oneNote('sh is dash'));
    expect(findingsOf(file(content))).toEqual([]);
  });
});

test.each([
  [bash('cat <<E', 'url=$$canary', 'E'), 'process ID'],
  [bash('echo "$${canary}"'), 'process ID'],
  [bash('cat <<E', 'canary', '  E'), 'never ends'],
])('%j gets a note', (source, note) => {
  expect(findingsOf(source)).toEqual(oneNote(note));
});

test.each([
  ['long', bash('true\n'.repeat(30_000), ')')],
  ['nested deeply', bash('$('.repeat(500))],
  ['nested behind quotes', bash("$( ')' ".repeat(200), 'a '.repeat(20_000))],
  ['full of here-documents', bash('<<a '.repeat(2000))],
])('a script that is too %s is delivered with a note', (_, source) => {
  expect(findingsOf(source, { checks: 'Strict' })).toEqual(oneNote('is not checked'));
});

test("a machine's parts share the limit", () => {
  const long = bash('# a comment\n'.repeat(8000));
  expect(findingsOf([long, long, bash(')')])).toEqual(oneNote('is not checked'));
});
