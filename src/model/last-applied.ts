import type { Data, Json, Value } from './value.js';

const CROSSPLANE_MANAGER = 'apiextensions.crossplane.io/composed';

/** The entry of an object's managedFields that records Crossplane's last apply. */
export function lastApplyOf(object: Value): Value | undefined {
  return object
    .at(['metadata', 'managedFields'])
    .items()
    .find(
      (it) =>
        it.at(['manager']).text()?.startsWith(CROSSPLANE_MANAGER) && it.at(['operation']).text() === 'Apply',
    );
}

/**
 * An observed resource as Crossplane last applied it, so that applying it again changes nothing. Applying the
 * whole observed object would not do: Crossplane would come to own the fields that the provider has filled in,
 * and would remove them at its next apply. With `pin`, the API server refuses it if the object has changed.
 */
export function asLastApplied(object: Value, { pin = false } = {}): Data {
  const fields = lastApplyOf(object)?.at(['fieldsV1']);
  const metadata = object.at(['metadata']);
  // An object that was restored from a backup, or given to `crossplane render`, has no record of an apply.
  const applied = fields
    ? { ...ownedFields(object, fields), metadata: ownedFields(metadata, fields.at(['f:metadata'])) }
    : { ...pick(object, object.keys()), metadata: pick(metadata, ['labels', 'annotations']) };
  return {
    ...applied,
    ...pick(object, ['apiVersion', 'kind']),
    status: undefined,
    metadata: {
      ...applied.metadata,
      ...pick(metadata, ['name', 'namespace']),
      resourceVersion: pin ? metadata.at(['resourceVersion']) : undefined,
    },
  };
}

function pick(object: Value, keys: readonly string[]): Record<string, Data> {
  return Object.fromEntries(keys.map((key) => [key, object.at([key])]));
}

// In Kubernetes' FieldsV1, `f:NAME` is a field, `k:{…}` the list item with those keys, and `v:…` the item
// with that value. A member with no members of its own is owned whole.

function owned(value: Value, fields: Value): Data {
  if (fields.keys().length === 0) return value;
  if (value.type === 'list') return ownedItems(value, fields);
  return value.type === 'object' ? ownedFields(value, fields) : value;
}

function ownedFields(object: Value, fields: Value): Record<string, Data> {
  const names = fields.keys().filter((key) => key.startsWith('f:'));
  return Object.fromEntries(
    names.map((key) => [key.slice(2), owned(object.at([key.slice(2)]), fields.at([key]))]),
  );
}

function ownedItems(list: Value, fields: Value): Data[] {
  const keyOf = keyFinder(fields.keys());
  return list.items().flatMap((item) => {
    const key = keyOf(item);
    return key === undefined ? [] : [owned(item, fields.at([key]))];
  });
}

/** Returns a function that finds which of the keys selects a list item, without trying each in turn. */
function keyFinder(keys: readonly string[]): (item: Value) => string | undefined {
  const byIdentity = new Map<string, string>();
  // The list's schema names its key fields, so all keys have the same ones, unless an item leaves one out.
  const nameLists = new Map<string, string[]>();
  for (const key of keys.filter((it) => /^[kv]:/.test(it))) {
    const json = JSON.parse(key.slice(2)) as Json;
    if (key.startsWith('v:')) byIdentity.set(valueIdentity(json), key);
    else {
      const keyFields = json as Record<string, Json>;
      const names = Object.keys(keyFields).sort();
      nameLists.set(JSON.stringify(names), names);
      byIdentity.set(
        keyIdentity(names, (name) => keyFields[name]),
        key,
      );
    }
  }
  const mostNamesFirst = [...nameLists.values()].sort((a, b) => b.length - a.length);
  return (item) => {
    if (mostNamesFirst.length === 0) return byIdentity.get(valueIdentity(item.json()));
    return mostNamesFirst
      .map((names) => byIdentity.get(keyIdentity(names, (name) => item.at([name]).json())))
      .find((key) => key !== undefined);
  };
}

const valueIdentity = (json: Json | undefined) => `v:${JSON.stringify(json)}`;

const keyIdentity = (names: readonly string[], read: (name: string) => Json | undefined) =>
  `k:${JSON.stringify(names.map((name) => ({ name, value: read(name) })))}`;
