import { asBuffer } from '../model/bytes.js';
import { conditionStatus, nameOf as objectName } from '../model/object.js';
import type { Payload } from '../model/recipe.js';
import { isSet, type Value } from '../model/value.js';
import type { Delivered, Kind } from './kind.js';
import {
  ANSWER_FILE,
  cloudInitVolumes,
  DISKS,
  INSTANCE,
  itemNamed,
  layoutOf,
  nameOf,
  secretKeys,
  sysprepLayout,
  sysprepPath,
  VOLUMES,
} from './kubevirt-volumes.js';
import { SECRET_LIMIT } from './layouts.js';
import { stateClause } from './readiness.js';
import { findField } from './search.js';

const usesConfigDrive = (machine: Value) => cloudInitVolumes(machine)[0]?.type === 'cloudInitConfigDrive';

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

/** Windows saves XML as UTF-8 or as UTF-16, which has a zero byte beside each of these letters. */
function isAnswerFile(payload: Payload | undefined): boolean {
  if (payload?.agent !== 'Unknown') return false;
  return /<unattend[\s>]/i.test(asBuffer(payload.plain).toString('latin1', 0, 4096).replaceAll('\0', ''));
}

function warning(_: Value, { path, payload }: Delivered): string | undefined {
  if (payload.agent === 'Ignition' && path.includes('cloudInitNoCloud'))
    return 'its Ignition config goes to a NoCloud volume, which Ignition before 2.24 does not read, so the boot hangs. Give it a cloudInitConfigDrive volume, or no network data.';
  if (isAnswerFile(payload) && !path.includes('sysprep'))
    return 'its user data is a Windows answer file, which Setup does not read from a cloud-init volume. Give it a sysprep volume, and no cloud-init volume.';
  return undefined;
}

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
  forContent(machine, { userData, networkData }) {
    if (isAnswerFile(userData))
      return sysprepPath(machine) && cloudInitVolumes(machine).length === 0 ? withSysprep : undefined;
    // Network data was checked for the machine's own type of volume, and the other type needs another format.
    return userData?.agent === 'Ignition' && !networkData ? withIgnition : undefined;
  },
  layout: (machine) => layoutOf(machine),
  warning,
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

/** Ignition and Windows Setup run once on a disk, whatever the machine's ID is. */
const needsNewDisk = (agent: string) => (desired: Value) =>
  bootDiskPersists(desired)
    ? `its successor would have the same boot disk, so ${agent} would not run again`
    : undefined;

/** Every version of Ignition reads a config drive. */
const withIgnition: Kind = {
  ...kubevirtMachine,
  layout: (machine) => layoutOf(machine, 'cloudInitConfigDrive'),
  blocksSuccessor: needsNewDisk('Ignition'),
};

const withSysprep: Kind = {
  ...kubevirtMachine,
  secretKeys: { ...secretKeys, userData: ANSWER_FILE },
  layout: sysprepLayout,
  blocksSuccessor: needsNewDisk('Windows Setup'),
};
