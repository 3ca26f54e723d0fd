import { describe, expect, test } from '@jest/globals';
import { Fleet, OLD } from '../kinds/fleet.js';
import { machineWith } from '../kinds/settings.js';
import { inObject } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

const SCRIPT = '#!/bin/sh\ntrue\n';
const gcp = machineWith('GCP Instance', {});
const saying = (text: string | undefined) => (text ? [expect.stringContaining(text)] : []);

async function noticesFor(resources: Record<string, Body>, input: Body = {}, content = OLD) {
  return (await new Fleet(resources, input).publish(content)).notices;
}

describe('a resource of an unknown kind', () => {
  const reference = { userdataConfigMapRef: { name: 'boot' } };
  const upcloud = { apiVersion: 'server.upcloud.example/v1alpha1', kind: 'Instance' };
  const entry = '{group: server.upcloud.example, kind: Instance, fieldPath: spec.forProvider.userData}';

  test.each([
    ['with a reference field', { ...upcloud, spec: { forProvider: reference } }, entry],
    ['with none', { ...upcloud, spec: { forProvider: { userData: SCRIPT } } }, undefined],
    [
      'that is an XR of the same group',
      { apiVersion: 'example.org/v1', kind: 'XDisk', spec: reference },
      undefined,
    ],
    [
      'that is an XR of another group',
      { apiVersion: 'other.example/v1', kind: 'XDisk', spec: { ...reference, crossplane: {} } },
      undefined,
    ],
  ])('%s', async (_, other, text) => {
    const fleet = await new Fleet({ gcp, other }).publish(OLD);
    expect(fleet.notices).toEqual(saying(text));
    expect(fleet.resource('other').spec).toEqual(other.spec);
  });

  test('gets one warning for a whole fleet', async () => {
    const other = { ...upcloud, spec: { forProvider: reference } };
    const resources = Object.fromEntries([...'abcde'].map((name) => [name, other]));
    expect(await noticesFor(resources)).toEqual(saying('a, b, c and 2 more: '));
  });
});

describe('an entry in kinds', () => {
  const entryFor = (group: string) => ({
    group,
    kind: 'Instance',
    fieldPath: 'spec.forProvider.metadata.startup-script',
  });
  const [cluster, namespaced] = ['compute.gcp.upbound.io', 'compute.gcp.m.upbound.io'];

  test.each([
    [[cluster], `composes it in ${namespaced}`],
    [[namespaced], undefined],
    [[cluster, namespaced], undefined],
    [['example.org'], undefined],
  ])('for %j, when the XR composes the .m. group', async (groups, text) => {
    expect(await noticesFor({ gcp }, { kinds: groups.map(entryFor) }, SCRIPT)).toEqual(saying(text));
  });

  test('for the wrong scope is named when that leaves the XR with no machine', async () => {
    const box = { apiVersion: 'box.m.example.org/v1', kind: 'Box', spec: {} };
    const kinds = [{ group: 'box.example.org', kind: 'Box', fieldPath: 'spec.init' }];
    const fleet = await new Fleet({ box }, { kinds }).publish(OLD);
    expect([fleet.reasons[0], fleet.notices]).toEqual(['Unused', saying('composes it in box.m.example.org')]);
  });

  test.each([
    [OLD, "Google's guest agent"],
    [SCRIPT, undefined],
  ])('that sends %j to startup-script', async (content, text) => {
    const debian = machineWith('GCP Instance', {
      forProvider: { bootDisk: { initializeParams: { image: 'debian-cloud/debian-12' } } },
    });
    const input = { kinds: [entryFor(namespaced)] };
    expect(await noticesFor({ debian }, input, content)).toEqual(saying(text));
  });
});

test.each([
  ['LaunchTemplate', {}, 'keep the old content'],
  ['LaunchTemplate', { updateDefaultVersion: true }, undefined],
  ['LaunchTemplate', { updateDefaultVersion: false }, undefined],
  ['LaunchTemplate', { defaultVersion: 3 }, undefined],
  ['GCP Instance', {}, undefined],
  ['GCP Instance', { bootDisk: { initializeParams: { image: 'debian-cloud/debian-12' } } }, 'no cloud-init'],
  [
    'InstanceTemplate',
    { disk: [{ sourceImage: 'projects/windows-cloud/global/images/family/windows-2022' }] },
    'windows-startup-script-ps1',
  ],
  ...[
    'debian-12',
    'family/debian-12-arm64',
    'debian-12-bookworm-v20260101',
    'rhel-cloud/rhel-9',
    'rhel-9-v20260101',
    'projects/rocky-linux-cloud/global/images/family/rocky-linux-9',
    'windows-2022-core',
  ].map((sourceImage) => ['InstanceTemplate', { disk: [{ sourceImage }] }, 'no cloud-init']),
  ['InstanceTemplate', { disk: [{ sourceImage: 'debian-12-with-cloud-init' }] }, undefined],
  ['InstanceTemplate', { disk: [{ sourceImage: 'my-project/debian-12' }] }, undefined],
  ['InstanceTemplate', { disk: [{ sourceImage: 'my-debian-cloud/base' }] }, undefined],
])('%s with %j is warned of: %s', async (title, forProvider, text) => {
  const machine = machineWith(title, { forProvider });
  expect(await noticesFor({ machine })).toEqual(saying(text));
  expect(await noticesFor({ machine: inObject(machine) })).toEqual(saying(text));
});

test('a Windows script for GCP is delivered, with a warning that names the key that Windows reads', async () => {
  const fleet = await new Fleet({ gcp }).publish('#ps1\nInstall-WindowsFeature Web-Server\n');
  expect(fleet.reasons[0]).toBe('Available');
  expect(fleet.world.events.map(({ message }) => message).join()).toContain('windows-startup-script-ps1');
});

test.each([
  ['Windows', {}, 'InvalidContent'],
  [
    'Windows',
    { extension: { apiVersion: 'compute.azure.m.upbound.io/v1beta1', kind: 'VirtualMachineExtension' } },
    'Available',
  ],
  ['Azure LinuxVirtualMachine', {}, 'InvalidContent'],
])('under Strict, a Windows script for an Azure %s beside %j is %s', async (title, others, reason) => {
  const fleet = new Fleet({ vm: machineWith(title, {}), ...others }, { machines: [{ checks: 'Strict' }] });
  expect((await fleet.publish('#ps1\nInstall-WindowsFeature Web-Server\n')).reasons[0]).toBe(reason);
});
