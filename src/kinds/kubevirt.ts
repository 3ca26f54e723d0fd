import type { Channel } from '../model/channel.js';
import { conditionStatus, nameOf as objectName } from '../model/object.js';
import { isSet, type Data, type Edit, type Path, type Value } from '../model/value.js';
import type { Field, Kind, Layout } from './kind.js';
import { SECRET_LIMIT } from './layouts.js';
import { stateClause } from './readiness.js';
import { findField } from './search.js';

const INSTANCE = ['spec', 'template', 'spec'];
const VOLUMES = [...INSTANCE, 'volumes'];
const DISKS = [...INSTANCE, 'domain', 'devices', 'disks'];
const FILESYSTEMS = [...INSTANCE, 'domain', 'devices', 'filesystems'];
const VOLUME_TYPES = ['cloudInitNoCloud', 'cloudInitConfigDrive'] as const;
const DEFAULT_NAME = 'cloudinitdisk';

const secretKeys = { userData: 'userdata', networkData: 'networkdata' };
const references = { userData: 'secretRef', networkData: 'networkDataSecretRef' };

const nameOf = (item: Value | undefined) => item?.at(['name']).text();
const namesIn = (machine: Value, list: Path) => machine.at(list).items().map(nameOf);
const itemNamed = (machine: Value, list: Path, name: string | undefined) =>
  machine
    .at(list)
    .items()
    .find((item) => nameOf(item) === name);

function cloudInitVolumes(machine: Value) {
  return machine
    .at(VOLUMES)
    .items()
    .flatMap((volume, index) =>
      VOLUME_TYPES.filter((type) => isSet(volume.at([type]))).map((type) => ({
        volume,
        type,
        name: nameOf(volume),
        path: [...VOLUMES, index, type],
      })),
    );
}

const usesConfigDrive = (machine: Value) => cloudInitVolumes(machine)[0]?.type === 'cloudInitConfigDrive';

function fieldsOf(source: Path, channel: Channel & keyof typeof references): Field[] {
  return [
    {
      channel,
      path: [...source, references[channel]],
      refers: {
        to: 'Secret',
        keys: [secretKeys[channel], channel],
        keyIsOptional: channel === 'networkData',
      },
    },
    { channel, path: [...source, channel] },
    { channel, path: [...source, `${channel}Base64`], encoding: 'Base64OrPlain' },
  ];
}

/** Replaces the list's item of that name, or appends if there is none. An undefined `item` removes it. */
function setItem(machine: Value, list: Path, name: string | undefined, item: Data | undefined): Edit[] {
  const items: Data[] = machine.at(list).items();
  const index = name === undefined ? -1 : namesIn(machine, list).indexOf(name);
  if (index < 0) return item === undefined ? [] : [{ path: list, value: [...items, item] }];
  return [{ path: list, value: item === undefined ? items.toSpliced(index, 1) : items.with(index, item) }];
}

/**
 * The disk to list for the cloud-init volume. KubeVirt gives each volume without a disk one, after the listed
 * disks, and boots from the first. So if `root` has no disk, listing ours would make it the boot disk. Then we
 * list none, and KubeVirt adds both in the order of the volumes.
 */
function diskFor(machine: Value, name: string): Data | undefined {
  const listed = [name, ...namesIn(machine, DISKS), ...namesIn(machine, FILESYSTEMS)];
  if (!namesIn(machine, VOLUMES).every((volume) => listed.includes(volume))) return undefined;
  // Cloud images may lack a driver for the default bus. A preference can choose the bus only if it is unset.
  return { name, disk: { bus: isSet(machine.at(['spec', 'preference'])) ? undefined : 'virtio' } };
}

function layout(machine: Value): Layout {
  const volumes = cloudInitVolumes(machine);
  const [own] = volumes;
  const source = own?.path ?? [...VOLUMES, machine.at(VOLUMES).items().length, VOLUME_TYPES[0]];

  return {
    fields: volumes.flatMap(({ path }) => [...fieldsOf(path, 'userData'), ...fieldsOf(path, 'networkData')]),
    targets: { userData: [...source, references.userData], networkData: [...source, references.networkData] },
    unsupported: volumes.length > 1 ? 'it has more than one cloud-init volume' : undefined,
    write({ payloads, secret }) {
      const name = own?.name ?? unusedName(machine);
      const reference = { name: secret?.name };
      const volume = secret && {
        name,
        [own?.type ?? VOLUME_TYPES[0]]: {
          [references.userData]: payloads.userData && reference,
          [references.networkData]: payloads.networkData && reference,
        },
      };
      const disk = secret && (itemNamed(machine, DISKS, name) ?? diskFor(machine, name));
      return [...setItem(machine, VOLUMES, name, volume), ...setItem(machine, DISKS, name, disk)];
    },
    hold(observed) {
      const [live] = cloudInitVolumes(observed);
      const name = own?.name ?? live?.name;
      return [
        ...setItem(machine, VOLUMES, own?.name, live?.volume),
        ...setItem(machine, DISKS, name, live && itemNamed(observed, DISKS, live.name)),
      ];
    },
  };
}

