// Ignition's rules for disks, and for files that depend on each other.
import { compareText } from '../../../model/order.js';
import type { Field } from './field.js';
import { checkDistinct, checkPath } from './rules.js';

const MAX_LABEL_BYTES = new Map(Object.entries({ ext4: 16, btrfs: 256, xfs: 12, swap: 15, vfat: 11 }));
const GUID = /^([\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})?$/i;

function checkLabel(label: Field, maxBytes: number): void {
  label.rejectIf(Buffer.byteLength(label.text) > maxBytes, `is longer than ${maxBytes} bytes`);
}

export function checkDisk(disk: Field): void {
  checkPath(disk.at('device'));
  const partitions = disk.at('partitions').items;
  checkDistinct(partitions.map((it) => it.at('number')).filter(({ isFilled }) => isFilled));
  checkDistinct(partitions.map((it) => it.at('label')).filter(({ isSet }) => isSet));

  const start = (partition: Field) => partition.at('startMiB').number;
  const placed = partitions.filter((it) => start(it) !== 0 && it.at('sizeMiB').isSet);
  let end = -Infinity;
  for (const partition of placed.sort((a, b) => start(a) - start(b))) {
    partition.rejectIf(start(partition) < end, 'overlaps another partition');
    end = Math.max(end, start(partition) + Math.max(1, partition.at('sizeMiB').number));
  }
  disk.rejectIf(
    disk.reading.minor < 6 &&
      partitions.some((it) => it.at('shouldExist').value === false) &&
      partitions.some((it) => !it.at('number').isFilled),
    'deletes a partition while another has no number; number them all',
  );
}

export function checkPartition(partition: Field): void {
  const [label, guids] = [partition.at('label'), [partition.at('guid'), partition.at('typeGuid')]];
  const isDescribed =
    ['label', 'startMiB', 'sizeMiB'].some((name) => partition.at(name).isSet) ||
    guids.some((it) => it.isFilled);
  partition.rejectIf(
    partition.at('shouldExist').value === false && isDescribed,
    'should not exist, so it may have only a number',
  );
  partition.rejectIf(!partition.at('number').isFilled && !label.isSet, 'needs a number or a label');
  checkLabel(label, 36);
  label.rejectIf(label.text.includes(':'), 'must not hold ":"');
  for (const guid of guids) guid.rejectIf(!GUID.test(guid.text), 'is not a GUID');
}

export function checkFilesystem(filesystem: Field): void {
  const [format, path] = [filesystem.at('format'), filesystem.at('path')];
  checkPath(filesystem.at('device'));
  if (path.isFilled) checkPath(path);
  checkLabel(filesystem.at('label'), MAX_LABEL_BYTES.get(format.text) ?? Infinity);
  const others = ['path', 'label', 'uuid', 'wipeFilesystem', 'mountOptions', 'options'];
  filesystem.rejectIf(!format.isFilled && others.some((it) => filesystem.at(it).isFilled), 'needs a format');
  const isNone = format.text === 'none' && format.reading.minor >= 3;
  format.rejectIf(
    format.isFilled && !MAX_LABEL_BYTES.has(format.text) && !isNone,
    'must be ext4, btrfs, xfs, vfat or swap, or from version 3.3.0 none',
  );
}

export function checkRaid(raid: Field): void {
  const [level, spares] = [raid.at('level'), raid.at('spares')];
  const isStriped = /^(linear|stripe|(raid)?0)$/.test(level.text);
  level.rejectIf(
    !isStriped && !/^(mirror|(raid)?([1456]|10))$/.test(level.text),
    'must be a level such as raid1',
  );
  spares.rejectIf(isStriped && spares.isFilled, 'cannot be used with this level');
  raid.rejectIf(!raid.at('devices').isFilled, 'needs devices');
}

export function checkLuks(luks: Field): void {
  const [name, clevis, cex] = [luks.at('name'), luks.at('clevis'), luks.at('cex')];
  name.rejectIf(name.text.includes('/'), 'must not hold "/"');
  checkLabel(luks.at('label'), 47);
  checkPath(luks.at('device'));
  const custom = clevis.at('custom');
  const hasCustom = luks.reading.minor < 3 ? custom.isSet : custom.at('pin').isFilled;
  const hasOthers = ['tang', 'tpm2', 'threshold'].some((it) => clevis.at(it).isFilled);
  clevis.rejectIf(hasCustom && hasOthers, 'cannot have custom beside tang, tpm2 or threshold');
  cex.rejectIf(
    cex.at('enabled').isFilled && (hasCustom || hasOthers || luks.at('keyFile').at('source').isFilled),
    'cannot be used with clevis or keyFile',
  );
}

export function pathsIn(storage: Field, lists = ['directories', 'files', 'links']): Field[] {
  return lists.flatMap((name) => storage.at(name).items).map((node) => node.at('path'));
}

export function checkStorage(storage: Field): void {
  const paths = pathsIn(storage);
  paths.forEach(checkPath);
  checkDistinct(paths);
  checkPathsBelowLinks(paths, pathsIn(storage, ['links']));

  const directories = new Set(pathsIn(storage, ['directories']).map(({ text }) => text));
  for (const link of storage.at('links').items) checkLink(link, directories);

  const disks = new Map(storage.at('disks').items.map((disk) => [disk.at('device').text, disk]));
  for (const filesystem of storage.at('filesystems').items) {
    const device = filesystem.at('device');
    const disk = disks.get(device.text);
    if (!disk) continue;
    if (disk.at('partitions').isFilled)
      device.warnIf(true, 'is a whole disk, whose partitions it overwrites');
    else {
      const isWiped = disk.at('wipeTable').isFilled && !filesystem.at('wipeFilesystem').isFilled;
      device.warnIf(isWiped, 'is a disk with wipeTable, which wipes it in spite of wipeFilesystem');
    }
  }
}

/** In sorted order, all that is below a link comes straight after the link's path with a slash. */
function checkPathsBelowLinks(paths: readonly Field[], links: readonly Field[]): void {
  const entries = [
    ...links.filter(({ isFilled }) => isFilled).map(({ text }) => ({ text: `${text}/`, path: undefined })),
    ...paths.map((path) => ({ text: path.text, path })),
  ];
  let link: string | undefined;
  for (const { text, path } of entries.sort((a, b) => compareText(a.text, b.text))) {
    if (link !== undefined && text.startsWith(link)) {
      path?.rejectIf(true, "is below a link that this config creates; use the link's target");
    } else link = path ? undefined : text;
  }
}

function checkLink(link: Field, directories: ReadonlySet<string>): void {
  const target = link.at('target');
  link.rejectIf(!target.isFilled && link.reading.minor >= 3, 'needs a target');
  if (link.at('hard').value !== true) return;
  const resolved = cleaned(
    target.text.startsWith('/') ? target.text : `${link.at('path').text}/${target.text}`,
  );
  target.rejectIf(directories.has(resolved), 'is a directory, which a hard link cannot name');
  for (const owner of [link.at('user'), link.at('group')]) {
    owner.warnIf(owner.fields.size > 0, 'has no effect on a hard link; remove it');
  }
}

function cleaned(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return `/${names.join('/')}`;
}
