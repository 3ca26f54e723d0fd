import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { readYaml } from '../support/examples.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { functionUserdata } from './run.js';

const folder = mkdtempSync(join(tmpdir(), 'function-userdata-preview-'));
afterAll(() => rmSync(folder, { recursive: true }));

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
const preview = (text: string | Buffer, ...flags: string[]) =>
  functionUserdata(['preview', '-', ...flags], text);
const USUAL = yamlOf(xr, secret(OLD), machine());

test('shows the source, field, encoding, size and hash, and no content', () => {
  expect(preview(USUAL)).toEqual({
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

test('shows content with --show-content, and in the desired resources', () => {
  expect(preview(USUAL, '--show-content').stdout).toContain('hostname: canary-é');
  expect(readYaml(preview(USUAL, '--output', 'yaml').stdout)).toMatchObject([
    { spec: { forProvider: { userData: OLD } } },
  ]);
});

test('names a machine by its composition resource name first', () => {
  const annotations = { 'crossplane.io/composition-resource-name': 'worker' };
  expect(preview(yamlOf(xr, secret(OLD), machine('ORC', { name: 'server', annotations }))).stdout).toMatch(
    /^worker /,
  );
});

test('needs no XR', () => {
  const server = machine('ORC');
  server.spec.resource.userData = { secretRef: 'boot' };
  expect(preview(yamlOf(secret(OLD), server))).toMatchObject({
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
])('exits 1 on %s, in either output', (_, text, message) => {
  for (const output of ['text', 'yaml']) {
    const { status, stdout, stderr } = preview(text, '--output', output);
    expect([status, /canary/.test(stdout + stderr)]).toEqual([1, false]);
    expect(stdout + stderr).toContain(message.split(': ').at(-1));
  }
});

describe('--observed', () => {
  function change(title: string, entry: Body, userdata: string | undefined) {
    const live = join(folder, 'live.yaml');
    writeFileSync(live, preview(yamlOf(xr, secret(OLD), machine(title)), '--output', 'yaml').stdout);
    const documents = [xr, machine(title), input(entry), ...(userdata ? [secret(userdata)] : [])];
    return preview(yamlOf(...documents), '--observed', live);
  }

  test.each([
    ['ORC', { onChange: 'Replace' }, OLD, /would keep its content[^]*UpToDate/],
    ['ORC', { onChange: 'Replace' }, undefined, /would keep its content[^]*SourceNotFound/],
    ['ORC', {}, NEW, /would be marked for reinstall, and keep its content[^]*ReinstallRequired/],
    ['GCP', {}, NEW, /would be given the new content/],
    ['ORC', { onChange: 'Replace' }, NEW, /would be replaced in its turn/],
    ['jet', { onChange: 'Reinstall' }, NEW, /would be reinstalled in its turn/],
    ['AWS Instance', { onChange: 'Update' }, NEW, /would be restarted in its turn/],
    [
      'ORC',
      { onChange: 'Replace', approval: 'Manual' },
      NEW,
      /AwaitingApproval[^]*To approve: kubectl annotate/,
    ],
  ])('shows the plan for %s under %j', (title, entry, userdata, plan) => {
    expect(change(title, entry, userdata)).toMatchObject({ status: 0, stdout: expect.stringMatching(plan) });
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
  ])('give the same result %s', (_, text) => {
    expect(preview(text)).toEqual(preview(USUAL));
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
    ['no machine', yamlOf(secret(OLD)), 'no machine of a known kind'],
    ['two machines of one name', yamlOf(xr, machine(), machine('ORC')), 'two resources are named server'],
    ['two XRs', yamlOf(xr, xr, machine()), 'more than one document could be the XR'],
    ['one Secret twice', yamlOf(xr, secret(OLD), secret(NEW), machine()), 'is given twice'],
  ])('get a message that names the cause: %s', (_, text, message) => {
    const { status, stdout, stderr } = preview(text);
    expect([status, stdout, /canary/.test(stderr)]).toEqual([2, '', false]);
    expect(stderr).toMatch(message);
  });
});
