// Hostile values in every kind of placeholder, read back by PyYAML, jinja and real shells.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { hostileValue, NAMED_HOSTILE_VALUES, YAML_PLACES } from '../content/arbitraries.js';
import { config, jinja, payloadOf, refusalOf, script, trusted } from '../content/recipes.js';
import { type CloudInitReport, complaintsOf, readEach } from './support/cloud-init.js';

const VALUES = [...new Set([...NAMED_HOSTILE_VALUES, ...fc.sample(hostileValue, { seed: 1, numRuns: 120 })])];
const QUOTED = '((values.a | quote))';

const folder = mkdtempSync(join(tmpdir(), 'templates-'));
afterAll(() => rmSync(folder, { recursive: true }));

function readFilled(template: string | string[], values: string[]) {
  const reports = readEach(values, (a) => payloadOf(template, { values: { a: trusted(a) } }).bytes);
  for (const [a, report] of reports) expect([a, complaintsOf(report)]).toEqual([a, []]);
  return reports;
}

/** What each script prints. With no PATH, a value that escaped its quotes would find nothing to run. */
function outputsOf(shell: string, scripts: string[]): string[] {
  scripts.forEach((source, index) => writeFileSync(join(folder, `${index}.sh`), source));
  const all = scripts.map((_, index) => `(. ./${index}.sh) >${index}.out`).join('\n');
  // bash would read the user's start-up file if its input were a socket, as Node's pipes are.
  execFileSync(shell, ['-ec', all], {
    cwd: folder,
    env: { PATH: folder },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return scripts.map((_, index) => readFileSync(join(folder, `${index}.out`), 'utf8'));
}

const takenBy = (template: string) =>
  VALUES.filter((a) => refusalOf(template, { values: { a } }) === 'accepted');

test('a value stays text wherever it stands in a cloud-config', () => {
  const keyOf = (index: number) => `v${index}`;
  const template = config(...YAML_PLACES.map(([place], index) => place.replace('v', keyOf(index))));
  for (const parts of [[template], [config('v0: 1'), template]]) {
    for (const [a, report] of readFilled(parts, VALUES)) {
      expect(report.config).toEqual(
        Object.fromEntries(YAML_PLACES.map(([, expected], index) => [keyOf(index), expected(a)])),
      );
    }
  }
});

test('a value stays text in a JSON patch', () => {
  const template =
    '#cloud-config-jsonp\n[{"op": "add", "path": "/v", "value": [((values.a)), "x((values.a))"]}]';
  for (const [a, report] of readFilled(template, VALUES)) expect(report.config).toEqual({ v: [a, `x${a}`] });
});

test('a value stays text in a jinja cloud-config', () => {
  const template = jinja(config(`v: ${QUOTED}`, 'w: {{ v1.local_hostname }}'));
  for (const [a, report] of readFilled(
    template,
    VALUES.filter((a) => !a.includes('\0')),
  ))
    expect(report.config).toEqual({ v: a, w: 'node-a' });
});

const firstScript = ({ scripts }: CloudInitReport) => Object.values(scripts)[0];
const runcmd = ({ commands }: CloudInitReport) => commands.runcmd;
const bootcmd = ({ commands }: CloudInitReport) => commands.bootcmd;
const writtenFile = ({ config }: CloudInitReport) => config.write_files[0].content;

test.each([
  ['a script', script(`printf '<%s>' ${QUOTED}`), firstScript, /\0/],
  ['a command substitution', script(`printf %s "$(printf '<%s>' ${QUOTED})"`), firstScript, /\0/],
  [
    'a jinja script',
    jinja(script(`printf '<%s>' ${QUOTED} # {{ v1.local_hostname }}`)),
    firstScript,
    /[\0\r]/,
  ],
  ['a line of runcmd', config('runcmd:', `- printf '<%s>' ${QUOTED}`), runcmd, /\0/],
  ['a block of runcmd', config('runcmd:', '- |', `  a=${QUOTED}`, `  printf '<%s>' "$a"`), runcmd, /\0/],
  ['runcmd in jinja', jinja(config('runcmd:', `- printf '<%s>' ${QUOTED}`)), runcmd, /\0/],
  ['an argument of bootcmd', config('bootcmd:', `- [printf, "<%s>", ${QUOTED}]`), bootcmd, /\0/],
  ['an inner shell of runcmd', config('runcmd:', `- [/bin/sh, -c, "printf '<%s>' ${QUOTED}"]`), runcmd, /\0/],
  [
    'a written script',
    config('write_files:', '- path: /a', '  content: |', '    #!/bin/sh', `    printf '<%s>' ${QUOTED}`),
    writtenFile,
    /\0/,
  ],
])('a shell reads back a quoted value in %s', (_, template, scriptOf, refused) => {
  const taken = takenBy(template);
  expect(taken).toEqual(VALUES.filter((a) => !refused.test(a)));
  const scripts = readFilled(template, taken).map(([, report]) => scriptOf(report));
  for (const shell of ['/bin/sh', '/bin/bash'])
    expect(outputsOf(shell, scripts)).toEqual(taken.map((a) => `<${a}>`));
});

test('a shell reads back any value that is taken without a filter, in quotes or not', () => {
  const template = script(`printf '<%s>' x((values.a)) "((values.a))" '((values.a))'`);
  const taken = takenBy(template);
  expect(taken).toEqual(expect.arrayContaining(['no', '0644', '😀']));
  const scripts = readFilled(template, taken).map(([, report]) => firstScript(report));
  expect(outputsOf('/bin/bash', scripts)).toEqual(taken.map((a) => `<x${a}><${a}><${a}>`));
});

test('a shell reads back any value as base64, even in a here-document', () => {
  const template = script('/usr/bin/base64 -d <<EOF', '((values.a | base64))', 'EOF');
  const scripts = readFilled(template, VALUES).map(([, report]) => firstScript(report));
  expect(outputsOf('/bin/sh', scripts)).toEqual(VALUES);
});
