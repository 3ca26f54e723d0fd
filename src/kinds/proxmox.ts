// On Proxmox the user data is a resource of its own, a snippet, and a virtual machine names it by its ID.
import { onceFor } from '../model/once.js';
import { groupOf, kindOf, nonEmpty } from '../model/object.js';
import { sortedByKey } from '../model/order.js';
import { isSet, type Value } from '../model/value.js';
import type { ComposedResources, Kind, SnippetUser } from './kind.js';
import { blockLayout, INLINE_LIMIT } from './layouts.js';
import { bothScopes, forProvider, parameter, readyAndSynced, switchedOn } from './managed-resource.js';
import { manifestOf, wrap } from './provider-kubernetes.js';

const text = (resource: Value, ...path: (string | number)[]) =>
  nonEmpty(parameter(manifestOf(resource), ...path)) ?? '';
const idOf = (file: Value) =>
  `${text(file, 'datastoreId')}:snippets/${text(file, 'sourceRaw', 0, 'fileName')}`;

function isOf({ kind, groups }: Kind, resource: Value): boolean {
  const manifest = manifestOf(resource);
  return kindOf(manifest) === kind && Object.hasOwn(groups, groupOf(manifest));
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}

const usersIn = onceFor(indexUsers);
const usersOf = (file: Value, xr: ComposedResources) => usersIn(xr)(file);

function indexUsers({ desired }: ComposedResources): (file: Value) => readonly SnippetUser[] {
  const resources = sortedByKey(desired);
  const files = groupBy(
    resources.filter(([, body]) => isOf(proxmoxFile, body)),
    ([, body]) => idOf(body),
  );
  // Each node has its own local datastore, so several files can have one ID. A shared datastore serves every node.
  const keyOf = (id: string, resource: Value) =>
    files.get(id)?.length === 1 ? id : `${text(resource, 'nodeName')}/${id}`;
  const users = groupBy(
    resources
      .filter(([, body]) => isOf(proxmoxMachine, body))
      .map(([name, body]) => ({
        name,
        body,
        kind: manifestOf(body) === body ? proxmoxMachine : wrap(proxmoxMachine),
      })),
    ({ body }) => keyOf(text(body, 'initialization', 0, 'userDataFileId'), body),
  );
  return (file) => users.get(keyOf(idOf(file), file)) ?? [];
}

function holdsOtherData(file: Value, xr: ComposedResources): boolean {
  const isSnippet = ['', 'snippets'].includes(text(file, 'contentType'));
  if (!isSnippet || !isSet(manifestOf(file).at(forProvider('sourceRaw', 0)))) return true;
  // A file cannot be created without data, so one that has none is waiting for the function's.
  return text(file, 'sourceRaw', 0, 'data') !== '' && usersOf(file, xr).length === 0;
}

export const proxmoxFile: Kind = {
  title: 'Proxmox EnvironmentFile',
  kind: 'EnvironmentFile',
  groups: bothScopes('virtualenvironmentfile.proxmoxbpg', 'crossplane.io'),
  noun: 'snippet',
  role: 'Machine',
  onWrite: 'Refused',
  carriers: {
    userData: {
      form: 'Text',
      limit: INLINE_LIMIT,
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
  },
  snippet: { usersOf, holdsOtherData },
  layout: (file) => blockLayout(file, forProvider('sourceRaw'), 'data'),
  pollsSlowly: true,
  ...readyAndSynced,
  // Two files with one name are the same file.
  exclusiveField: () => forProvider('sourceRaw', 0, 'fileName'),
};

/** Proxmox deletes each volume whose name has the machine's ID, and leaves those of other machines. */
function ownsExistingDisk(machine: Value): boolean {
  const prefix = `vm-${JSON.stringify(parameter(machine, 'vmId').json() ?? null)}-`;
  return parameter(machine, 'disk')
    .items()
    .some((disk) => disk.at(['pathInDatastore']).text()?.includes(prefix));
}

const proxmoxMachine: Kind = {
  ...proxmoxFile,
  title: 'Proxmox EnvironmentVM',
  kind: 'EnvironmentVM',
  groups: bothScopes('virtualenvironmentvm.proxmoxbpg', 'crossplane.io'),
  snippet: undefined,
  blocks: (machine) => switchedOn(machine, 'protection'),
  blocksSuccessor: (desired) =>
    ownsExistingDisk(desired)
      ? 'its disk.pathInDatastore names a volume of its own vmId, which is deleted with it'
      : undefined,
};
