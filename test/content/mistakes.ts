import { gzipSync } from 'node:zlib';
import { base64, config, encodedPart, jinja, mimePart, multipart, script } from './recipes.js';

/** Stands in every sample, and may reach no message. */
export const CANARY = 'canary';

const GOOD = config(`hostname: ${CANARY}`);
const yaml = (...lines: string[]) => config(`hostname: ${CANARY}`, ...lines);

export type Mistake = [
  name: string,
  source: string | Uint8Array,
  line: number,
  column: number,
  cause: string,
];

/** Sources that real cloud-init complains of or ignores, with the place and cause that must be named. */
export const DROPPED: Mistake[] = [
  ['no header', `hostname: ${CANARY}\n`, 1, 1, 'no header'],
  ['a space in the header', GOOD.replace('#', '# '), 1, 1, 'exactly "#cloud-config"'],
  ['a comment before the header', `# ${CANARY}\n${GOOD}`, 2, 1, 'not the first line'],
  ['--- before the header', `\n---\n${GOOD}`, 3, 1, 'not the first line'],
  ['a tab before the header', `\t${GOOD}`, 1, 1, 'tab'],
  ['a comment that begins like #include', `#includes are below\n${GOOD}`, 1, 1, 'list of URLs'],
  ['an upstart job', `#upstart-job\n${CANARY}\n`, 1, 1, 'no header'],
  ['Butane', `variant: fcos\nname: ${CANARY}\n`, 1, 1, 'Butane'],
  ['only blanks', ' \n', 2, 1, 'empty'],
  ['base64', base64(GOOD), 1, 1, 'encoding: Base64'],
  ['base64 twice', base64(base64(GOOD)), 1, 1, 'encoding: Base64'],
  ['base64 of gzip', base64(gzipSync(GOOD)), 1, 1, 'encoding: Base64'],
  ['UTF-16', Buffer.from(`\uFEFF${GOOD}`, 'utf16le'), 1, 1, 'UTF-16'],
  ['UTF-16 without a BOM', Buffer.from(GOOD, 'utf16le'), 1, 1, 'UTF-16'],
  ['Latin-1 in a comment', Buffer.from(yaml('# é'), 'latin1'), 1, 1, 'Latin-1'],
  ['gzip twice', gzipSync(gzipSync(GOOD)), 1, 1, 'gzipped twice'],
  ['gzip cut short', gzipSync(GOOD).subarray(0, 20), 1, 1, 'cut short'],
  ['a line break after gzip', Buffer.concat([gzipSync(GOOD), Buffer.from('\n')]), 1, 1, 'other bytes'],

  ['a list at the root', config(`- ${CANARY}`), 2, 1, 'not a mapping'],
  ['a second document', yaml('---', 'a: 1'), 3, 1, 'second YAML document'],
  ['bad indentation', yaml('a:', '    b: 1', '  c: 2'), 5, 1, 'indentation'],
  ['an unclosed quote', yaml(`a: "${CANARY}`), 4, 1, 'closing quote'],
  ['an unclosed bracket', yaml(`a: [${CANARY}`), 4, 1, 'bracket'],
  ['a missing comma', yaml('a: {b: 1', '  c: 2}'), 4, 4, 'missing comma'],
  ['a colon in a value', yaml(`a: ${CANARY}: b`), 3, 4, 'in quotes'],
  ['a value without a key', yaml(': b'), 3, 1, 'no key'],
  ['an unknown escape', yaml(`a: "\\q${CANARY}"`), 3, 5, 'backslash'],
  ['an anchor defined twice', yaml(`a: &${CANARY} 1`, `b: &${CANARY} 2`), 4, 12, 'twice'],
  ['an anchor with a dot', yaml(`a: &${CANARY}.b 1`), 3, 11, 'only letters'],
  ['an alias without an anchor', yaml(`a: *${CANARY}`), 3, 4, 'no earlier anchor'],
  ['a tab after a colon', yaml('a:\tb'), 3, 3, 'tab'],
  ['a tab inside a value', yaml('a: b\tc'), 3, 5, 'tab'],
  ['a tab as indentation', yaml('a:', '\tb: c'), 4, 1, 'tab'],
  ['a bare =', yaml('runcmd:', '- [test, a, =, b]'), 4, 13, 'bare "="'],
  ['a ? inside brackets', yaml('runcmd:', '- [curl, a?b]'), 4, 11, 'in quotes'],
  ['an IPv6 address inside brackets', yaml('a: [::1]'), 3, 5, 'in quotes'],
  ['U+0080 in a comment', yaml('# \x80'), 3, 3, 'control character'],
  ['an unknown tag', yaml(`a: !Ref ${CANARY}`), 3, 9, 'no such tag'],
  ['an impossible date', yaml('a: 2024-13-45'), 3, 4, 'a date'],
  ['a number that is none', yaml(`a: !!int ${CANARY}`), 3, 10, 'whole number'],
  ['binary that is not base64', yaml('a: !!binary abcde'), 3, 13, 'base64'],
  ['a key of 1,025 characters', yaml(`${'k'.repeat(1025)}: 1`), 3, 1, '1,024'],
  ['a comment that touches a block header', yaml('a: |#', ' b'), 3, 5, 'space'],
  ['a merge of text', yaml(`<<: ${CANARY}`), 3, 5, 'only mappings'],
  ['jinja without its header', yaml(`a: {{ ${CANARY} }}`), 3, 5, '## template: jinja'],
  ['a runcmd entry that is a mapping', yaml('runcmd:', `- echo ${CANARY}: hi`), 4, 3, 'a mapping'],
  ['a bootcmd entry that is a boolean', yaml('bootcmd:', '- true'), 4, 3, 'not text'],
  ['runcmd as text', yaml(`runcmd: ${CANARY}`), 3, 9, 'not a list'],
  ['a malformed merge rule', yaml('merge_how: append'), 3, 12, 'merge rule'],
  ['a merge rule for lists alone', yaml('merge_how: list(append)'), 3, 12, 'merge rule'],

  ['a misspelt jinja header', `##template: jinja\n${GOOD}`, 1, 1, 'exactly "## template: jinja"'],
  ['jinja with no second header', jinja(`hostname: ${CANARY}\n`), 2, 1, 'second line'],
  ['jinja that renders to a JSON patch', jinja('#cloud-config-jsonp\n[]\n'), 2, 1, 'second line'],
  ['a bash length in jinja', jinja(script(`echo \${#${CANARY}[@]}`)), 3, 7, 'never closed'],
  ['a Go template in jinja', jinja(script(`echo {{.${CANARY}}}`)), 3, 6, '{% raw %}'],
  ['an if without its endif', jinja(script(`{% if ${CANARY} %}`)), 3, 1, 'endif'],
  ['a JSON patch with a trailing comma', `#cloud-config-jsonp\n["${CANARY}",]`, 2, 11, 'not valid JSON'],
  ['a JSON patch that is no list', `#cloud-config-jsonp\n[{"op": "${CANARY}"}]`, 1, 1, 'list of operations'],
  ['an archive that is a mapping', `#cloud-config-archive\na: ${CANARY}\n`, 2, 1, 'not a list'],
  ['broken YAML in an archive', `#cloud-config-archive\n- "a: [${CANARY}"\n`, 2, 3, 'of the entry'],

  [
    'a script declared as cloud-config',
    multipart([mimePart('text/cloud-config', script(CANARY))]),
    8,
    1,
    'not a mapping',
  ],
  [
    'a cloud-config declared as YAML',
    multipart([mimePart('text/yaml', GOOD)]),
    7,
    1,
    'declare it as text/cloud-config',
  ],
  ['jinja declared without its header', multipart([mimePart('text/jinja2', GOOD)]), 7, 1, 'first line'],
  ['plain text in MIME', multipart([mimePart('text/plain', CANARY)]), 7, 1, 'no header'],
  [
    'broken YAML in an encoded part',
    multipart([encodedPart('text/plain', yaml('a: *b'))]),
    8,
    1,
    'line 3, column 4 of the decoded part',
  ],
  [
    'a script that is not UTF-8',
    multipart([encodedPart('text/x-shellscript', Buffer.from(script('é'), 'latin1'))]),
    8,
    1,
    'UTF-8',
  ],
  [
    'a damaged gzip part',
    multipart([encodedPart('application/gzip', gzipSync(GOOD).subarray(0, 20))]),
    8,
    1,
    'damaged',
  ],
  [
    'one boundary inside and out',
    multipart([multipart([mimePart('text/plain', GOOD)])]),
    7,
    1,
    'boundary of its own',
  ],
  [
    'a part after the closing boundary',
    `${multipart([mimePart('text/plain', script())])}--B\n\n${GOOD}`,
    10,
    1,
    'closing boundary',
  ],
];

