// Where a KubeVirt VirtualMachine keeps its content: a cloud-init volume with its disk, or a sysprep volume.
import type { Channel } from '../model/channel.js';
import { withEdits } from '../model/json-value.js';
import { isSet, type Data, type Edit, type Path, type Value } from '../model/value.js';
import type { Field, Layout } from './kind.js';
import { isComposedSecret } from './layouts.js';

export const INSTANCE = ['spec', 'template', 'spec'];
export const VOLUMES = [...INSTANCE, 'volumes'];
export const DISKS = [...INSTANCE, 'domain', 'devices', 'disks'];
const FILESYSTEMS = [...INSTANCE, 'domain', 'devices', 'filesystems'];
const VOLUME_TYPES = ['cloudInitNoCloud', 'cloudInitConfigDrive'] as const;
type VolumeType = (typeof VOLUME_TYPES)[number];
const DEFAULT_NAME = 'cloudinitdisk';

export const secretKeys = { userData: 'userdata', networkData: 'networkdata' };
export const ANSWER_FILE = 'autounattend.xml';
const references = { userData: 'secretRef', networkData: 'networkDataSecretRef' };

export const nameOf = (item: Value | undefined) => item?.at(['name']).text();
const namesIn = (machine: Value, list: Path) => machine.at(list).items().map(nameOf);
export const itemNamed = (machine: Value, list: Path, name: string | undefined) =>
  machine
    .at(list)
    .items()
    .find((item) => nameOf(item) === name);

export function cloudInitVolumes(machine: Value) {
  return machine
    .at(VOLUMES)
    .items()
    .flatMap((volume, index) =>
      VOLUME_TYPES.filter((type) => isSet(volume.at([type]))).map((type) => ({
        volume,
        type,
        index,
        name: nameOf(volume),
        path: [...VOLUMES, index, type],
      })),
    );
}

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
  const listed = new Set([name, ...namesIn(machine, DISKS), ...namesIn(machine, FILESYSTEMS)]);
  if (!namesIn(machine, VOLUMES).every((volume) => listed.has(volume))) return undefined;
  // Cloud images may lack a driver for the default bus. A preference can choose the bus only if it is unset.
  return { name, disk: { bus: isSet(machine.at(['spec', 'preference'])) ? undefined : 'virtio' } };
}

/** `wanted` is the type of volume to write, if the machine's own type will not do. */
function cloudInitLayout(machine: Value, wanted?: VolumeType): Layout {
  const volumes = cloudInitVolumes(machine);
  const [own] = volumes;
  const type = wanted ?? own?.type ?? VOLUME_TYPES[0];
  // A live machine keeps the type that it was given until its content changes.
  const isWritten = own && isComposedSecret(machine.at([...own.path, references.userData, 'name']));
  const source = isWritten ? own.path : [...VOLUMES, own?.index ?? machine.at(VOLUMES).items().length, type];

  return {
    fields: volumes.flatMap(({ path }) => [...fieldsOf(path, 'userData'), ...fieldsOf(path, 'networkData')]),
    targets: { userData: [...source, references.userData], networkData: [...source, references.networkData] },
    unsupported: volumes.length > 1 ? 'it has more than one cloud-init volume' : undefined,
    write({ payloads, secret }) {
      const name = own?.name ?? unusedName(machine);
      const reference = { name: secret?.name };
      const volume = secret && {
        name,
        [type]: {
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
  const taken = new Set(namesIn(machine, VOLUMES));
  let name = DEFAULT_NAME;
  for (let n = 2; taken.has(name); n++) name = `${DEFAULT_NAME}-${n}`;
  return name;
}

export function sysprepPath(machine: Value): Path | undefined {
  const index = machine
    .at(VOLUMES)
    .items()
    .findIndex((volume) => isSet(volume.at(['sysprep'])));
  return index < 0 ? undefined : [...VOLUMES, index, 'sysprep'];
}

/** The sysprep volume, if the function has filled it. Otherwise it is the Composition's, and passes through. */
function writtenSysprep(machine: Value): Path | undefined {
  const path = sysprepPath(machine);
  return path && isComposedSecret(machine.at([...path, 'secret', 'name'])) ? path : undefined;
}

const sysprepField = (path: Path): Field => ({
  channel: 'userData',
  path: [...path, 'secret'],
  refers: { to: 'Secret', keys: [ANSWER_FILE, 'Autounattend.xml', 'unattend.xml', 'Unattend.xml'] },
});

/** The cloud-init volume's edits replace the whole list of volumes, so they must start from the edited one. */
function withSysprep(machine: Value, sysprep: Data, cloudInit: (layout: Layout) => Edit[]): Edit[] {
  const path = sysprepPath(machine);
  const edits = path ? [{ path, value: sysprep }] : [];
  return [...edits, ...cloudInit(cloudInitLayout(withEdits(machine, edits)))];
}

export function layoutOf(machine: Value, wanted?: VolumeType): Layout {
  const layout = cloudInitLayout(machine, wanted);
  const written = writtenSysprep(machine);
  return {
    ...layout,
    fields: written ? [...layout.fields, sysprepField(written)] : layout.fields,
    hold(observed) {
      const live = writtenSysprep(observed);
      return live
        ? withSysprep(machine, observed.at(live), (it) => it.hold(observed))
        : layout.hold(observed);
    },
  };
}

/** For a Windows answer file. Network data still goes to a cloud-init volume. */
export function sysprepLayout(machine: Value): Layout {
  const layout = layoutOf(machine);
  const path = sysprepPath(machine);
  if (!path) return layout;
  const field = sysprepField(path);
  return {
    ...layout,
    fields: [...cloudInitLayout(machine).fields, field],
    targets: { ...layout.targets, userData: field.path },
    write: ({ payloads: { networkData }, secret }) =>
      withSysprep(machine, { secret: { name: secret?.name } }, (it) =>
        it.write({ payloads: { networkData }, secret: networkData && secret }),
      ),
  };
}
