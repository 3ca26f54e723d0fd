// What particular providers do, and what the function must therefore do differently for them.
import { describe, expect, test } from '@jest/globals';
import { BOOT_ERROR } from '../fake-cluster/providers.js';
import { markOf } from '../fake-cluster/world.js';
import { inObject } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { Fleet, NEW, OLD } from './fleet.js';
import { instance, machineWith } from './settings.js';

const policy = (onChange: string, more: Body = {}) => ({ machines: [{ onChange, settle: '0s', ...more }] });
const created = (vm: Body, input?: Body) => new Fleet({ vm }, input).publish(OLD);
const base64 = (text: string) => Buffer.from(text).toString('base64');

test('an InstanceV2 in ERROR keeps bad content from the rest of the fleet', async () => {
  const server = machineWith('InstanceV2', {});
  const fleet = await new Fleet({ a: server, b: server }, policy('Replace')).publish(OLD);
  await fleet.publish(`#!/bin/sh\n${BOOT_ERROR}\n`);

  expect(fleet.resource('a').spec.forProvider.powerState).toBe('error');
  expect(fleet.userDataOf('b')).toBe(OLD);
});

describe('KubeVirt', () => {
  /** KubeVirt appends a disk for each volume that has none, and boots from the first. */
  function diskOrder({ spec: { template } }: Body) {
    const { disks = [], filesystems = [] } = template.spec.domain.devices;
    const all = new Set([...disks, ...template.spec.volumes].map(({ name }) => name));
    return [...all].filter((name) => !filesystems.some((it) => it.name === name));
  }
  const volumes = ['root', 'data'].map((name) => ({ name, emptyDisk: { capacity: '1Gi' } }));

  test.each([
    { disks: null },
    { disks: [{ name: 'root' }] },
    { disks: [{ name: 'root' }, { name: 'data' }] },
    { disks: [{ name: 'root' }], filesystems: [{ name: 'data' }] },
  ])('the cloud-init disk comes last with the devices %j', async (devices) => {
    const vm = machineWith('KubeVirt', instance({ domain: { devices }, volumes }));
    const fleet = await created(vm);

    expect(diskOrder(fleet.resource('vm'))).toEqual([...diskOrder(vm), 'cloudinitdisk']);
    expect(fleet.userDataOf('vm')).toBe(OLD);
  });

  test('the old Secret stays after an Update until the instance has restarted', async () => {
    const fleet = await created(machineWith('KubeVirt', {}), policy('Update'));
    await fleet.publish(NEW);
    expect(fleet.secrets).toHaveLength(2);

    fleet.world.providers.restart(fleet.resource('vm'));
    await fleet.world.settle();
    expect([fleet.secrets.length, fleet.userDataOf('vm')]).toEqual([1, NEW]);
  });

  test.each([
    ['cloudInitNoCloud', 'version: 2\nethernets: {eth0: {dhcp4: true}}\n', false],
    ['cloudInitConfigDrive', 'version: 2\nethernets: {eth0: {dhcp4: true}}\n', true],
    ['cloudInitConfigDrive', '{"links": [], "networks": [], "services": []}\n', false],
  ])('network data on %s that is %j is refused by strict checks: %s', async (type, networkData, refused) => {
    const vm = machineWith(
      'KubeVirt',
      instance({ volumes: [...volumes, { name: 'init', [type]: { networkData } }] }),
    );
    const fleet = await created(vm, { machines: [{ checks: 'Strict' }] });
    expect(fleet.reasons[0]).toBe(refused ? 'InvalidContent' : 'Available');
  });
});

describe('Metal3', () => {
  const host = machineWith('Metal3', {
    bmc: { address: 'redfish://bmc.example.org', credentialsName: 'bmc' },
  });
  const credentials = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'bmc' } };

  test('Replace is blocked while the BMC Secret would be lost', async () => {
    const fleet = await (await created(host, policy('Replace'))).publish(NEW);
    expect([fleet.reasons[1], fleet.userDataOf('vm')]).toEqual(['Blocked', OLD]);
    expect(fleet.messages).toContain('BMC Secret bmc');
  });

  test('Replace goes ahead when the XR composes the BMC Secret', async () => {
    const fleet = await new Fleet({ vm: host, credentials }, policy('Replace')).publish(OLD);
    await fleet.publish(NEW);
    expect([fleet.reasons[1], fleet.userDataOf('vm')]).toEqual(['UpToDate', NEW]);
  });

  test('no message says to delete the host', async () => {
    const fleet = await (await created(host)).publish(NEW);
    expect(fleet.reasons[1]).toBe('ReinstallRequired');
    expect(fleet.messages).not.toMatch(/delete it|comes back/i);
  });

  test('Reinstall provisions the same host again', async () => {
    const fleet = await created(host, policy('Reinstall'));
    const { uid } = fleet.resource('vm').metadata;
    await fleet.publish(NEW);
    expect(fleet.world.providers.servers.get(uid)).toMatchObject({ runs: NEW, boots: 2 });
    expect(fleet.reasons[1]).toBe('UpToDate');
  });
});

test.each([
  ['a live ISO', machineWith('Metal3', { image: { format: 'live-iso' } }), {}],
  ['osManagedDiskId', machineWith('Azure', { forProvider: { osManagedDiskId: 'os' } }), {}],
  [
    'osManagedDiskId in initProvider',
    machineWith('Windows', { initProvider: { osManagedDiskId: 'os' } }),
    {},
  ],
  ["a string in Scaleway's map", machineWith('Scaleway', { forProvider: { userData: OLD } }), {}],
  ['a Metal3 Reinstall in an Object', inObject(machineWith('Metal3', {})), policy('Reinstall')],
])('%s is Unsupported', async (_, vm, input) => {
  const fleet = await created(vm, input);
  expect([fleet.reasons[0], fleet.composed]).toEqual(['Unsupported', []]);
});

