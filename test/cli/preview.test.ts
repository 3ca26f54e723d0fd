import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { readYaml } from '../support/examples.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { KIND_ROWS } from '../support/kinds/table.js';
import type { Body } from '../support/wire.js';
import { folderMaker, runCommand } from './run.js';

const folderOf = folderMaker();

const OLD = '#cloud-config\nhostname: canary-é\n';
const NEW = '#cloud-config\nhostname: canary-new\n';

const secret = (userdata: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'boot' },
  stringData: { userdata },
});
const xr = {
  apiVersion: 'example.org/v1',
  kind: 'XServer',
  metadata: { name: 'web', namespace: 'team-a' },
  spec: { userdataSecretRef: { name: 'boot' } },
};
const machine = (title = 'InstanceV2', metadata: Body = { name: 'server' }) => ({
  ...machineOf(kindRow(title)),
  metadata,
});
const input = (entry: Body) => ({
  apiVersion: 'userdata.fn.crossplane.io/v1beta1',
  kind: 'Input',
  machines: [entry],
});

const yamlOf = (...documents: Body[]) => documents.map((it) => stringify(it)).join('---\n');
const preview = (text: string | Buffer, ...flags: string[]) => runCommand(['preview', '-', ...flags], text);
const USUAL = yamlOf(xr, secret(OLD), machine());

/** A file of the resources that these documents would compose. */
async function liveFile(text: string) {
  const { stdout } = await preview(text, '--output', 'yaml');
  return join(folderOf({ 'live.yaml': stdout }), 'live.yaml');
}

test('shows the source, field, encoding, size and hash, and no content', async () => {
  expect(await preview(USUAL)).toEqual({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(
      new RegExp(
        [
          '^server \\(OpenStack InstanceV2\\): would be created',
          'userData +Secret team-a/boot key userdata',
          'field +spec.forProvider.userData',
          'encoding +plain',
          'size +48 of 65,535 bytes as base64',
          'hash +v1:[0-9a-f]{64}\n$',
        ].join('\n +'),
      ),
    ),
  });
});

test('shows content with --show-content, and in the desired resources', async () => {
  expect((await preview(USUAL, '--show-content')).stdout).toContain('hostname: canary-é');
  expect(readYaml((await preview(USUAL, '--output', 'yaml')).stdout)).toMatchObject([
    { spec: { forProvider: { userData: OLD } } },
  ]);
});

test('names a machine by its composition resource name first', async () => {
  const annotations = { 'crossplane.io/composition-resource-name': 'worker' };
  expect(
    (await preview(yamlOf(xr, secret(OLD), machine('ORC', { name: 'server', annotations })))).stdout,
  ).toMatch(/^worker /);
});

test('needs no XR', async () => {
  const server = machine('ORC');
  server.spec.resource.userData = { secretRef: 'boot' };
  expect(await preview(yamlOf(secret(OLD), server))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('a composed Secret with the key value'),
  });
});

test.each([
  ['a missing source', yamlOf(xr, machine()), 'SourceNotFound: Secret team-a/boot was not found'],
  ['bad content', yamlOf(xr, secret('hostname: canary\n'), machine()), 'InvalidContent'],
  [
    'a faulty input',
    yamlOf(xr, secret(OLD), machine(), input({ onchange: 'Update' })),
    'machines[0].onchange',
  ],
])('exits 1 on %s, in either output', async (_, text, message) => {
  for (const output of ['text', 'yaml']) {
    const { status, stdout, stderr } = await preview(text, '--output', output);
    expect([status, /canary/.test(stdout + stderr)]).toEqual([1, false]);
    expect(stdout + stderr).toContain(message.split(': ').at(-1));
  }
});

