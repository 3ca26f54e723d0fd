import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from '@jest/globals';
import { CANARY, DROPPED, UNRUNNABLE } from '../content/mistakes.js';
import { base64, config, mimePart, multipart, script } from '../content/recipes.js';
import { functionUserdata } from './run.js';

const root = mkdtempSync(join(tmpdir(), 'check-'));
afterAll(() => rmSync(root, { recursive: true }));

/** Checks a folder of these files, named 0, 1 and so on. */
function check(files: (string | Uint8Array)[], ...flags: string[]) {
  const folder = mkdtempSync(join(root, 'files-'));
  files.forEach((content, index) => writeFileSync(join(folder, String(index)), content));
  const { status, stdout, stderr } = functionUserdata(['check', ...flags, folder]);
  expect(stdout + stderr).not.toContain(CANARY);
  const lines = stdout.replaceAll(`${folder}/`, '').split('\n').filter(Boolean);
  const of = (index: number) =>
    lines.filter((line) => line.startsWith(`${index}:`)).map((line) => line.replace(/^\d+:/, ''));
  return { status, stderr, lines, of };
}

/** `line:column: severity` of each finding. */
const places = (lines: string[]) => lines.map((line) => line.split(': ', 2).join(': '));
const indented = (text: string, by = '    ') => text.replace(/^(?=.)/gm, by);
const manifest = (kind: string, body: string) =>
  `apiVersion: v1\nkind: ${kind}\nmetadata: {name: boot}\n${body}`;
/** The value begins on line 6, in column 5. */
const secret = (value: string, key = 'userdata', style = '|') =>
  manifest('Secret', `stringData:\n  ${key}: ${style}\n${indented(value)}`);

const GOOD = config(`hostname: ${CANARY}`);
const FLAWED = config(`pakages: [${CANARY}]`, 'runcmd:', `  - echo ${CANARY}: é`);

describe('a user data file', () => {
  test('passes in silence, in any format', () => {
    const nodeConfig = 'apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n';
    const files = [
      GOOD,
      gzipSync(GOOD),
      script('cat <<EOF', secret('no header\n'), 'EOF'),
      multipart([mimePart('text/x-shellscript', script(nodeConfig))]),
      '{"ignition": {"version": "3.4.0"}}',
      '<powershell>dir</powershell>',
    ];
    expect(check(files)).toMatchObject({ status: 0, lines: [], stderr: '' });
  });

  test('gets all its findings in line order, and exit status 1 for an error', () => {
    expect(check([FLAWED])).toMatchObject({
      status: 1,
      lines: [
        '0:2:1: warning: cloud-init does not know this top-level key; did you mean packages?',
        expect.stringMatching(
          /^0:4:5: error: this runcmd entry is a mapping.*; put the whole command in quotes$/,
        ),
      ],
    });
  });

  test('passes with a warning', () => {
    expect(check([config('pakages: []')])).toMatchObject({ status: 0, lines: [expect.any(String)] });
  });

  test('fails wherever the function would refuse it, with the same place and cause', () => {
    const mistakes = [...DROPPED, ...UNRUNNABLE];
    const { of } = check(mistakes.map(([, source]) => source));
    mistakes.forEach(([, , line, column, cause], index) => {
      const error = of(index).find((it) => it.startsWith(`${line}:${column}: error: `));
      expect(error).toContain(cause);
    });
  });

  test('is checked as a template, whatever its values are called', () => {
    const { of } = check([
      config('apt: {((values.a)): !!int ((values.b)), ((values.c)): ((machine.name))}'),
      '{"ignition": {"version": "3.4.0"}, "a": ((values.a))}',
      script('echo "((values.a | quote))"'),
    ]);
    expect([of(0), of(1), places(of(2))]).toEqual([[], [], ['2:7: error']]);
  });

  test('comes from standard input, and --output json gives the same findings', () => {
    const { status, stdout } = functionUserdata(['check', '--output', 'json', '-'], FLAWED);
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toEqual([
      {
        file: '<stdin>',
        line: 2,
        column: 1,
        severity: 'warning',
        message: expect.stringContaining('packages'),
      },
      { file: '<stdin>', line: 4, column: 5, severity: 'error', message: expect.stringContaining('runcmd') },
    ]);
    expect(functionUserdata(['check', '-o', 'json', '-'], GOOD).stdout).toBe('[]\n');
  });
});

