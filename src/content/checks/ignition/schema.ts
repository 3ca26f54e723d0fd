// The shape of an Ignition config in each version from 3.0 to 3.6, with the rules that each value must keep.
import type { Field } from './field.js';
import * as rules from './rules.js';
import { checkDisk, checkFilesystem, checkLuks, checkPartition, checkRaid, checkStorage } from './storage.js';
import { checkDropin, checkSystemd, checkUnit, checkUnitPaths } from './systemd.js';

export const NEWEST_MINOR = 6;

export interface Schema {
  readonly type: 'string' | 'number' | 'boolean' | 'array' | 'object';
  /** The second number of the first version that has it. */
  readonly since?: number;
  readonly item?: Schema;
  readonly fields?: ReadonlyMap<string, Schema>;
  readonly check?: ((field: Field) => void) | undefined;
}

const TEXT: Schema = { type: 'string' };
const NUMBER: Schema = { type: 'number' };
const BOOLEAN: Schema = { type: 'boolean' };

const since = (minor: number, schema: Schema): Schema => ({ ...schema, since: minor });
const text = (check: Schema['check']): Schema => ({ type: 'string', check });
const list = (item: Schema, check?: Schema['check']): Schema => ({ type: 'array', item, check });

/** A name in `table` may be several keys with spaces between them. */
function object(table: Record<string, Schema>, check?: Schema['check']): Schema {
  const fields = Object.entries(table).flatMap(([names, schema]) =>
    names.split(' ').map((name) => [name, schema] as const),
  );
  return { type: 'object', fields: new Map(fields), check };
}

/** A list in which no two items have the same value under `key`, or are the same text. */
const distinct = (item: Schema, key?: string) =>
  list(item, ({ items }) => {
    rules.checkDistinct(key === undefined ? items : items.map((it) => it.at(key)));
  });

const resourceFields = {
  source: text(rules.checkUrl),
  compression: text(rules.checkCompression),
  verification: object({ hash: text(rules.checkHash) }),
  httpHeaders: since(1, distinct(object({ 'name value': TEXT }, rules.checkHeader), 'name')),
};
const resource = object(resourceFields, rules.checkResource);
const referenceFields = { ...resourceFields, compression: since(1, resourceFields.compression) };

const ignition = object({
  version: TEXT,
  config: object({
    merge: distinct(object(referenceFields, rules.checkMergedConfig), 'source'),
    replace: object(referenceFields, rules.checkResource),
  }),
  timeouts: object({ 'httpResponseHeaders httpTotal': NUMBER }),
  security: object({
    tls: object({
      certificateAuthorities: distinct(object(referenceFields, rules.checkAuthority), 'source'),
    }),
  }),
  proxy: since(1, object({ 'httpProxy httpsProxy': TEXT, noProxy: distinct(TEXT) }, rules.checkProxy)),
});

const passwd = object({
  users: distinct(
    object({
      'name passwordHash gecos homeDir primaryGroup shell': TEXT,
      'noCreateHome noUserGroup noLogInit system': BOOLEAN,
      sshAuthorizedKeys: distinct(text(rules.checkSshKey)),
      groups: distinct(TEXT),
      uid: NUMBER,
      shouldExist: since(2, BOOLEAN),
    }),
    'name',
  ),
  groups: distinct(
    object({ 'name passwordHash': TEXT, gid: NUMBER, system: BOOLEAN, shouldExist: since(2, BOOLEAN) }),
    'name',
  ),
});

const node = {
  path: TEXT,
  overwrite: BOOLEAN,
  'user group': object({ id: NUMBER, name: TEXT }, rules.checkOwner),
};
const mode: Schema = { type: 'number', check: rules.checkMode };

const partition = object(
  {
    'label guid typeGuid': TEXT,
    'number sizeMiB startMiB': NUMBER,
    'wipePartitionEntry shouldExist': BOOLEAN,
    resize: since(2, BOOLEAN),
  },
  checkPartition,
);
const filesystem = object(
  {
    'device format path label uuid': TEXT,
    wipeFilesystem: BOOLEAN,
    options: list(TEXT),
    mountOptions: since(1, list(TEXT)),
  },
  checkFilesystem,
);
const raid = object(
  { 'name level': TEXT, devices: distinct(text(rules.checkPath)), spares: NUMBER, options: list(TEXT) },
  checkRaid,
);
const luks = object(
  {
    'name device label uuid': TEXT,
    keyFile: resource,
    options: list(TEXT),
    wipeVolume: BOOLEAN,
    clevis: object({
      tang: distinct(
        object({ 'url thumbprint': TEXT, advertisement: since(4, TEXT) }, rules.checkTang),
        'url',
      ),
      tpm2: BOOLEAN,
      threshold: NUMBER,
      custom: object({ 'pin config': TEXT, needsNetwork: BOOLEAN }, rules.checkClevisPin),
    }),
    discard: since(4, BOOLEAN),
    openOptions: since(4, distinct(TEXT)),
    cex: since(5, object({ enabled: BOOLEAN })),
  },
  checkLuks,
);

const storage = object(
  {
    disks: distinct(
      object({ device: TEXT, wipeTable: BOOLEAN, partitions: list(partition) }, checkDisk),
      'device',
    ),
    raid: distinct(raid, 'name'),
    filesystems: distinct(filesystem, 'device'),
    luks: since(2, distinct(luks, 'name')),
    files: list(object({ ...node, mode, contents: resource, append: list(resource) }, rules.checkFile)),
    directories: list(object({ ...node, mode })),
    links: list(object({ ...node, target: TEXT, hard: BOOLEAN })),
  },
  checkStorage,
);

const dropins = distinct(object({ 'name contents': TEXT }, checkDropin), 'name');
const unit = object({ 'name contents': TEXT, 'enabled mask': BOOLEAN, dropins }, checkUnit);

export const CONFIG = object(
  {
    ignition,
    passwd,
    storage,
    systemd: object({ units: distinct(unit, 'name') }, checkSystemd),
    kernelArguments: since(
      3,
      object({ 'shouldExist shouldNotExist': list(TEXT) }, rules.checkKernelArguments),
    ),
  },
  checkUnitPaths,
);