function unusedName(machine: Value): string {
  const taken = namesIn(machine, VOLUMES);
  let name = DEFAULT_NAME;
  for (let n = 2; taken.includes(name); n++) name = `${DEFAULT_NAME}-${n}`;
  return name;
}

function runStrategy(machine: Value): string {
  const running = machine.at(['spec', 'running']).json() === true;
  return machine.at(['spec', 'runStrategy']).text() ?? (running ? 'Always' : 'Halted');
}

/** Whether the disk that the machine boots from is still there, with its contents, after the machine is deleted. */
function bootDiskPersists(machine: Value): boolean {
  const order = (disk: Value) => Number(disk.at(['bootOrder']).json() ?? Number.MAX_SAFE_INTEGER);
  const [disk] = machine
    .at(DISKS)
    .items()
    .toSorted((a, b) => order(a) - order(b));
  const volume = disk ? itemNamed(machine, VOLUMES, nameOf(disk)) : machine.at(VOLUMES).items()[0];
  if (volume === undefined) return false;
  const claim = nameOf(volume.at(['dataVolume'])) ?? volume.at(['persistentVolumeClaim', 'claimName']).text();
  // A DataVolume from the machine's own templates is deleted with it.
  const owned = machine.at(['spec', 'dataVolumeTemplates']).items().map(objectName);
  return claim === undefined ? isSet(volume.at(['hostDisk'])) : !owned.includes(claim);
}

/**
 * The field that would give a successor the same instance ID in cloud-init. NoCloud uses the firmware UUID.
 * A config drive uses the name, which is the same even when Crossplane generates it.
 */
function fixedInstanceId(machine: Value): string | undefined {
  if (usesConfigDrive(machine)) return 'metadata.name';
  return findField(machine, INSTANCE, ['domain.firmware.uuid']) && 'firmware.uuid';
}

const carriers = (networkDatasource: 'NoCloud' | 'ConfigDrive'): Kind['carriers'] => ({
  userData: { form: 'Binary', limit: SECRET_LIMIT, windowsAgent: 'cloudbase-init' },
  networkData: { form: 'Text', limit: SECRET_LIMIT, networkDatasource },
});

export const kubevirtMachine: Kind = {
  title: 'KubeVirt VirtualMachine',
  kind: 'VirtualMachine',
  groups: { 'kubevirt.io': 'Namespaced' },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Accepted',
  carriers: carriers('NoCloud'),
  secretKeys,
  lacksManagementPolicies: true,
  variant: (machine) => (usesConfigDrive(machine) ? withConfigDrive : kubevirtMachine),
  layout,
  ready: (observed) => runStrategy(observed) === 'Halted' || observed.at(['status', 'ready']).json() === true,
  trouble: (observed) => stateClause('its status', observed.at(['status', 'printableStatus'])),
  blocks: (machine) =>
    runStrategy(machine) === 'Manual'
      ? 'its runStrategy is Manual, so its successor would not start'
      : undefined,
  blocksSuccessor(desired) {
    const field = fixedInstanceId(desired);
    return field && bootDiskPersists(desired)
      ? `its successor would have the same boot disk and ${field}, so cloud-init would not run again`
      : undefined;
  },
  exclusiveField: (desired) =>
    findField(desired, ['spec'], ['dataVolumeTemplates']) ??
    findField(desired, INSTANCE, [
      'volumes.persistentVolumeClaim',
      'volumes.dataVolume',
      'volumes.hostDisk',
      'domain.devices.interfaces.macAddress',
      'domain.firmware.uuid',
    ]),
  // A running instance keeps the spec that it started with, and a migration mounts that spec's Secret again.
  mayUseEarlierSecrets(observed) {
    if (observed.at(['status', 'created']).json() !== true) return runStrategy(observed) !== 'Halted';
    const startedWith = observed.at(['status', 'observedGeneration']).json();
    return (
      startedWith !== observed.at(['metadata', 'generation']).json() ||
      conditionStatus(observed, 'RestartRequired') === 'True'
    );
  },
};

const withConfigDrive: Kind = { ...kubevirtMachine, carriers: carriers('ConfigDrive') };