test.each([
  ['AWS Instance', 'userData'],
  ['Scaleway', 'cloudInit'],
])("%s: initProvider.%s does not override the function's content", async (title, field) => {
  const fleet = await created(machineWith(title, { initProvider: { [field]: '#!/bin/sh\necho other\n' } }));
  expect(fleet.userDataOf('vm')).toBe(OLD);
});

test("Scaleway's cloudInit moves to the key that the provider can update, beside the other keys", async () => {
  const fleet = await created(
    machineWith('Scaleway', { forProvider: { cloudInit: NEW, userData: { role: 'web' } } }),
  );
  const { cloudInit, userData } = fleet.resource('vm').spec.forProvider;
  expect({ cloudInit, userData }).toEqual({ userData: { role: 'web', 'cloud-init': NEW } });
});

describe("Azure's userData", () => {
  const userData = base64('{"role":"web"}');

  test.each([
    ['Azure LinuxVirtualMachine', { customDataSecretRef: { name: 'boot', key: 'userdata' } }],
    ['Windows', {}],
    ['ScaleSet', {}],
  ])('passes through on %s with %j', async (title, fields) => {
    const fleet = await created(machineWith(title, { forProvider: { userData, ...fields } }));
    expect([fleet.userDataOf('vm'), fleet.resource('vm').spec.forProvider.userData]).toEqual([OLD, userData]);
  });

  test('is the declaration of a Linux machine that has no custom data', async () => {
    const fleet = await created(machineWith('Azure', { forProvider: { userData: base64(NEW) } }));
    expect([fleet.userDataOf('vm'), fleet.resource('vm').spec.forProvider.userData]).toEqual([
      NEW,
      undefined,
    ]);
  });
});

describe('a field that the provider needs as base64', () => {
  test.each([
    ['LaunchTemplate', { userData: NEW }],
    ['LaunchTemplate', { userData: base64(NEW).replace(/.{16}/g, '$& \n') }],
    ['AWS Instance', { userDataBase64: NEW }],
    ['OCI', { metadata: { user_data: NEW } }],
  ])('of %s may hold %j', async (title, forProvider) => {
    expect((await created(machineWith(title, { forProvider }))).userDataOf('vm')).toBe(NEW);
  });

  test('may not hold base64 that was cut short', async () => {
    const template = machineWith('LaunchTemplate', { forProvider: { userData: base64(NEW).slice(0, -3) } });
    const fleet = await created(template, { machines: [{ format: 'Opaque' }] });
    expect(fleet.reasons[0]).toBe('InvalidContent');
    expect(fleet.messages).not.toContain('encoding:');
  });
});

describe('ORC', () => {
  test('an imported Server is left alone', async () => {
    const bastion = machineWith('ORC', {
      resource: null,
      managementPolicy: 'unmanaged',
      import: { id: '1' },
    });
    const fleet = new Fleet({ bastion, vm: machineWith('ORC', {}) });
    // The stand-in provider plays only servers that it can create.
    fleet.world.controllers.length = 0;
    await fleet.publish(OLD);

    expect(fleet.resource('bastion').spec).toEqual(bastion.spec);
    expect([markOf(fleet.resource('bastion'), 'hash'), fleet.reasons[0]]).toEqual([undefined, 'Available']);
  });

  test('CreateFirst gives each successor the ports that are free, and it keeps them', async () => {
    const annotations = { 'userdata.fn.crossplane.io/spare-ports': 'spare' };
    const server = { ...machineWith('ORC', {}), metadata: { annotations } };
    const fleet = await created(server, policy('Replace', { strategy: 'CreateFirst' }));
    const portsByUid = new Map<string, Set<string>>();
    fleet.world.api.watchers.push((_, after) => {
      if (after?.kind !== 'Server') return;
      const seen = portsByUid.get(after.metadata.uid) ?? new Set();
      portsByUid.set(after.metadata.uid, seen.add(after.spec.resource.ports[0].portRef));
    });
    await fleet.publish(NEW);
    await fleet.publish(OLD);

    expect([...portsByUid.values()].map((ports) => [...ports])).toEqual([['web'], ['spare'], ['web']]);
    expect(fleet.reasons[1]).toBe('UpToDate');
  });
});

test("a wrapped machine's old Secret stays while the other cluster refuses the new manifest", async () => {
  const fleet = await created(inObject(machineWith('VM Operator', {})), policy('Update'));
  const { controllers } = fleet.world;
  const stopped = controllers.splice(0);
  await fleet.publish(NEW);
  expect(fleet.composed).toHaveLength(3);

  controllers.push(...stopped);
  await fleet.world.settle();
  expect([fleet.composed.length, fleet.userDataOf('vm')]).toEqual([2, NEW]);
});

test.each([
  ['InstanceTemplate', 'template'],
  ['ScaleSet', 'scale set'],
])('an outdated %s is not called a machine', async (title, noun) => {
  const fleet = await (await created(machineWith(title, {}))).publish(NEW);
  expect(fleet.messages).toContain(noun);
  expect(fleet.messages).not.toMatch(/\bmachine/i);
});

test("a scale set's turn lasts until its provider has finished, though it is Ready and Synced throughout", async () => {
  const fleet = await created(machineWith('ScaleSet', {}), policy('Update'));
  const { controllers } = fleet.world;
  const stopped = controllers.splice(0);
  await fleet.publish(NEW);
  expect([fleet.userDataOf('vm'), fleet.reasons[1]]).toEqual([NEW, 'Replacing']);

  controllers.push(...stopped);
  await fleet.world.settle();
  expect(fleet.reasons[1]).toBe('UpToDate');
});
