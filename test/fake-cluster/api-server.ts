import type { Body } from '../support/wire.js';
import { addressOf, isEqual, isTerminating, Objects } from './objects.js';

export { isTerminating };

/** 409: the object has changed since it was read. */
export class Conflict extends Error {}
/** 422: the object fails its schema or a validation rule. */
export class Invalid extends Error {}
/** Any other refusal, such as a full quota or a namespace that does not exist. */
export class Refused extends Error {}

/** Called after each write. `before` is undefined for a creation, and `after` once the object is gone. */
export type Watcher = (before: Body | undefined, after: Body | undefined) => void;

/** As much of Kubernetes as Crossplane relies on: versions, server-side apply, admission and finalizers. */
export class ApiServer extends Objects {
  readonly watchers: Watcher[] = [];
  /** Counts every write that changed something. */
  revision = 0;
  readonly missingNamespaces = new Set<string>();
  /** The most Secrets that each namespace may hold. */
  secretQuota = Infinity;
  /** Real UIDs are random. Two worlds that differ in this differ in nothing that a reader of machines can see. */
  secretUidPrefix = '';
  /** Named validation rules, as a CRD or a webhook has. An apply is `Invalid` if one returns false. */
  readonly validations = new Map<string, (after: Body, before: Body | undefined) => boolean>();
  /** For each version of an object, the last apply before it and who made it. */
  readonly #applied = new WeakMap<Body, { manager: string; fields: Body; time: string }>();
  readonly #withManagedFields = new WeakMap<Body, Body>();

  constructor(private readonly clock: { now: number }) {
    super();
  }

  /** Server-side apply. Each object has one applier. A stated version must be current, unless the object is new. */
  apply({ metadata: { resourceVersion, ...metadata }, ...rest }: Body, manager = 'kubectl'): Body {
    const fields = { ...rest, metadata };
    const before = this.get(fields);
    if (before && resourceVersion && resourceVersion !== before.metadata.resourceVersion)
      throw new Conflict();
    if (before?.immutable && !isEqual(before.data, rest.data)) {
      throw new Error(`${addressOf(fields)} is immutable.`);
    }
    const base = before ?? {
      metadata: {
        uid: (rest.kind === 'Secret' ? this.secretUidPrefix : '') + uidFor(this.revision + 1),
        creationTimestamp: this.timestamp(),
      },
    };
    const previous = before && this.#applied.get(before)?.fields;
    const after = merge(base, previous, fields);
    this.#admit(after, before);
    // An apply that only changes which fields it owns is a write too, since managedFields change.
    if (after === before && haveSameKeys(previous, fields)) return before;
    return this.#write(before, after, { manager, fields, time: this.timestamp() });
  }

  /** A JSON merge patch by someone else: null removes a field, and so does leaving out one of `previous`. */
  patch(reference: Body, patch: Body, previous?: Body): Body {
    const before = this.get(reference);
    const after = merge(before, previous, patch);
    return after === before ? before : this.#write(before, after);
  }

  delete(reference: Body): void {
    const object = this.get(reference);
    if (!object || isTerminating(object)) return;
    if (object.metadata.finalizers) this.patch(object, { metadata: { deletionTimestamp: this.timestamp() } });
    else this.finalize(object);
  }

  finalize(reference: Body): void {
    const object = this.get(reference);
    if (object) this.#write(object, undefined);
  }

  /** An object as a client gets it. The store leaves managedFields out, which keeps it quick and tests short. */
  withManagedFields(object: Body): Body {
    if (!this.#withManagedFields.has(object)) {
      const { manager, fields, time } = this.#applied.get(object);
      const { apiVersion, metadata } = object;
      const entry = { manager, operation: 'Apply', apiVersion, time, fieldsType: 'FieldsV1' };
      const managedFields = [{ ...entry, fieldsV1: fieldsV1(fields) }];
      this.#withManagedFields.set(object, { ...object, metadata: { ...metadata, managedFields } });
    }
    return this.#withManagedFields.get(object);
  }

