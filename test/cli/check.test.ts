import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { CANARY, DROPPED, UNRUNNABLE } from '../content/mistakes.js';
import { base64, config, mimePart, multipart, script } from '../content/recipes.js';
import { folderMaker, runCommand } from './run.js';

const folderOf = folderMaker();

/** Checks a folder of these files, named by their keys. */
async function check(
  files: (string | Uint8Array)[] | Record<string, string | Uint8Array>,
  ...flags: string[]
) {
  const folder = folderOf({ ...files } as Record<string, string>);
  const { status, stdout, stderr } = await runCommand(['check', ...flags, folder]);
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
const NETPLAN = 'version: 2\nethernets:\n  eth0: {dhcp4: true}\n';
const FLAWED = config(`pakages: [${CANARY}]`, 'runcmd:', `  - echo ${CANARY}: é`);

describe('a user data file', () => {
  test('has no findings, in any format', async () => {
    const nodeConfig = 'apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n';
    const files = [
      GOOD,
      gzipSync(GOOD),
      script('cat <<EOF', secret('no header\n'), 'EOF'),
      multipart([mimePart('text/x-shellscript', script(nodeConfig))]),
      '{"ignition": {"version": "3.4.0"}}',
      '<powershell>dir</powershell>',
    ];
    expect(await check(files)).toMatchObject({
      status: 0,
      lines: [],
      stderr: 'Checked 6 sources in 6 files: no findings.\n',
    });
  });

  test('gets all its findings in line order, and exit status 1 for an error', async () => {
    expect(await check([FLAWED])).toMatchObject({
      status: 1,
      lines: [
        '0:2:1: warning: cloud-init does not know this top-level key; did you mean packages?',
        expect.stringMatching(
          /^0:4:5: error: this runcmd entry is a mapping.*; put the whole command in quotes$/,
        ),
      ],
    });
  });

  test('passes with a warning', async () => {
    expect(await check([config('pakages: []')])).toMatchObject({ status: 0, lines: [expect.any(String)] });
  });

  test('fails wherever the function would refuse it, with the same place and cause', async () => {
    const mistakes = [...DROPPED, ...UNRUNNABLE];
    const { of } = await check(mistakes.map(([, source]) => source));
    mistakes.forEach(([, , line, column, cause], index) => {
      const error = of(index).find((it) => it.startsWith(`${line}:${column}: error: `));
      expect(error).toContain(cause);
    });
  });

  test('is checked as a template, whatever its values are called', async () => {
    const { of } = await check([
      config('apt: {((values.a)): !!int ((values.b)), ((values.c)): ((machine.name))}'),
      '{"ignition": {"version": "3.4.0"}, "passwd": ((values.a))}',
      script('echo "((values.a | quote))"'),
      config('ssh_authorized_keys: ((values.keys))'),
    ]);
    expect(of(3)).toEqual([]);
    expect([of(0), of(1), places(of(2))]).toEqual([[], [], ['2:7: error']]);
  });

  test('comes from standard input, and --output json gives the same findings', async () => {
    const { status, stdout } = await runCommand(['check', '--output', 'json', '-'], FLAWED);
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
    expect((await runCommand(['check', '-o', 'json', '-'], GOOD)).stdout).toBe('[]\n');
  });
});

describe('a manifest', () => {
  test('has its findings at its own lines and columns where the value is a | block', async () => {
    const list = `apiVersion: v1\nkind: List\nitems:\n-\n${indented(secret(FLAWED), '  ')}`;
    const { status, of } = await check([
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

  test('has them at the value otherwise, with the place inside it', async () => {
    const files = [
      manifest('Secret', `data:\n  userdata: ${base64(FLAWED)}\n`),
      manifest('Secret', `data:\n  userdata: |\n    ${base64(gzipSync(FLAWED))}\n`),
      manifest('ConfigMap', `binaryData:\n  anything: ${base64(FLAWED)}\n`),
      manifest('ConfigMap', `data:\n  anything: ${JSON.stringify(FLAWED)}\n`),
      `{\n"apiVersion": "v1",\n"kind": "Secret",\n"data": {\n"userdata": "${base64(FLAWED)}"}}`,
    ];
    const { of } = await check(files);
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
    ['> for |', secret(`#!/usr/bin/perl\n${CANARY}\n`, 'userdata', '>'), '5:13: warning', 'write "|"'],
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
  ])('with %s is told so', async (_, file, place, words) => {
    const found = (await check([file])).of(0);
    expect(places(found)).toEqual([place]);
    expect(found[0]).toContain(words);
  });

  test('may hold other keys and kinds, and --key chooses among the keys', async () => {
    const file = `${secret(GOOD)}  token: ${CANARY}\n  networkdata: "version: 2"\n---\n${manifest('Pod', 'data: {userdata: a}')}`;
    expect(await check([file])).toMatchObject({ status: 0, lines: [] });
    expect(places((await check([file], '--key', 'token', '--key', 'userdata')).of(0))).toEqual([
      '8:10: error',
    ]);
  });
});

describe('--kind', () => {
  const noise = Array.from({ length: 9000 }, (_, index) => Math.sin(index).toString(36).slice(3)).join('\n');

  test('adds the size limit of that kind, after gzip where it can take that', async () => {
    const files = [script(noise), script('echo\n'.repeat(20_000))];
    expect((await check(files)).status).toBe(0);
    expect(await check(files, '--kind', 'LaunchTemplate')).toMatchObject({
      status: 1,
      lines: [
        expect.stringMatching(/^0:1:1: error: the content, even with gzip, is \d+ bytes, and .* is 16384;/),
      ],
    });
  });

  test('adds what the kind demands of network data', async () => {
    const file = secret('- a\n', 'networkData');
    expect((await check([file])).status).toBe(0);
    expect((await check([file], '--kind', 'BareMetalHost.metal3.io')).lines).toEqual([
      expect.stringMatching(/^0:6:5: error: this kind takes only a YAML or JSON mapping/),
    ]);
  });

  test('reports a channel that the kind lacks', async () => {
    expect(await check([secret(NETPLAN, 'networkData')], '--kind', 'LaunchTemplate')).toMatchObject({
      status: 1,
      lines: [expect.stringMatching(/^0:6:5: error: .*LaunchTemplate has no place for networkData/)],
    });
  });

  test.each([
    ['Device', /ambiguous\. Use one of: Device\.\S+, Device\.\S+\n/],
    ['Box', /unknown\. Use one of: .*BareMetalHost\.metal3\.io/],
  ])('%s is a mistake in the command line', async (kind, message) => {
    expect(await check([GOOD], '--kind', kind)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

describe('a folder', () => {
  const UNRELATED = {
    'README.md': `\`\`\`yaml\n${secret(FLAWED)}\`\`\`\n`,
    Makefile: 'all:\n',
    'package.json': '{}',
    'logo.png': Buffer.of(0x89, 0x50, 0xff),
    'backup.tar.gz': gzipSync('a'),
    'apps/pod.yaml': manifest('Pod', ''),
    'apps/values.yaml': 'replicas: 2\n',
  };

  test('is searched to any depth, past what is hidden or holds no user data', async () => {
    const files = {
      ...UNRELATED,
      'a/b/c/boot.yaml': FLAWED,
      'a/web.txt': GOOD,
      '.git/x': FLAWED,
      'node_modules/x': FLAWED,
    };
    const { status, lines, stderr } = await check(files);
    expect([status, places(lines)]).toEqual([
      1,
      ['a/b/c/boot.yaml:2:1: warning', 'a/b/c/boot.yaml:4:5: error'],
    ]);
    expect(stderr).toBe('Checked 2 sources in 2 files, and skipped 7 files: 1 error, 1 warning.\n');
  });

  test.each([
    ['web.yaml', 'runcmd: [ls]\n', 'no header'],
    ['web.yaml', '# cloud-config\n', 'misspelt'],
    ['web.yaml', Buffer.from(`\uFEFF${secret(GOOD)}`, 'utf16le'), 'UTF-8'],
    ['user-data.txt', 'hostname: a\n', 'no header'],
    ['setup.sh', 'echo\n', 'no header'],
  ])('does not pass over %s when it was meant as user data', async (name, content, cause) => {
    expect(await check({ [name]: content })).toMatchObject({
      status: 1,
      lines: [expect.stringContaining(cause)],
    });
  });

  test('may hold a link to itself, and a broken one', async () => {
    const folder = folderOf({ boot: GOOD });
    symlinkSync(folder, join(folder, 'loop'));
    symlinkSync('missing', join(folder, 'broken'));
    expect(await runCommand(['check', folder])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('1 source in 1 file:'),
    });
  });

  test('with nothing to check fails, and so do such files by name, unless --skip-unrelated is given', async () => {
    const folder = folderOf(UNRELATED);
    const pod = join(folder, 'apps/pod.yaml');
    expect(await runCommand(['check', folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nothing to check'),
    });
    expect(await runCommand(['check', pod])).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('1:1: warning: nothing was checked'),
    });
    expect((await runCommand(['check', join(folder, 'Makefile')])).status).toBe(1);
    expect(await runCommand(['check', '--skip-unrelated', pod, join(folder, 'Makefile')])).toMatchObject({
      status: 0,
      stdout: '',
    });
  });

  test.each([
    ['SOPS', `${secret('ENC[AES256_GCM,data:YQ==,type:str]\n')}sops:\n  version: 3.9.0\n`],
    ['SOPS', '{\n\t"data": "ENC[AES256_GCM,data:YQ==,type:str]",\n\t"sops": {}\n}'],
    ['Helm', `{{- if .Values.boot }}\n${secret(GOOD)}{{- end }}\n`],
  ])('has a note for a file that takes %s to read, also under --strict', async (tool, content) => {
    expect(await check({ 'boot.yaml': content }, '--strict')).toMatchObject({
      status: 0,
      lines: [expect.stringMatching(`^boot.yaml:1:1: note: skipped, .*${tool}`)],
      stderr: 'Checked 0 sources in 0 files, and skipped 1 file: 1 note.\n',
    });
  });
});

describe('a function input', () => {
  /** The entry begins on line 4. */
  const input = (entry: string) =>
    `apiVersion: userdata.fn.crossplane.io/v1beta1\nkind: Input\nmachines:\n${entry}`;
  const inline = (text: string, fields = '') =>
    `- userData:\n  - inline: |\n${indented(text, '      ')}${fields}`;

  test('has its faulty fields and its inline parts reported at their lines, alone or in a Composition', async () => {
    const faulty = input(inline(FLAWED, '  onChange: Replac\n  setle: 1m\n'));
    const composition = `apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  pipeline:\n  - input: {kind: Other, a: b}\n  - input:\n${indented(faulty, '      ')}`;
    const { of, stderr } = await check([faulty, composition]);
    expect(places(of(0))).toEqual(['7:7: warning', '9:11: error', '10:13: error', '11:10: error']);
    expect(places(of(1))).toEqual(['13:13: warning', '15:17: error', '16:19: error', '17:16: error']);
    expect(of(1).slice(2)).toEqual([
      expect.stringContaining('machines[0].onChange must be Annotate or'),
      expect.stringContaining('machines[0].setle is an unknown field'),
    ]);
    expect(stderr).toContain('2 sources and 2 inputs in 2 files');
  });

  test("gives an inline part its entry's values, format and checks", async () => {
    const template = config('hostname: ((values.host))');
    const { of } = await check([
      input(inline(template, '    template: true\n  values: {host: {value: a}}\n')),
      input(inline(template, '    template: true\n  values: {hots: {value: a}}\n')),
      input(inline('no header\n', '  format: Opaque\n')),
      input(inline(config('pakages: []'), '  checks: Strict\n')),
      input(inline('no header\n', '    file: {path: /etc/motd}\n')),
      input(inline('echo "((machine.name | quote))"\n', '    file: {path: /a.sh}\n    template: true\n')),
    ]);
    expect([0, 1, 2, 3, 4, 5].map((index) => places(of(index)))).toEqual([
      [],
      ['7:17: error'],
      [],
      ['7:7: error'],
      [],
      ['6:13: error'],
    ]);
  });
});

describe('an ExternalSecret', () => {
  /** The value begins on line 8, in column 11. */
  const externalSecret = (value: string) =>
    `apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nspec:\n  target:\n    template:\n      data:\n        boot: |\n${indented(value, ' '.repeat(10))}`;

  test('has its template checked, with no finding for what the operator fills in', async () => {
    const filled = [
      'hostname: {{ .host }}',
      'users:',
      '- {name: a, lock_passwd: false, passwd: {{ .hash | quote }} }',
    ];
    const { of } = await check([
      externalSecret(config(...filled)),
      externalSecret(config(...filled, 'pakages: []')),
    ]);
    expect([of(0), places(of(1))]).toEqual([[], ['12:11: warning']]);
  });

  test.each(['{{- if .a }}', 'a: {{ .a | nindent 2 }}'])(
    'is skipped with a note when it has %s',
    async (line) => {
      expect(places((await check([externalSecret(config(line))])).of(0))).toEqual(['7:15: note']);
    },
  );
});

test('--strict makes a warning an error', async () => {
  const { status, of } = await check(
    [config('pakages: []'), secret(script('ls'), 'userdata', '>')],
    '--strict',
  );
  expect([status, places(of(0)), places(of(1))]).toEqual([
    1,
    ['2:1: error'],
    expect.arrayContaining(['5:13: error']),
  ]);
});

test('--format Opaque takes any bytes, and still minds the limit of a kind', async () => {
  const files = ['[settings]\n', Buffer.of(0xff, 0)];
  expect((await check(files)).lines).toHaveLength(2);
  expect(await check(files, '--format', 'Opaque')).toMatchObject({ status: 0, lines: [] });
  expect((await check(['a'.repeat(20_000)], '--format', 'Opaque', '--kind', 'LaunchTemplate')).status).toBe(
    1,
  );
});

test('network data is recognised by what it holds', async () => {
  expect(await check({ 'eth.yaml': NETPLAN }, '--strict')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('1 source'),
  });
  expect(await runCommand(['check', '-'], NETPLAN)).toMatchObject({ status: 0, stdout: '' });
});

test("--output github prints workflow commands, which a file's name cannot break", async () => {
  const { status, lines } = await check({ 'a,b:100%.yaml': FLAWED }, '--output', 'github');
  expect([status, lines]).toEqual([
    1,
    [
      '::warning file=a%2Cb%3A100%25.yaml,line=2,col=1::cloud-init does not know this top-level key; did you mean packages?',
      expect.stringMatching(/^::error file=a%2Cb%3A100%25.yaml,line=4,col=5::this runcmd/),
    ],
  ]);
});

describe('--token', () => {
  const tokenOf = async (content: string, ...flags: string[]) =>
    (await runCommand(['check', '--token', ...flags, '-'], content)).stdout;

  test('prints one token for the same text, wherever it is kept and however it is saved', async () => {
    const token = await tokenOf(GOOD);
    expect(token).toMatch(/^[0-9a-f]{16}\n$/);
    expect(await tokenOf(FLAWED)).not.toBe(token);
    const same = [
      secret(GOOD),
      manifest('Secret', `data: {a: ${base64(GOOD)}}`),
      `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`,
    ];
    for (const file of same) expect(await tokenOf(file)).toBe(token);
  });

  test('counts every byte under --format Opaque', async () => {
    expect(await tokenOf('a\r\n', '--format', 'Opaque')).not.toBe(await tokenOf('a\n', '--format', 'Opaque'));
  });

  test('names the sources when there are several', async () => {
    const token = (await tokenOf(GOOD)).trim();
    expect((await check([GOOD, secret(GOOD)], '--token')).lines).toEqual([
      `${token}  0`,
      `${token}  1: Secret boot key userdata`,
    ]);
  });

  test('fails rather than leave out a source that it cannot read', async () => {
    expect(await check([GOOD, `${secret('ENC[a]\n')}sops: {}\n`], '--token')).toMatchObject({
      status: 2,
      lines: [],
    });
  });
});

test('a missing file or an empty folder gives exit status 2', async () => {
  expect((await runCommand(['check', join(folderOf({}), 'missing')])).status).toBe(2);
  expect((await runCommand(['check', folderOf({})])).status).toBe(2);
});

describe.each([
  ['user data', FLAWED, ['2:1: warning', '4:5: error']],
  ['a manifest', secret(FLAWED), ['7:5: warning', '9:9: error']],
])('%s as people save it', (_, text, expected) => {
  test('gives the same findings', async () => {
    const files = [
      `\uFEFF${text}`,
      text.replaceAll('\n', '\r\n'),
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      text.replaceAll('\n', '  \n'),
      text.trimEnd(),
      `${text}\n\n`,
      text.normalize('NFD'),
    ];
    const { of } = await check(files);
    expect(files.map((_, index) => places(of(index)))).toEqual(files.map(() => expected));
  });

  test('or names the cause', async () => {
    const { of } = await check([Buffer.from(`\uFEFF${text}`, 'utf16le'), Buffer.from(text, 'latin1')]);
    expect(of(0)).toEqual([expect.stringMatching(/^1:1: error: .*UTF-16.*save it as UTF-8$/)]);
    expect(of(1)).toEqual([expect.stringMatching(`^${text.split('\n').length - 1}:\\d+: error: .*Latin-1`)]);
  });
});
