// Settings that decide what a turn may do to a machine. test/real/crds.test.ts checks each field against its CRD.
import { merge } from '../fake-cluster/api-server.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

/** The kind's smallest machine, with more in its spec. A null takes a field out. */
export const machineWith = (title: string, spec: Body): Body =>
  merge(machineOf(kindRow(title)), undefined, { spec });

const set = (forProvider: Body) => ({ forProvider });
const init = (initProvider: Body) => ({ initProvider });
export const instance = (spec: Body) => ({ template: { spec } });

const UUID = '5d307ca9-b3ef-428c-8861-06e72d69f223';
const fixedUuid = { firmware: { uuid: UUID } };
const containerRoot = { name: 'root', containerDisk: { image: 'registry.example.org/fedora' } };
const dataVolumeRoot = { name: 'root', dataVolume: { name: 'web-root' } };
const bmc = { address: 'redfish://bmc.example.org', credentialsName: 'host-bmc' };
const bootVolume = { sourceDetails: [{ sourceType: 'bootVolume', sourceId: 'ocid1.bootvolume' }] };

const deleted = { deleteOnTermination: true };
const newVolume = { sourceType: 'image', destinationType: 'volume', uuid: UUID, ...deleted };
const ownVolume = { sourceType: 'volume', destinationType: 'volume', uuid: UUID };
const keptRoot = { volumeId: UUID, deleteOnTermination: false };

type Act = 'Delete' | 'Write' | 'Reprovision';