  timestamp(): string {
    return new Date(this.clock.now).toISOString().replace(/\.\d+/, '');
  }

  #admit(after: Body, before: Body | undefined): void {
    const { namespace } = after.metadata;
    if (!before && this.missingNamespaces.has(namespace)) throw new Refused(`No namespace ${namespace}.`);
    for (const [rule, holds] of this.validations) if (!holds(after, before)) throw new Invalid(rule);
    if (before || after.kind !== 'Secret' || this.secretQuota === Infinity) return;
    const used = this.ofKind('Secret').filter((it) => it.metadata.namespace === namespace).length;
    if (used >= this.secretQuota) throw new Refused('Exceeded quota.');
  }

  #write(before: Body | undefined, changed: Body | undefined, applied = this.#applied.get(before)): Body {
    const resourceVersion = String(++this.revision);
    const after = changed && { ...changed, metadata: { ...changed.metadata, resourceVersion } };
    if (after?.spec && after.spec !== before?.spec)
      after.metadata.generation = (before?.metadata.generation ?? 0) + 1;
    if (after) this.#applied.set(after, applied);
    this.record(before, after);
    for (const watcher of this.watchers) watcher(before, after);
    return after;
  }
}

/** As with real ones, a later UID may sort first. */
const uidFor = (revision: number) => `${(revision * 61) % 97}-${revision}`;

/** The revision that created an object. */
export const serialOf = ({ metadata }: Body) => Number(metadata.uid.split('-')[1]);

const isMap = (value: unknown): value is Body =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const mapAt = (object: Body | undefined, key: string) => (isMap(object?.[key]) ? object[key] : undefined);

/**
 * Sets what is wanted, and takes out what was applied before and no longer is. Lists are atomic.
 * Returns `live` itself when that changes nothing.
 */
export function merge(live: Body | undefined, applied: Body | undefined, wanted: Body): Body {
  let merged = live ?? {};
  function set(key: string, value: unknown) {
    if (value === merged[key] || (Array.isArray(value) && isEqual(value, merged[key]))) return;
    if (merged === live) merged = { ...live };
    if (value === undefined) delete merged[key];
    else merged[key] = value;
  }
  for (const key in applied) {
    if (key in wanted || applied[key] === undefined) continue;
    const rest = isMap(applied[key]) && isMap(merged[key]) ? merge(merged[key], applied[key], {}) : {};
    set(key, Object.keys(rest).length > 0 ? rest : undefined);
  }
  for (const key in wanted) {
    const value = wanted[key];
    set(key, isMap(value) ? merge(mapAt(merged, key), mapAt(applied, key), value) : (value ?? undefined));
  }
  return merged;
}

function haveSameKeys(a: unknown, b: unknown): boolean {
  if (a === b || !isMap(a) || !isMap(b)) return true;
  for (const key in a) if (a[key] !== undefined && b[key] === undefined) return false;
  for (const key in b) {
    if (b[key] !== undefined && (a[key] === undefined || !haveSameKeys(a[key], b[key]))) return false;
  }
  return true;
}

/** An object's type, name and UID belong to no manager, and owner references are a list keyed by UID. */
function fieldsV1(applied: Body): Body {
  const { labels, annotations, generateName, ownerReferences } = applied.metadata;
  const metadata = { labels, annotations, generateName };
  const set = fieldSet({ ...applied, apiVersion: undefined, kind: undefined, metadata });
  const owners = ownerReferences?.map(({ uid }: Body) => [`k:${JSON.stringify({ uid })}`, {}]);
  if (owners) set['f:metadata']['f:ownerReferences'] = Object.fromEntries(owners);
  return set;
}

function fieldSet(value: unknown): Body {
  const entries = isMap(value) ? Object.entries(value).filter(([, it]) => it !== undefined) : [];
  return Object.fromEntries(entries.map(([key, it]) => [`f:${key}`, fieldSet(it)]));
}
