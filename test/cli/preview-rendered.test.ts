// Compositions whose earlier steps preview cannot run. test/real/preview-render.test.ts gives it the real output.
import { expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import { readYaml } from '../support/examples.js';
import { inObject, kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { runCommand } from './run.js';

const CONTENT = '#cloud-config\nhostname: web\n';
const metadata = { name: 'web', namespace: 'team-a' };
const bareXr = { apiVersion: 'example.org/v1', kind: 'XServer', metadata };
const xr = { ...bareXr, spec: { userdataSecretRef: { name: 'boot' } } };
const secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'boot' },
  stringData: { userdata: CONTENT },
};
const composed = (resource: Body) => ({
  ...resource,
  metadata: { namespace: 'team-a', annotations: { 'crossplane.io/composition-resource-name': 'server' } },
});

function compositionWith(entry: Body = {}) {
  const input = { apiVersion: 'userdata.fn.crossplane.io/v1beta1', kind: 'Input', machines: [entry] };
  const pipeline = [
    { step: 'render', functionRef: { name: 'function-kcl' } },
    { step: 'userdata', functionRef: { name: 'function-userdata' }, input },
  ];
  const spec = { compositeTypeRef: { kind: 'XServer' }, pipeline };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: 'web' },
    spec,
  };
}

const preview = (documents: Body[], ...flags: string[]) =>
  runCommand(['preview', '-', ...flags], documents.map((it) => stringify(it)).join('---\n'));

async function rendered(documents: Body[]) {
  const printedXr = { ...bareXr, status: { conditions: [{ type: 'Ready', status: 'False' }] } };
  const result = { apiVersion: 'render.crossplane.io/v1beta1', kind: 'Result', message: 'composed' };
  return [printedXr, ...readYaml((await preview(documents, '-o', 'yaml')).stdout), result];
}

test.each([
  ...['InstanceV2', 'ORC', 'KubeVirt', 'vspherevm'].map((title) => [title, machineOf(kindRow(title))]),
  ['an Object', inObject(machineOf(kindRow('KubeVirt')))],
])('%s that has been rendered is shown as it is before the step', async (_, machine) => {
  const files = [
    xr,
    secret,
    compositionWith({ userData: [{ inline: '#!/bin/sh\ntrue\n' }, { declared: {} }] }),
  ];
  const expected = await preview([...files, composed(machine)]);

  expect(expected.stdout).toContain('Secret team-a/boot key userdata');
  expect(await preview([...(await rendered([...files, composed(machine)])), ...files])).toEqual(expected);
});

test('the XR that Crossplane 1.x prints, which has no namespace, is not a second one', async () => {
  const [printed, ...rest] = await rendered([xr, secret, composed(machineOf(kindRow('InstanceV2')))]);
  const { stdout } = await preview([{ ...printed, metadata: { name: 'web' } }, ...rest, xr, secret]);
  expect(stdout.match(/would be created/g)).toHaveLength(1);
});

test.each(['InstanceV2', 'ORC'])(
  'with no other file, %s is shown with the content that it has',
  async (title) => {
    const output = await rendered([xr, secret, composed(machineOf(kindRow(title)))]);
    expect(await preview(output, '--show-content')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/would be created[^]*hostname: web\n +hash +v1:\w+\n$/),
    });
  },
);

test('it says so when the step has taken out a declaration that the machine had', async () => {
  const machine = composed(machineOf(kindRow('InstanceV2')));
  machine.spec.forProvider.userData = '#!/bin/sh\n';
  const output = await rendered([xr, secret, machine]);
  expect((await preview([...output, xr, secret])).stdout).toContain(
    'server is not what it was rendered with',
  );
});

test.each([xr, bareXr])('a machine of an unknown kind is named, with the entry to write', async (given) => {
  const unknown = { apiVersion: 'vm.cloud.example/v1', kind: 'Server', metadata, spec: { forProvider: {} } };
  const { status, stderr } = await preview([compositionWith(), given, secret, unknown]);

  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining('kinds: [{group: vm.cloud.example, kind: Server, '),
  ]);
  expect(stderr).not.toContain('as files too');
});

test('a wrapped machine that reads its own Secret is shown as left alone, and printed unchanged', async () => {
  const server = machineOf(kindRow('ORC'));
  server.spec.resource.userData = { secretRef: 'boot' };
  const object = composed(inObject(server));

  expect(await preview([bareXr, object])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/left alone, and given no user data[^]*beside the machine/),
  });
  expect(readYaml((await preview([bareXr, object], '-o', 'yaml')).stdout)).toEqual([object]);
});

test('a Proxmox VM is shown as withheld with its snippet', async () => {
  const files = ['xr', 'composition'].map((name) => `examples/kinds/proxmox/${name}.yaml`);
  expect((await runCommand(['preview', ...files])).stdout).toContain('withheld too vm\n');
  expect((await runCommand(['preview', ...files, '-o', 'yaml'])).stdout).toBe('');
});
