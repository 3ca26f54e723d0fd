import { describe, expect, test } from '@jest/globals';
import { kindFinder } from '../../src/kinds/index.js';
import { jsonValue } from '../../src/model/json-value.js';
import { inObject } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { machineWith } from './settings.js';

const findKind = kindFinder();
const GCP_ID = 'projects/example/zones/europe-west3-a/instances/web';
const AZURE_ID = '/subscriptions/1/resourceGroups/web/providers/Microsoft.Compute/virtualMachines/web';

const observed = (title: string, atProvider: Body, annotations = {}): Body => ({
  ...machineWith(title, {}),
  metadata: { name: 'web', namespace: 'team-a', annotations },
  status: { atProvider },
});

function resource(name: string, forProvider: Body): Body {
  const [kind, ...group] = name.split('.');
  const apiVersion = `${group.join('.')}/v1`;
  return { apiVersion, kind, metadata: { namespace: 'team-a' }, spec: { forProvider } };
}

function relation(machine: Body, attachment: Body) {
  const [ours, theirs] = [jsonValue(machine), jsonValue(attachment)];
  const kind = findKind(ours);
  if (!kind.isAttachment(theirs)) return 'no attachment';
  if (kind.namesOtherMachine(theirs, ours)) return 'stale';
  return kind.isAttachedTo(theirs, ours) ? 'attached' : 'unrelated';
}

const VOLUME = 'VolumeAttachV2.compute.openstack.m.crossplane.io';
const DISK = 'AttachedDisk.compute.gcp.m.upbound.io';
const DATA_DISK = 'VirtualMachineDataDiskAttachment.compute.azure.m.upbound.io';
const web = { name: 'web' };

test.each([
  ['InstanceV2', 'abc', VOLUME, { instanceId: 'abc' }, 'attached'],
  ['InstanceV2', 'abc', VOLUME, { instanceId: 'xabc' }, 'unrelated'],
  ['InstanceV2', 'abc', VOLUME, { instanceIdRef: web }, 'attached'],
  ['InstanceV2', 'abc', VOLUME, { instanceIdRef: { name: 'db' } }, 'unrelated'],
  ['InstanceV2', 'abc', VOLUME, { instanceIdRef: { ...web, namespace: 'team-b' } }, 'unrelated'],
  ['InstanceV2', 'abc', VOLUME, { instanceId: 'abc', instanceIdRef: web }, 'attached'],
  ['InstanceV2', 'abc', VOLUME, { instanceId: 'dead', instanceIdRef: web }, 'stale'],
  ['InstanceV2', undefined, VOLUME, { instanceId: 'dead', instanceIdRef: web }, 'attached'],
  [
    'InstanceV2',
    'abc',
    'VolumeV3.blockstorage.openstack.m.crossplane.io',
    { instanceId: 'abc' },
    'no attachment',
  ],
  ['AWS Instance', 'i-1', 'LBTargetGroupAttachment.elbv2.aws.upbound.io', { targetId: 'i-1' }, 'attached'],
  ['AWS Instance', 'i-1', 'EIP.ec2.aws.m.upbound.io', { instance: 'i-1' }, 'no attachment'],
  ['Hetzner', '42', 'IPAssignment.server.hetzner.m.crossplane.io', { serverId: 42 }, 'attached'],
  ['Hetzner', '42', 'Network.network.hetzner.m.crossplane.io', { serverId: 42 }, 'no attachment'],
  ['hcloud', '42', 'Attachment.volume.hcloud.crossplane.io', { serverId: 42 }, 'attached'],
  ['hcloud', '42', 'Volume.volume.hcloud.crossplane.io', { serverId: 42 }, 'no attachment'],
  ['Linode', '42', 'Device.firewall.linode.upbound.io', { entityId: 42 }, 'attached'],
  ['Linode', '42', 'Disk.instance.linode.upbound.io', { linodeId: 42 }, 'no attachment'],
  ['GCP Instance', GCP_ID, DISK, { instance: 'web' }, 'attached'],
  ['GCP Instance', GCP_ID, DISK, { instance: 'web', zone: 'europe-west3-b' }, 'unrelated'],
  ['GCP Instance', GCP_ID, DISK, { instance: `https://example.org/compute/v1/${GCP_ID}` }, 'attached'],
  ['Azure', AZURE_ID, DATA_DISK, { virtualMachineId: AZURE_ID.toLowerCase() }, 'attached'],
  ['Scaleway', 'fr-par-1/abc', 'PrivateNIC.instance.scaleway.m.upbound.io', { serverId: 'abc' }, 'attached'],
])('%s with the ID %s, and %s with %j: %s', (title, id, kind, forProvider, expected) => {
  expect(relation(observed(title, { id }), resource(kind, forProvider))).toBe(expected);
});

test('an attachment that has the new ID before the status does is not stale', () => {
  const machine = observed('InstanceV2', { id: 'dead' }, { 'crossplane.io/external-name': 'new' });
  expect(relation(machine, resource(VOLUME, { instanceId: 'new', instanceIdRef: web }))).toBe('attached');
});

describe('in an Object', () => {
  const applied = (manifest: Body) => ({
    ...inObject(machineWith('InstanceV2', {})),
    spec: { forProvider: { manifest } },
    status: { atProvider: { manifest } },
  });
  const machine = applied(observed('InstanceV2', { id: 'abc', accessIpV4: '192.0.2.1' }));
  const attachment = resource(VOLUME, { instanceId: 'abc' });

  test('only an attachment that is in an Object too counts', () => {
    expect(relation(machine, applied(attachment))).toBe('attached');
    expect(relation(machine, attachment)).toBe('no attachment');
  });

  test('the ID and the address are those of the live machine', () => {
    const object = jsonValue(machine);
    const kind = findKind(object);
    expect([kind.cloudIdOf(object), object.at(kind.address).text()]).toEqual(['abc', '192.0.2.1']);
  });
});
