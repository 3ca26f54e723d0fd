// A Proxmox snippet and the virtual machine that boots from it are treated as one machine.
import { expect, test } from '@jest/globals';
import { markOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { Fleet, NEW, OLD } from './fleet.js';
import { machineWith } from './settings.js';

const REPLACE = { machines: [{ onChange: 'Replace', settle: '0s' }] };
const file = (forProvider: Body = {}) => machineWith('Proxmox', { forProvider });
const vmWith = (forProvider: Body = {}, spec: Body = {}) => ({
  apiVersion: 'virtualenvironmentvm.proxmoxbpg.m.crossplane.io/v1alpha1',
  kind: 'EnvironmentVM',
  spec: {
    forProvider: {
      nodeName: 'pve',
      initialization: [{ userDataFileId: 'local:snippets/web.yaml' }],
      ...forProvider,
    },
    ...spec,
  },
});
const uidOf = (fleet: Fleet, name: string) => fleet.resource(name)?.metadata.uid;

async function boot(fleet: Fleet, name = 'vm') {
  fleet.world.api.patch(fleet.resource(name), {
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await fleet.world.settle();
}

async function running(resources: Record<string, Body>, input: Body = REPLACE) {
  const fleet = await new Fleet(resources, input).publish(OLD);
  for (const name of Object.keys(resources))
    if (resources[name].kind === 'EnvironmentVM') await boot(fleet, name);
  return fleet;
}

test('the VM is withheld until its snippet has been uploaded, and then outlasts the source', async () => {
  const fleet = new Fleet({ snippet: file(), vm: vmWith() });
  const { controllers } = fleet.world;
  const stopped = controllers.splice(0);
  expect((await fleet.publish('hostname: no-header\n')).composed).toEqual([]);
  expect((await fleet.publish(OLD)).composed.map(({ kind }) => kind)).toEqual(['EnvironmentFile']);

  controllers.push(...stopped);
  await fleet.world.settle();
  const uid = uidOf(fleet, 'vm');
  expect([uid, uidOf(await fleet.publish(undefined), 'vm')]).toEqual([expect.any(String), uid]);
});

test('Replace makes both again, and the turn lasts until the VM is ready', async () => {
  const fleet = await running({ snippet: file(), vm: vmWith() });
  const before = uidOf(fleet, 'vm');
  await fleet.publish(NEW);
  expect([fleet.userDataOf('snippet'), fleet.reasons[1]]).toEqual([NEW, 'Replacing']);
  expect(uidOf(fleet, 'vm')).not.toBe(before);

  await boot(fleet);
  expect([fleet.reasons[1], fleet.world.tickets()]).toEqual(['UpToDate', []]);
});

test('each node has its own local file of one name, and only the VM of that node goes with it', async () => {
  const fleet = await running({
    a: file(),
    b: file({ nodeName: 'other' }),
    'vm-a': vmWith(),
    'vm-b': vmWith({ nodeName: 'other' }),
  });
  const before = ['vm-a', 'vm-b'].map((name) => uidOf(fleet, name));
  await fleet.publish(NEW);
  expect(['vm-a', 'vm-b'].map((name) => before.includes(uidOf(fleet, name)))).toEqual([false, true]);
});

test.each([
  ['protection', { vm: vmWith({ protection: true }) }],
  ['managementPolicies lack Delete', { vm: vmWith({}, { managementPolicies: ['Observe', 'Create'] }) }],
  ['pathInDatastore', { vm: vmWith({ vmId: 100, disk: [{ pathInDatastore: 'vm-100-disk-0' }] }) }],
  ['would go down together', { vm: vmWith(), other: vmWith() }],
])(
  'a turn is blocked by "%s", and deleting the snippet by hand keeps that VM too',
  async (cause, machines) => {
    const fleet = await running({ snippet: file(), ...machines });
    const uid = uidOf(fleet, 'vm');
    await fleet.publish(NEW);
    expect([fleet.reasons[1], fleet.messages]).toEqual(['Blocked', expect.stringContaining(cause)]);

    fleet.world.api.delete(fleet.resource('snippet'));
    expect(uidOf(await fleet.publish(NEW), 'vm')).toBe(uid);
  },
);

test('under Annotate nobody is told to delete the snippet, and a VM that is older than it gets a warning', async () => {
  const fleet = await running({ snippet: file(), vm: vmWith() }, {});
  await fleet.publish(NEW);
  expect([fleet.messages, fleet.notices]).toEqual([expect.stringContaining('cannot be replaced'), []]);

  fleet.world.clock.now += 3_600_000;
  fleet.world.api.delete(fleet.resource('snippet'));
  await fleet.publish(NEW);
  expect(fleet.notices).toEqual([expect.stringContaining('vm boots from it but is older')]);
});

test("other files pass through, and a snippet's own data is its user data", async () => {
  const others = {
    vendor: file({ sourceRaw: [{ fileName: 'vendor.yaml', data: 'not: user data' }] }),
    image: file({ contentType: 'iso', sourceRaw: null, sourceFile: [{ path: 'ubuntu.img' }] }),
  };
  const snippet = file({ sourceRaw: [{ fileName: 'web.yaml', data: NEW }] });
  const fleet = await new Fleet({ ...others, snippet, vm: vmWith() }).publish(OLD);

  const managed = ['vendor', 'image', 'snippet'].filter((name) => markOf(fleet.resource(name), 'hash'));
  expect([managed, fleet.userDataOf('vendor'), fleet.userDataOf('snippet')]).toEqual([
    ['snippet'],
    'not: user data',
    NEW,
  ]);
});

test('near the end of settle, the provider is made to look at the VM again', async () => {
  const fleet = await running({ snippet: file(), vm: vmWith() }, { machines: [{ onChange: 'Replace' }] });
  const marks = () =>
    Object.keys(fleet.resource('vm').metadata.annotations).filter((it) => it.includes('userdata'));
  await fleet.publish(NEW);
  await boot(fleet);
  expect(marks()).toEqual([]);
  await fleet.world.pass(250_000);
  await fleet.world.settle();
  expect(marks()).toEqual(['userdata.fn.crossplane.io/recheck']);
});