describe('--observed', () => {
  async function change(title: string, entry: Body, userdata: string | undefined) {
    const live = await liveFile(yamlOf(xr, secret(OLD), machine(title)));
    const documents = [xr, machine(title), input(entry), ...(userdata ? [secret(userdata)] : [])];
    return preview(yamlOf(...documents), '--observed', live);
  }

  test.each([
    ['ORC', { onChange: 'Replace' }, OLD, /would keep its content[^]*UpToDate/],
    ['ORC', { onChange: 'Replace' }, undefined, /would keep its content[^]*SourceNotFound/],
    ['ORC', {}, NEW, /would be marked for reinstall, and keep its content[^]*ReinstallRequired/],
    ['GCP', { onChange: 'Update' }, NEW, /would be given the new content/],
    ['ORC', { onChange: 'Replace' }, NEW, /would be replaced in its turn/],
    [
      'ORC',
      { onChange: 'Replace', settle: '0s' },
      NEW,
      /steps +Preparing, Deleting, AwaitingDeletion, Creating, Starting\n/,
    ],
    [
      'ORC',
      { onChange: 'Replace', hooks: { drain: { manifest: { apiVersion: 'v1', kind: 'ConfigMap' } } } },
      NEW,
      /steps +Preparing, Draining, Deleting, .*, Settling\n/,
    ],
    ['jet', { onChange: 'Reinstall' }, NEW, /would be reinstalled in its turn/],
    ['AWS Instance', { onChange: 'Update' }, NEW, /would be restarted in its turn/],
    [
      'ORC',
      { onChange: 'Replace', approval: 'Manual' },
      NEW,
      /AwaitingApproval[^]*To approve: kubectl annotate/,
    ],
  ])('shows the plan for %s under %j', async (title, entry, userdata, plan) => {
    expect(await change(title, entry, userdata)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(plan),
    });
  });
});

test("takes the files' sources over those in --observed", async () => {
  const live = folderOf({ 'old.yaml': yamlOf(secret(OLD)) });
  const { stdout } = await preview(yamlOf(xr, secret(NEW), machine()), '--observed', live, '--show-content');
  expect(stdout).toContain('canary-new');
});

test("lets other kinds share a machine's name", async () => {
  const named = (kind: string) => ({ ...machine(), apiVersion: 'example.org/v1', kind });
  const text = yamlOf(xr, secret(OLD), named('Port'), machine(), named('Volume'));
  expect((await preview(text)).stdout).toMatch(/^server \(OpenStack InstanceV2\): would be created/);
  expect(readYaml((await preview(text, '-o', 'yaml')).stdout).map(({ kind }) => kind)).toEqual([
    'Port',
    'InstanceV2',
    'Volume',
  ]);
});

test('shows what the function says of a resource that it leaves alone', async () => {
  const box = {
    apiVersion: 'example.org/v1',
    kind: 'Box',
    metadata: { name: 'box' },
    spec: { forProvider: { userdataSecretRef: { name: 'boot' } } },
  };
  expect((await preview(`${USUAL}---\n${yamlOf(box)}`)).stdout).toMatch(/^UnknownKind: .*box/m);
  expect(await preview(yamlOf(secret(OLD), box))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('userdataSecretRef'),
  });
});

test('-o json has the facts of the text, and content only when asked', async () => {
  const { stdout } = await preview(USUAL, '-o', 'json');
  expect(stdout).not.toContain('canary');
  expect(JSON.parse(stdout)).toMatchObject([
    {
      xr: { kind: 'XServer', namespace: 'team-a', name: 'web' },
      machines: [
        {
          name: 'server',
          action: 'Create',
          hash: expect.stringMatching(/^v1:/),
          channels: [
            { channel: 'userData', field: 'spec.forProvider.userData', size: 48, limit: { bytes: 65_535 } },
          ],
        },
      ],
    },
  ]);
  expect(
    JSON.parse((await preview(USUAL, '-o', 'json', '--show-content')).stdout)[0].machines[0].channels[0]
      .content,
  ).toBe(OLD);
});

describe('several XRs', () => {
  const inNamespace = (object: Body, namespace: string) => ({
    ...object,
    metadata: { ...object.metadata, namespace },
  });
  const fleet = (second: string) =>
    yamlOf(
      xr,
      inNamespace(xr, 'team-b'),
      inNamespace(secret(OLD), 'team-a'),
      inNamespace(secret(second), 'team-b'),
      machine('ORC'),
    );

  test('each get their own sources and live machines, though they share their names', async () => {
    const live = await liveFile(fleet(OLD));
    const { status, stdout } = await preview(fleet(NEW), '--observed', live);
    expect([status, stdout.match(/^\S.*/gm)]).toEqual([
      0,
      [
        '== XServer team-a/web',
        expect.stringMatching(/^server .*: would keep its content$/),
        '== XServer team-b/web',
        expect.stringMatching(/^server .*: would be marked for reinstall/),
      ],
    ]);
  });

  test('may be observed while one is previewed', async () => {
    const one = yamlOf(xr, secret(OLD), machine('ORC'));
    expect((await preview(one, '--observed', await liveFile(fleet(NEW)))).stdout).toContain('UpToDate');
  });

  test('give exit status 1 if any machine would not be created', async () => {
    expect((await preview(fleet('no header'))).status).toBe(1);
  });

  test('refuse a live machine that does not say whose it is', async () => {
    expect(await preview(fleet(OLD), '--observed', await liveFile(USUAL))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no ownerReferences'),
    });
  });
});