describe('a manifest', () => {
  test('has its findings at its own lines and columns where the value is a | block', () => {
    const list = `apiVersion: v1\nkind: List\nitems:\n-\n${indented(secret(FLAWED), '  ')}`;
    const { status, of } = check([
      secret(FLAWED),
      secret(`\n${FLAWED}`, 'userdata', '|- # a comment'),
      `${secret(GOOD)}---\n${manifest('ConfigMap', `data:\n  boot: |\n${indented(FLAWED, '      ')}`)}`,
      list,
      `${secret(config('a: "b'))}  other: x\n`,
    ]);
    expect(status).toBe(1);
    expect([0, 1, 2, 3, 4].map((index) => places(of(index)))).toEqual([
      ['7:5: warning', '9:9: error'],
      ['8:5: warning', '10:9: error'],
      ['15:7: warning', '17:11: error'],
      ['11:7: warning', '13:11: error'],
      ['7:10: error'],
    ]);
  });

  test('has them at the value otherwise, with the place inside it', () => {
    const files = [
      manifest('Secret', `data:\n  userdata: ${base64(FLAWED)}\n`),
      manifest('Secret', `data:\n  userdata: |\n    ${base64(gzipSync(FLAWED))}\n`),
      manifest('ConfigMap', `binaryData:\n  anything: ${base64(FLAWED)}\n`),
      manifest('ConfigMap', `data:\n  anything: ${JSON.stringify(FLAWED)}\n`),
      `{\n"apiVersion": "v1",\n"kind": "Secret",\n"data": {\n"userdata": "${base64(FLAWED)}"}}`,
    ];
    const { of } = check(files);
    files.forEach((_, index) => {
      expect(of(index)).toEqual([
        expect.stringMatching(/^5:13: warning: .* \(line 2, column 1 of the value\)$/),
        expect.stringMatching(/^5:13: error: .* \(line 4, column 5 of the value\)$/),
      ]);
    });
  });

  test.each([
    [
      'plain text under data',
      manifest('Secret', `data:\n  boot: |\n${indented(GOOD)}`),
      '5:9: error',
      'stringData',
    ],
    ['base64 under stringData', secret(base64(GOOD), 'boot'), '6:5: error', 'it is base64'],
    [
      'base64 twice',
      manifest('Secret', `data: {boot: ${base64(base64(GOOD))}}`),
      '4:14: error',
      'it is base64',
    ],
    ['a misspelt header under any key', secret(`# cloud-config\n`, 'boot'), '6:5: error', 'misspelt'],
    ['no header under a usual key', secret(`fqdn: ${CANARY}\n`, 'user-data'), '6:5: error', 'no header'],
    [
      'a forgotten |',
      manifest('Secret', `stringData:\n  userdata:\n${indented(GOOD)}`),
      '7:5: error',
      'a string',
    ],
    ['> for |', secret(script(CANARY), 'userdata', '>'), '5:13: warning', 'write "|"'],
    ['broken YAML', manifest('Secret', `data:\n\t${CANARY}: b\n`), '5:1: error', 'tab as indent'],
    ['a non-breaking space', secret(GOOD).replace('kind: ', 'kind:\xa0'), '2:6: error', 'non-breaking'],
    ['a Markdown fence', `\`\`\`yaml\n${secret(GOOD)}\`\`\`\n`, '1:1: error', 'Markdown'],
    ['a key given twice', `${secret(GOOD)}  userdata: a\n`, '8:3: error', 'twice'],
    [
      'a word that Kubernetes takes for a boolean',
      manifest('Secret', 'stringData: {userdata: no}'),
      '4:24: error',
      'a string',
    ],
    ['an unknown alias', manifest('Secret', `data: *${CANARY}\n`), '1:1: error', 'alias'],
    ['3 MB of numbers', manifest('Secret', `a: [${'1,'.repeat(1_500_000)}]`), '1:1: error', '500,000 tokens'],
    ['no user data', secret(`${CANARY}\n`, 'password'), '1:1: warning', 'nothing was checked'],
  ])('with %s is told so', (_, file, place, words) => {
    const found = check([file]).of(0);
    expect(places(found)).toEqual([place]);
    expect(found[0]).toContain(words);
  });

  test('may hold other keys and kinds, and --key chooses among the keys', () => {
    const file = `${secret(GOOD)}  token: ${CANARY}\n  networkdata: "version: 2"\n---\n${manifest('Pod', 'data: {userdata: a}')}`;
    expect(check([file])).toMatchObject({ status: 0, lines: [] });
    expect(places(check([file], '--key', 'token', '--key', 'userdata').of(0))).toEqual(['8:10: error']);
  });
});