/** The last item is text in the cause, or undefined if the act may go ahead. */
export const PROTECTIONS: [title: string, spec: Body, act: Act, cause: string | undefined][] = [
  ['AWS Instance', set({ disableApiTermination: true }), 'Delete', 'disableApiTermination'],
  ['AWS Instance', set({ disableApiTermination: true }), 'Write', undefined],
  ['AWS Instance', set({ disableApiStop: true }), 'Delete', 'disableApiStop'],
  ['AWS Instance', set({ disableApiStop: true }), 'Write', 'disableApiStop'],
  [
    'AWS Instance',
    set({ disableApiStop: true, disableApiTermination: true, forceDestroy: true }),
    'Delete',
    undefined,
  ],
  ['AWS Instance', set({ disableApiStop: true, forceDestroy: true }), 'Write', 'disableApiStop'],
  ['AWS Instance', set({ userDataReplaceOnChange: true }), 'Write', 'userDataReplaceOnChange'],
  ['AWS Instance', init({ disableApiTermination: true }), 'Delete', 'disableApiTermination'],
  ['provider-aws', set({ disableAPITermination: true }), 'Delete', 'disableAPITermination'],
  ['provider-aws', set({ clientToken: 'once' }), 'Delete', 'clientToken'],
  ['(native)', set({ locked: true }), 'Delete', 'locked'],
  ['(jet)', init({ locked: true }), 'Write', 'locked'],
  ['GCP Instance', init({ deletionProtection: true }), 'Delete', 'deletionProtection'],
  ['InstanceFromTemplate', set({ deletionProtection: true }), 'Delete', 'deletionProtection'],
  ['InstanceTemplate', {}, 'Delete', 'rename it'],
  ['Hetzner', init({ deleteProtection: true }), 'Delete', 'deleteProtection'],
  [
    'Hetzner',
    { ...init({ deleteProtection: true }), ...set({ deleteProtection: false }) },
    'Delete',
    undefined,
  ],
  ['Scaleway', set({ protected: true }), 'Delete', 'protected'],
  ['OCI', set(bootVolume), 'Delete', 'preserveBootVolume'],
  ['OCI', set({ ...bootVolume, preserveBootVolume: true }), 'Delete', undefined],
  ['GCP Instance', set({ bootDisk: { source: 'os' } }), 'Delete', 'bootDisk.autoDelete'],
  ['GCP Instance', init({ bootDisk: { source: 'os' } }), 'Delete', 'bootDisk.autoDelete'],
  ['GCP Instance', set({ bootDisk: { source: 'os' } }), 'Write', undefined],
  ['GCP Instance', set({ bootDisk: { source: 'os', autoDelete: false } }), 'Delete', undefined],
  [
    'GCP Instance',
    { ...set({ bootDisk: { autoDelete: false } }), ...init({ bootDisk: { source: 'os' } }) },
    'Delete',
    undefined,
  ],
  [
    'GCP Instance',
    set({ bootDisk: { autoDelete: true }, attachedDisk: [{ source: 'data' }] }),
    'Delete',
    undefined,
  ],
  ['InstanceFromTemplate', set({ bootDisk: { source: 'os' } }), 'Delete', undefined],
  ['InstanceFromTemplate', set({ bootDisk: { source: 'os', autoDelete: true } }), 'Delete', 'autoDelete'],
  ['InstanceV2', set({ blockDevice: [newVolume, ownVolume] }), 'Delete', undefined],
  [
    'InstanceV2',
    set({ blockDevice: [newVolume, { ...ownVolume, ...deleted }] }),
    'Delete',
    'deleteOnTermination',
  ],
  ['Scaleway', set({ rootVolume: [{ sizeInGb: 20, volumeType: 'l_ssd' }] }), 'Delete', undefined],
  ['Scaleway', set({ rootVolume: [{ volumeId: UUID }] }), 'Delete', 'rootVolume.deleteOnTermination'],
  ['Scaleway', set({ rootVolume: [keptRoot] }), 'Delete', undefined],
  ['Scaleway', set({ rootVolume: [{ ...keptRoot, volumeType: 'l_ssd' }] }), 'Delete', 'a local volume'],
  ['AWS Instance', set({ networkInterface: [{ networkInterfaceId: 'eni-1' }] }), 'Delete', undefined],
  [
    'AWS Instance',
    set({ networkInterface: [{ networkInterfaceIdRef: { name: 'a' }, ...deleted }] }),
    'Delete',
    'deleteOnTermination',
  ],
  ['provider-aws', set({ networkInterfaces: [deleted] }), 'Delete', undefined],
  [
    'provider-aws',
    set({ networkInterfaces: [{ networkInterfaceId: 'eni-1', ...deleted }] }),
    'Delete',
    'deleteOnTermination',
  ],
  ['Azure LinuxVirtualMachine', set({ osManagedDiskId: 'os' }), 'Delete', 'osManagedDiskId'],
  ['hcloud', set({ deleteProtection: true }), 'Delete', 'deleteProtection'],
  ['Exoscale', set({ destroyProtected: true }), 'Delete', 'destroyProtected'],
  ['Linode', {}, 'Delete', undefined],
  ['VSphereVirtualMachine', { managementPolicy: 'ObserveOnly' }, 'Write', 'ObserveOnly'],
  ['VSphereVirtualMachine', { managementPolicy: 'OrphanOnDelete' }, 'Delete', 'OrphanOnDelete'],
  ['VSphereVirtualMachine', { managementPolicy: 'OrphanOnDelete' }, 'Write', undefined],
  ['vspherevm', set({ disk: [{ attach: true, path: 'data.vmdk' }] }), 'Delete', undefined],
  ['ORC', { managedOptions: { onDelete: 'detach' } }, 'Delete', 'detach'],
  ['KubeVirt', instance({ domain: fixedUuid }), 'Delete', 'firmware.uuid'],
  ['KubeVirt', instance({ domain: fixedUuid, volumes: [containerRoot] }), 'Delete', undefined],
  ['KubeVirt', instance({ domain: fixedUuid, volumes: [dataVolumeRoot] }), 'Delete', 'firmware.uuid'],
  [
    'KubeVirt',
    {
      ...instance({ domain: fixedUuid, volumes: [dataVolumeRoot] }),
      dataVolumeTemplates: [{ metadata: { name: 'web-root' } }],
    },
    'Delete',
    undefined,
  ],
  [
    'KubeVirt',
    instance({
      domain: { ...fixedUuid, devices: { disks: [{ name: 'root' }, { name: 'data', bootOrder: 1 }] } },
      volumes: [containerRoot, { name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
    }),
    'Delete',
    'firmware.uuid',
  ],
  ['Metal3', { bmc }, 'Delete', 'BMC Secret host-bmc'],
  ['Metal3', { bmc }, 'Reprovision', undefined],
  ['Metal3', { online: false }, 'Reprovision', 'offline'],
  ['Metal3', { image: null }, 'Reprovision', 'does not set its image'],
  ['Metal3', { image: null, customDeploy: { method: 'install_coreos' } }, 'Reprovision', undefined],
  ['Metal3', { externallyProvisioned: true }, 'Reprovision', 'externally provisioned'],
];

const noPorts = { ports: [] };
const ephemeral = { volumes: [containerRoot] };

/** The last item ends the path of the field that rules out CreateFirst, or is undefined if nothing does. */
export const EXCLUSIVE: [title: string, spec: Body, field: string | undefined][] = [
  ['AWS Instance', {}, undefined],
  ['AWS Instance', set({ privateIp: '', secondaryPrivateIps: [] }), undefined],
  ['AWS Instance', set({ privateIp: '192.0.2.1' }), 'spec.forProvider.privateIp'],
  ['AWS Instance', init({ privateIp: '192.0.2.1' }), 'spec.initProvider.privateIp'],
  ['AWS Instance', set({ secondaryPrivateIps: ['192.0.2.1'] }), 'secondaryPrivateIps'],
  ['AWS Instance', set({ ipv6Addresses: ['2001:db8::1'] }), 'ipv6Addresses'],
  [
    'AWS Instance',
    set({ networkInterface: [{}, { networkInterfaceIdRef: { name: 'a' } }] }),
    'networkInterface[1].networkInterfaceIdRef',
  ],
  [
    'AWS Instance',
    set({ primaryNetworkInterface: { networkInterfaceIdSelector: {} } }),
    'networkInterfaceIdSelector',
  ],
  ['provider-aws', {}, undefined],
  ['provider-aws', set({ privateIpAddress: '192.0.2.1' }), 'privateIpAddress'],
  ['provider-aws', set({ networkInterfaces: [{ networkInterfaceId: 'eni-1' }] }), 'networkInterfaceId'],
  ['Azure LinuxVirtualMachine', set({ networkInterfaceIds: ['nic'] }), 'networkInterfaceIds'],
  ['Azure LinuxVirtualMachine', set({ osDisk: { name: 'os' } }), 'osDisk.name'],
  ['Windows', set({ networkInterfaceIdsRefs: [{ name: 'nic' }] }), 'networkInterfaceIdsRefs'],
  ['ScaleSet', {}, undefined],
  ['DigitalOcean', {}, undefined],
  ['DigitalOcean', set({ volumeIds: ['1'] }), 'volumeIds'],
  ['(native)', set({ hardwareReservationID: 'next-available' }), undefined],
  ['(native)', set({ hardwareReservationID: UUID }), 'hardwareReservationID'],
  ['(native)', set({ ipAddresses: [{ ip_reservations: [UUID] }] }), 'ip_reservations'],
  ['(jet)', set({ hardwareReservationId: UUID }), 'hardwareReservationId'],
  ['(jet)', set({ ipAddress: [{ reservationIds: [UUID] }] }), 'reservationIds'],
  [
    'GCP Instance',
    set({ networkInterface: [{ accessConfig: [{}], aliasIpRange: [{ ipCidrRange: '/24' }] }] }),
    undefined,
  ],
  [
    'GCP Instance',
    set({ networkInterface: [{ aliasIpRange: [{ ipCidrRange: '10.1.0.0/24' }] }] }),
    'ipCidrRange',
  ],
  ['GCP Instance', set({ networkInterface: [{ networkIp: '192.0.2.1' }] }), 'networkIp'],
  [
    'GCP Instance',
    set({ networkInterface: [{ accessConfig: [{ natIp: '192.0.2.1' }] }] }),
    'accessConfig[0].natIp',
  ],
  [
    'GCP Instance',
    set({ networkInterface: [{ ipv6AccessConfig: [{ externalIpv6: '2001:db8::1' }] }] }),
    'externalIpv6',
  ],
  ['GCP Instance', set({ bootDisk: { source: 'os' } }), 'bootDisk.source'],
  ['GCP Instance', set({ attachedDisk: [{ source: 'data' }] }), 'attachedDisk[0].source'],
  ['InstanceFromTemplate', {}, 'spec.forProvider.name'],
  ['Hetzner', {}, 'spec.forProvider.name'],
  [
    'InstanceV2',
    set({ network: [{ name: 'private' }], blockDevice: [{ sourceType: 'image', uuid: UUID }] }),
    undefined,
  ],
  ['InstanceV2', set({ network: [{ portRef: { name: 'a' } }] }), 'portRef'],
  ['InstanceV2', set({ network: [{ fixedIpV4: '192.0.2.1' }] }), 'fixedIpV4'],
  ['InstanceV2', set({ blockDevice: [{ sourceType: 'volume', uuid: UUID }] }), 'blockDevice[0].sourceType'],
  ['KubeVirt', instance(ephemeral), undefined],
  ['KubeVirt', {}, 'volumes[0].persistentVolumeClaim'],
  ['KubeVirt', { ...instance(ephemeral), dataVolumeTemplates: [{}] }, 'spec.dataVolumeTemplates'],
  [
    'KubeVirt',
    instance({ ...ephemeral, domain: { devices: { interfaces: [{ macAddress: '00:00:5e:00:53:01' }] } } }),
    'macAddress',
  ],
  ['KubeVirt', instance({ ...ephemeral, domain: fixedUuid }), 'firmware.uuid'],
  ['Metal3', {}, 'spec.bmc'],
  ['OCI', set({ sourceDetails: [{ sourceType: 'image' }] }), undefined],
  ['OCI', set(bootVolume), 'sourceType'],
  ['OCI', set({ createVnicDetails: [{ privateIp: '192.0.2.1' }] }), 'privateIp'],
  ['OCI', set({ createVnicDetails: [{ hostnameLabel: 'web' }] }), 'hostnameLabel'],
  ['OCI', set({ launchVolumeAttachments: [{ volumeId: 'ocid1.volume' }] }), 'volumeId'],
  ['ORC', {}, 'spec.resource.ports'],
  ['ORC', { resource: { ...noPorts, name: 'web' } }, 'spec.resource.name'],
  ['ORC', { resource: { ...noPorts, volumes: [{ volumeRef: 'data' }] } }, 'volumes'],
  ['ORC', { resource: { ...noPorts, bootVolume: { volumeRef: 'os' } } }, 'bootVolume'],
  ['Scaleway', set({ rootVolume: [{ sizeInGb: 20 }] }), undefined],
  ['Scaleway', set({ ipIdRef: { name: 'web' } }), 'ipIdRef'],
  ['Scaleway', set({ additionalVolumeIds: [UUID] }), 'additionalVolumeIds'],
  ['Scaleway', set({ rootVolume: [{ volumeId: UUID }] }), 'volumeId'],
  ['VM Operator', {}, undefined],
  ['VM Operator', { biosUUID: UUID }, 'biosUUID'],
  ['VM Operator', { network: { interfaces: [{ addresses: ['192.0.2.1/24'] }] } }, 'addresses'],
  ['VM Operator', { network: { interfaces: [{ macAddr: '00:00:5e:00:53:01' }] } }, 'macAddr'],
  ['VM Operator', { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] }, 'claimName'],
  ['Vultr', {}, undefined],
  ['Vultr', set({ reservedIpId: UUID }), 'reservedIpId'],
  ['Linode', {}, undefined],
  ['Linode', set({ label: 'web' }), 'label'],
  ['Linode', set({ interface: [{ ipv4: [{ vpc: '10.0.0.2' }] }] }), 'vpc'],
  ['Linode', set({ config: [{ devices: [{ sdc: [{ volumeId: 1 }] }] }] }), 'volumeId'],
  ['Exoscale', set({ elasticIpIds: [UUID] }), undefined],
  ['Exoscale', set({ blockStorageVolumeIds: [UUID] }), 'blockStorageVolumeIds'],
  ['Exoscale', set({ networkInterface: [{ ipAddress: '10.0.0.2' }] }), 'ipAddress'],
  ['vspherevm', {}, 'name'],
  ['Proxmox', {}, 'fileName'],
];

/** Machines whose Ready and Synced conditions are both true. */
export const STATES: [title: string, spec: Body, atProvider: Body, ready: boolean][] = [
  ['InstanceV2', set({ powerState: 'error' }), { powerState: 'error' }, false],
  ['InstanceV2', set({ powerState: 'build' }), { powerState: 'build' }, false],
  ['InstanceV2', set({ powerState: 'error' }), { powerState: 'active' }, true],
  ['InstanceV2', set({ powerState: 'active' }), { powerState: 'shutoff' }, false],
  ['InstanceV2', set({ powerState: 'shutoff' }), { powerState: 'shutoff' }, true],
  ['AWS Instance', {}, { instanceState: 'stopped' }, false],
  ['InstanceFromTemplate', {}, { currentStatus: 'STAGING' }, false],
  ['InstanceFromTemplate', set({ desiredStatus: 'TERMINATED' }), { currentStatus: 'TERMINATED' }, true],
  ['DigitalOcean', {}, { status: 'new' }, false],
  ['DigitalOcean', {}, { status: 'active' }, true],
  ['Vultr', {}, { powerStatus: 'stopped' }, false],
  ['Vultr', {}, { powerStatus: 'running' }, true],
  ['Scaleway', {}, { state: 'stopped' }, false],
  ['Scaleway', set({ state: 'standby' }), { state: 'standby' }, true],
  ['OCI', set({ state: 'PROVISIONING' }), { state: 'PROVISIONING' }, false],
  ['OCI', {}, { state: 'RUNNING' }, true],
  ['ScaleSet', set({ tags: { 'userdata-secret': 'new' } }), { tags: { 'userdata-secret': 'old' } }, false],
  ['ScaleSet', set({ tags: { 'userdata-secret': 'new' } }), { tags: { 'userdata-secret': 'new' } }, true],
  ['AWS Instance', set({ userDataBase64: 'bmV3' }), { userDataBase64: 'b2xk' }, false],
  ['AWS Instance', set({ userDataBase64: 'bmV3' }), { instanceState: 'running' }, false],
  ['AWS Instance', set({ userDataBase64: 'bmV3' }), { userDataBase64: 'bmV3' }, true],
  ['vspherevm', set({ vapp: [{ properties: { 'user-data': 'bmV3' } }] }), { name: 'web' }, false],
  ['vspherevm', set({ vapp: [{ properties: { 'user-data': 'bmV3' } }] }), { powerState: 'on' }, true],
  ['ScaleSet', {}, { tags: { team: 'a' } }, true],
  ['Linode', {}, { status: 'provisioning' }, false],
  ['Linode', set({ booted: true }), { status: 'offline' }, false],
  ['Linode', set({ booted: false }), { status: 'offline' }, true],
  ['Exoscale', {}, { state: 'stopped' }, false],
  ['Exoscale', set({ state: 'stopped' }), { state: 'stopped' }, true],
  ['vspherevm', {}, { powerState: 'off' }, false],
  ['vspherevm', {}, { powerState: 'on' }, true],
  ['OCI', set({ state: 'STOPPED' }), { state: 'STOPPED' }, true],
];
