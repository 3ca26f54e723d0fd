// Takes a snapshot of the fake cluster, and makes a cluster from one.
import { merge } from '../fake-cluster/api-server.js';
import { callDirectly, type Call } from '../fake-cluster/calls.js';
import { addressOf, ownerOf } from '../fake-cluster/objects.js';
import type { Requirements } from '../fake-cluster/pipeline.js';
import { START, World } from '../fake-cluster/world.js';
import { reportsReady } from '../real/support/machine-status.js';
import type { Body } from '../support/wire.js';
import { diff } from './merge-patch.js';

/** A Composition as data. */
export interface Setup {
  input: Body;
  /** What the earlier steps compose, by the XR's name and then by composition resource name. */
  resources: Record<string, Record<string, Body>>;
}

export interface StoredObject {
  /** The fields that were last applied. They go when the next apply leaves them out. */
  applied: Body;
  /** The fields that the API server, controllers and people have set. */
  added: Body;
  /** It is composed, but missing from its XR's `resourceRefs`. */
  forgotten?: true;
  /** For an XR, what the function last required. Crossplane begins the next reconcile with the answers. */
  required?: Requirements;
  /** For a machine that does not run the user data in its spec: what it booted with, or false if it is not running. */
  runs?: string | false;
}

export interface Snapshot {
  /** Since the fake cluster's clock started. */
  seconds: number;
  setup: Setup;
  /** By address. */
  objects: Record<string, StoredObject>;
}

const CROSSPLANE = `apiextensions.crossplane.io/composed/${'0123456789abcdef'.repeat(4)}`;

const wholeObject = ({ applied, added }: StoredObject) => merge(applied, undefined, added);

export const objectsIn = ({ objects }: Snapshot): Body[] => Object.values(objects).map(wholeObject);

export function emptyWorld(setup: Setup, call: Call): World {
  const world = new World({ input: setup.input, compose: (xr) => setup.resources[xr.metadata.name] });
  world.call = call;
  return world;
}

export function takeSnapshot(world: World, setup: Setup): Snapshot {
  const objects = Object.fromEntries(world.api.all().map((it) => [addressOf(it), store(world, it)]));
  return JSON.parse(JSON.stringify({ seconds: (world.clock.now - START) / 1000, setup, objects }));
}

function store({ api, crossplane, providers }: World, object: Body): StoredObject {
  const { apiVersion, kind, metadata } = object;
  const { name, namespace, ownerReferences, uid } = metadata;
  const [{ fieldsV1 }] = api.withManagedFields(object).metadata.managedFields;
  const identity = { apiVersion, kind, metadata: { name, namespace, ownerReferences } };
  const applied = merge(identity, undefined, pick(object, fieldsV1));
  const references = crossplane.references.get(ownerOf(object));
  const server = providers.servers.get(uid);
  return {
    applied,
    added: diff(applied, object),
    ...(references?.every((it) => addressOf(it) !== addressOf(object)) && { forgotten: true }),
    required: crossplane.requirements.get(uid)?.[0],
    ...(server && server.runs !== providers.contentOf(object) && { runs: server.runs ?? false }),
  };
}

/** The part of a value that a set of managed fields names. A list is taken whole. */
function pick(value: Body, fields: Body): Body {
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  const keys = Object.keys(value).filter((key) => `f:${key}` in fields);
  return Object.fromEntries(keys.map((key) => [key, pick(value[key], fields[`f:${key}`])]));
}

export function restore(snapshot: Snapshot, call: Call = callDirectly): World {
  const world = emptyWorld(snapshot.setup, call);
  const { api, clock, crossplane, providers } = world;
  clock.now += snapshot.seconds * 1000;
  const stored = Object.values(snapshot.objects);

  // It takes several writes to put an object back, and controllers must see only the result.
  const watchers = api.watchers.splice(0);
  for (const { applied, added } of stored) {
    const { generation, resourceVersion } = added.metadata;
    api.apply(applied, ownerOf(applied) ? CROSSPLANE : undefined);
    api.patch(applied, added);
    api.revision = Number(resourceVersion) - 1;
    api.patch(applied, { metadata: { generation, resourceVersion } });
  }
  api.revision = Math.max(...api.all().map((it) => Number(it.metadata.resourceVersion)));
  api.watchers.push(...watchers);
  for (const object of api.all()) for (const watcher of watchers) watcher(undefined, object);

  const storedAs = (object: Body) => snapshot.objects[addressOf(object)];
  for (const xr of world.composites()) {
    const references = world.composedBy(xr).filter((it) => !storedAs(it).forgotten);
    crossplane.references.set(xr.metadata.uid, references);
    crossplane.requirements.set(xr.metadata.uid, [storedAs(xr).required]);
  }
  for (const machine of providers.machines()) {
    const { runs = providers.contentOf(machine) } = storedAs(machine);
    providers.servers.set(machine.metadata.uid, {
      runs: runs === false ? undefined : runs,
      boots: 0,
      ready: reportsReady(machine),
      hostState: machine.status?.provisioning?.state,
    });
  }
  return world;
}