describe('--kind', () => {
  const noise = Array.from({ length: 9000 }, (_, index) => Math.sin(index).toString(36).slice(3)).join('\n');

  test('adds the size limit of that kind, after gzip where it can take that', () => {
    const files = [script(noise), script('echo\n'.repeat(20_000))];
    expect(check(files).status).toBe(0);
    expect(check(files, '--kind', 'LaunchTemplate')).toMatchObject({
      status: 1,
      lines: [
        expect.stringMatching(/^0:1:1: error: the content, even with gzip, is \d+ bytes, and .* is 16384;/),
      ],
    });
  });

  test('adds what the kind demands of network data', () => {
    const file = secret('- a\n', 'networkData');
    expect(check([file]).status).toBe(0);
    expect(check([file], '--kind', 'BareMetalHost.metal3.io').lines).toEqual([
      expect.stringMatching(/^0:6:5: error: this kind takes only a YAML or JSON mapping/),
    ]);
  });

  test.each([
    ['Device', /ambiguous\. Use one of: Device\.\S+, Device\.\S+\n/],
    ['Box', /unknown\. Use one of: .*BareMetalHost\.metal3\.io/],
  ])('%s is a mistake in the command line', (kind, message) => {
    expect(check([GOOD], '--kind', kind)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

test('a missing file or an empty folder gives exit status 2', () => {
  mkdirSync(join(root, 'empty'));
  expect(functionUserdata(['check', join(root, 'missing')]).status).toBe(2);
  expect(functionUserdata(['check', join(root, 'empty')]).status).toBe(2);
});

describe.each([
  ['user data', FLAWED, ['2:1: warning', '4:5: error']],
  ['a manifest', secret(FLAWED), ['7:5: warning', '9:9: error']],
])('%s as people save it', (_, text, expected) => {
  test('gives the same findings', () => {
    const files = [
      `\uFEFF${text}`,
      text.replaceAll('\n', '\r\n'),
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      text.replaceAll('\n', '  \n'),
      text.trimEnd(),
      `${text}\n\n`,
      text.normalize('NFD'),
    ];
    const { of } = check(files);
    expect(files.map((_, index) => places(of(index)))).toEqual(files.map(() => expected));
  });

  test('or names the cause', () => {
    const { of } = check([Buffer.from(`\uFEFF${text}`, 'utf16le'), Buffer.from(text, 'latin1')]);
    expect(of(0)).toEqual([expect.stringMatching(/^1:1: error: .*UTF-16.*save it as UTF-8$/)]);
    expect(of(1)).toEqual([expect.stringMatching(`^${text.split('\n').length - 1}:\\d+: error: .*Latin-1`)]);
  });
});