/** Sources that cloud-init stores, but that could not run. */
export const UNRUNNABLE: Mistake[] = [
  ['an indented shebang', `  ${script(CANARY)}`, 1, 1, 'very first'],
  [
    'a script part without a shebang',
    multipart([mimePart('text/x-shellscript', CANARY)]),
    7,
    1,
    'very first',
  ],
  ['a script with CR line ends', `#!/bin/sh\r${CANARY}\r`, 1, 10, 'carriage return'],
  ['a blank line before the shebang of jinja', jinja(`\n${script(CANARY)}`), 2, 1, 'second line'],
  [
    'Ignition with a trailing comma',
    `{"ignition": {"version": "3.4.0"},\n"${CANARY}": 1,}`,
    2,
    13,
    'not valid JSON',
  ],
  ['Ignition without a version', `{"ignition": {"${CANARY}": 1}}`, 1, 1, 'ignition.version'],
];

/** Cloud-configs that look wrong, or that the `yaml` package rejects, and that cloud-init reads without complaint. */
export const ODD_BUT_READ: [name: string, source: string][] = [
  ['a header in capitals', '#CLOUD-CONFIG\nhostname: a\n'],
  ['a longer header', '#cloud-configuration\nhostname: a\n'],
  ['an indented file', '  #cloud-config\n  hostname: a\n'],
  ['--- on line 2', config('---', 'hostname: a', '...')],
  ['a %YAML directive', config('%YAML 1.1', '---', 'hostname: a')],
  ['no final line break', '#cloud-config\nfinal_message: |\n  a'],
  ['CR line ends', '#cloud-config\rhostname: a\rfqdn: b\r'],
  ['JSON', config('{"hostname":"😀",', '"packages":["a"]}')],
  ['brackets whose lines are not indented', config('apt:', '  a: [', 'b,', '{c:', 'd}', ']', '  e: f')],
  ['a quoted string whose lines are not indented', config('runcmd:', '  - "a', 'b"', "  - 'c", "d'")],
  ['a dash inside brackets', config('runcmd:', '- [su, -, root, -]')],
  ['a comment that touches a quote', config('hostname: "a"#b')],
  ['tabs in quotes, blocks and comments', config('hostname: "a\tb" #\tc', 'fqdn: |', '  \td')],
  ['a key after 2,000 blank lines', config('apt:', '  a:', '\n'.repeat(2000), 'hostname: a')],
  ['an explicit key', config('? hostname', ': a')],
  ['merge keys', config('apt: &a {b: 1}', 'ntp: {<<: [*a, {c: 2}], b: 3}')],
  ['= as a key', config('apt: {=: 1}')],
  [
    'standard tags',
    config('apt: [!!str 1, !!int "2", !!float 3, !!binary YQ==, !!set {a}, !!omap [a: 1], ! b]'),
  ],
  [
    'numbers and dates of YAML 1.1',
    config('apt: [0644, 0o644, 22:22, 1e3, 089, 1_000, .inf, 2024-02-29, 2024-1-45]'),
  ],
  ['commands that only look like booleans', config('runcmd: [y, n, 1e3, null]')],
  ['keys that objects inherit', config('apt: {__proto__: {a: 1}, constructor: 2}')],
  [
    'a merge rule as a list',
    config('merge_how:', '- {name: list, settings: [append]}', '- [dict, no_replace]', 'hostname: a'),
  ],
];