describe('--diff', () => {
  async function diff(title: string, before: Body[], after: Body[]) {
    const files = (parts: Body[]) =>
      yamlOf(
        { ...xr, spec: {} },
        machine(title),
        input({
          userData: parts.map((inline) =>
            typeof inline === 'string' ? { name: inline.match(/#name (.*)/)?.[1], inline } : inline,
          ),
        }),
      );
    const { stdout } = await preview(
      files(after),
      '--observed',
      await liveFile(files(before)),
      '--diff',
      '-o',
      'json',
    );
    return JSON.parse(stdout)[0].machines[0].diff.map((patch) => patch.match(/^[-+].*/gm));
  }
  const script = (name: string, line = 'true') => `#!/bin/sh\n#name ${name}\n${line}\n`;

  test.each(KIND_ROWS.map(({ title }) => title))(
    'reads what %s has, however it is encoded',
    async (title) => {
      expect(await diff(title, [OLD], [OLD])).toEqual([]);
      expect((await diff(title, [OLD], [NEW]))[0].slice(2)).toEqual([
        '-hostname: canary-é',
        '+hostname: canary-new',
      ]);
    },
  );

  test('sees through gzip', async () => {
    const long = (line: string) => script('a', `${'echo padding\n'.repeat(2000)}${line}`);
    expect((await diff('AWS Instance', [long('old')], [long('new')]))[0].slice(2)).toEqual(['-old', '+new']);
  });

  test('goes part by part, and a part that is added or removed shifts no other', async () => {
    const [a, b, c] = [script('a'), script('b'), script('c')];
    expect(await diff('ORC', [a, b, c], [script('z'), a, script('b', 'false')])).toEqual([
      ['--- /dev/null', '+++ new userData part 1 (z)', '+#!/bin/sh', '+#name z', '+true'],
      ['--- installed userData part 2', '+++ new userData part 3 (b)', '-true', '+false'],
      ['--- installed userData part 3', '+++ /dev/null', '-#!/bin/sh', '-#name c', '-true'],
    ]);
  });

  test.each([
    ['cloud-init', OLD],
    ['Ignition', '{"ignition": {"version": "3.4.0"}}\n'],
  ])('shows the lines of a file that %s writes', async (_, config) => {
    const file = (line: string) => ({ file: { path: '/etc/motd' }, inline: `Welcome\n${line}\n` });
    expect(await diff('ORC', [config, file('old')], [config, file('new')])).toEqual([
      ['--- installed userData part 2 (/etc/motd)', '+++ new userData part 2 (/etc/motd)', '-old', '+new'],
    ]);
  });

  test('prints a unified diff in the text, with control characters spelt out', async () => {
    const { stdout } = await preview(
      yamlOf(xr, secret('#!/bin/sh\necho \x1b[2J\n'), machine()),
      '--observed',
      await liveFile(USUAL),
      '--diff',
    );
    expect(stdout).toContain(
      '\n@@ -1,2 +1,2 @@\n-#cloud-config\n-hostname: canary-é\n+#!/bin/sh\n+echo \\x1b[2J\n',
    );
  });

  test("says so when the live machine's Secret was not given", async () => {
    const text = yamlOf(xr, secret(OLD), machine('ORC'));
    const resources = readYaml((await preview(text, '-o', 'yaml')).stdout);
    const live = folderOf({ 'live.yaml': yamlOf(...resources.filter(({ kind }) => kind !== 'Secret')) });
    expect((await preview(text, '--observed', live, '--diff')).stdout).toMatch(
      /diff +its spec names an object that --observed does not hold/,
    );
  });

  test('needs --observed', async () => {
    expect((await preview(USUAL, '--diff')).status).toBe(2);
  });
});

describe('a preview of nothing fails with the cause', () => {
  const composition = (...pipeline: Body[]) => ({
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: 'web' },
    spec: { compositeTypeRef: { kind: 'XServer' }, pipeline },
  });
  const own = { step: 'userdata', functionRef: { name: 'function-userdata' } };
  const kcl = { step: 'machines', functionRef: { name: 'function-kcl' } };
  const bases = (base: Body, patches = []) => ({
    input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', resources: [{ name: 'server', base, patches }] },
  });
  const bare = { ...xr, spec: {} };

  test.each([
    ['no machine', [xr, secret(OLD)], 'the files hold no machine'],
    ['an unknown kind', [xr, { ...machine(), kind: 'Box' }], 'no machine of a known kind among Box.compute'],
    ['no declaration', [bare, machine()], 'no user data reaches server'],
    [
      'an imported machine',
      [xr, { ...machine('ORC'), spec: { managementPolicy: 'unmanaged', import: { id: 'a' } } }],
      'server is only imported',
    ],
    [
      'no XR',
      [composition(bases(machine()), own)],
      'give the XR too (the Composition is for the kind XServer)',
    ],
    ['a step that it cannot run', [xr, composition(kcl, own)], 'cannot run the step machines (function-kcl)'],
    ['a step that comes too early', [xr, composition(own, bases(machine()))], 'Put its step after'],
    ['no pipeline', [xr, composition()], 'mode: Pipeline'],
    ['patches', [bare, composition(bases(machine(), [{}]), own)], 'does not apply them'],
  ])('%s', async (_, documents, cause) => {
    expect(await preview(yamlOf(...documents))).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  test('and the render command for these very files', async () => {
    const folder = folderOf({
      'my xr.yaml': yamlOf(xr),
      'c.yaml': yamlOf(composition(kcl, own)),
      's.yaml': yamlOf(secret(OLD)),
    });
    expect((await runCommand(['preview', folder])).stderr).toContain(
      `\n  crossplane render '${folder}/my xr.yaml' ${folder}/c.yaml functions.yaml -e ${folder}/s.yaml | function-userdata preview - `,
    );
  });

  test('and a preview of some machines says that a step was not run', async () => {
    expect(await preview(yamlOf(xr, secret(OLD), composition(kcl, bases(machine()), own)))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(
        'Machines may be missing, because preview cannot run the step machines',
      ),
    });
  });
});

describe('files as people save them', () => {
  const documents = [xr, secret(OLD), machine()];

  test.each([
    ['with a BOM and CRLF', `\uFEFF${USUAL.replaceAll('\n', '\r\n')}`],
    ['with empty documents and comments', `# Servers\n---\n---\n${USUAL}---\n# The end\n`],
    ['as a List in JSON', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: documents }, null, '\t')],
    [
      'with data for stringData',
      yamlOf(
        xr,
        { ...secret(''), stringData: null, data: { userdata: Buffer.from(OLD).toString('base64') } },
        machine(),
      ),
    ],
  ])('give the same result %s', async (_, text) => {
    expect(await preview(text)).toEqual(await preview(USUAL));
  });

  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${USUAL}`, 'utf16le'), 'is not UTF-8'],
    ['Latin-1', Buffer.from(USUAL, 'latin1'), 'is not UTF-8'],
    ['broken YAML', `${USUAL}canary: [\n`, /<stdin>:\d+:1: not valid YAML/],
    [
      'files joined by cat, each with a BOM',
      documents.map((it) => `\uFEFF---\n${stringify(it)}`).join(''),
      /:10:1: .*byte order mark/,
    ],
    ['files joined without ---', documents.map((it) => stringify(it)).join(''), /:9:1: .*put "---" between/],
    ['CR line ends', USUAL.replaceAll('\n', '\r'), /:1:27: .*carriage return/],
    ['a Markdown fence', `\`\`\`yaml\n${USUAL}\`\`\`\n`, /:1:1: .*Markdown/],
    ['a non-breaking space', USUAL.replace('kind: ', 'kind:\xa0'), /:2:6: .*non-breaking/],
    ['3 MB of numbers', `${USUAL}a: [${'1,'.repeat(1_500_000)}]`, '500,000 tokens'],
    ['100,000 levels', `${USUAL}a: ${'['.repeat(100_000)}${']'.repeat(100_000)}`, /<stdin>:\d+:\d+: /],
    ['a user data file', OLD, 'use check'],
    ['two machines of one name', yamlOf(xr, machine(), machine('ORC')), 'two resources are named server'],
    ['one XR twice', yamlOf(xr, xr, machine()), 'XServer team-a/web is given twice'],
    [
      'two kinds of XR',
      yamlOf(xr, { ...xr, kind: 'XDisk' }, machine()),
      'more than one document could be the XR',
    ],
    ['one Secret twice', yamlOf(xr, secret(OLD), secret(NEW), machine()), 'is given twice'],
  ])('get a message that names the cause: %s', async (_, text, message) => {
    const { status, stdout, stderr } = await preview(text);
    expect([status, stdout, /canary/.test(stderr)]).toEqual([2, '', false]);
    expect(stderr).toMatch(message);
  });
});
