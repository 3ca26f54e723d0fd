import { decodeBase64 } from '../model/bytes.js';
import { CHANNELS, type Channel } from '../model/channel.js';
import { Memo } from '../model/memo.js';
import { nameOf, namespaceOf, uidOf } from '../model/object.js';
import { attempt, Problem } from '../model/problem.js';
import { isSet, type Value } from '../model/value.js';
import type { ObjectReference } from './declarations.js';
import { hasUserDataHeader } from './header.js';
import { placeOf, type Place, type PlacedBytes } from './origin.js';
import { Empty, Missing } from './read-log.js';

/** A Secret, a ConfigMap or a step's credentials, as a map from keys to bytes. */
export interface DataObject {
  /** Names it in messages. */
  readonly what: string;
  readonly place: Place;
  /** Sorted. */
  readonly keys: readonly string[];
  /** Its keys are not for the XR's readers to know, so messages only count them. */
  readonly hidesKeys?: boolean;
  read(key: string): Uint8Array | undefined;
}

const USUAL_KEYS: Record<Channel, readonly string[]> = {
  userData: ['userdata', 'user-data', 'userData', 'value', 'cloud-init'],
  customData: ['customdata', 'custom-data', 'customData'],
  networkData: ['networkdata', 'network-data', 'networkData'],
};

export const isUsualKey = (key: string) => CHANNELS.some((channel) => USUAL_KEYS[channel].includes(key));

const MAX_KEYS_LISTED = 10;

export function dataObject(object: Value, kind: ObjectReference['kind'], what: string): DataObject {
  // The API server merges stringData into data, but a manifest in a local file may still have both.
  const maps =
    kind === 'Secret'
      ? [
          { field: 'stringData', base64: false },
          { field: 'data', base64: true },
        ]
      : [
          { field: 'data', base64: false },
          { field: 'binaryData', base64: true },
        ];
  function decode(key: string) {
    const map = maps.find(({ field }) => isSet(object.at([field, key])));
    if (map === undefined) return undefined;
    const text = object.at([map.field, key]).text();
    const bytes = text === undefined ? undefined : map.base64 ? decodeBase64(text) : Buffer.from(text);
    if (bytes) return bytes;
    const fix = map.base64
      ? `base64. Plain text goes under ${kind === 'Secret' ? 'stringData' : 'data'}`
      : 'a string';
    throw new Problem('InvalidContent', `${what}: ${map.field}.${key} must be ${fix}.`);
  }
  const decoded = new Memo<string, Uint8Array | undefined>();
  return {
    what,
    place: { ...placeOf(kind, namespaceOf(object) ?? '', nameOf(object)), uid: uidOf(object) || undefined },
    keys: [...new Set(maps.flatMap(({ field }) => object.at([field]).keys()))].sort(),
    read: (key) => decoded.get(key, () => decode(key)),
  };
}

/** The key that a provider would read, when the reference is in one of its own fields. */
export function providerKey(
  object: DataObject,
  { key, referral }: Pick<ObjectReference, 'key' | 'referral'>,
): string | undefined {
  const candidates =
    key === undefined ? referral?.keys : [key, ...(referral?.fallsBack ? referral.keys : [])];
  return candidates?.find((candidate) => (object.read(candidate)?.length ?? 0) > 0);
}

/** The key that a reference means. */
export function keyFor(
  object: DataObject,
  reference: ObjectReference,
  channel: Channel | undefined,
): string | undefined {
  const key = providerKey(object, reference) ?? reference.key ?? attempt(() => defaultKey(object, channel));
  if (typeof key === 'string') return key;
  const { keyIsOptional, keys = [] } = reference.referral ?? {};
  if (keyIsOptional) throw new Empty(`${object.what} has no key ${keys[0] ?? ''}`);
  if (key) throw key;
  return undefined;
}

/** The key for a reference that names none. A template value has no channel, and so no usual keys. */
export function defaultKey(object: DataObject, channel: Channel | undefined): string | undefined {
  const [first, second] = object.keys;
  if (first !== undefined && second === undefined && channel !== undefined && channel !== 'userData') {
    refuseUserDataKey(object, first, channel);
  }
  if (second === undefined) return first;
  const usual = channel ? USUAL_KEYS[channel].filter((key) => object.read(key) !== undefined) : [];
  if (usual.length === 1) return usual[0];
  throw new Problem('KeyNotFound', `${object.what} has ${listKeys(object)}. Name one with key.`);
}

/** One Secret often serves two channels. If its network data has not been added yet, its only key is the user data. */
function refuseUserDataKey(object: DataObject, key: string, channel: Channel): void {
  if (!USUAL_KEYS.userData.includes(key)) return;
  // `value` and `cloud-init` are also used for network data, so there the content decides.
  const source = { origin: object.what, bytes: object.read(key) ?? new Uint8Array() };
  if (!key.startsWith('user') && !hasUserDataHeader(source)) return;
  throw new Missing(
    'KeyNotFound',
    `${object.what} has no key for ${channel}, only the user data key ${key}`,
    `Add the key ${channel.toLowerCase()}, or set key in the reference if ${key} is meant`,
  );
}

export function readKey(
  object: DataObject,
  key: string | undefined,
  { encoding }: Pick<ObjectReference, 'encoding'>,
): PlacedBytes {
  if (key === undefined) throw new Missing('KeyNotFound', `${object.what} has no keys`, 'Add one');
  const bytes = object.read(key);
  if (bytes === undefined) {
    throw new Missing(
      'KeyNotFound',
      `${object.what} has no key ${key}`,
      `It has ${listKeys(object)}: add that key, or correct the reference`,
    );
  }
  const origin = `${object.what} key ${key}`;
  if (bytes.length === 0) throw new Empty(`${origin} is empty`);
  return { origin, bytes, encoding, place: { ...object.place, id: `${object.place.id}/${key}` } };
}

function listKeys({ keys, hidesKeys }: DataObject): string {
  if (keys.length === 0) return 'no keys';
  if (hidesKeys) return keys.length > 1 ? `${keys.length} keys` : 'one key';
  const more = keys.length > MAX_KEYS_LISTED ? ` and ${keys.length - MAX_KEYS_LISTED} more` : '';
  return `the key${keys.length > 1 ? 's' : ''} ${keys.slice(0, MAX_KEYS_LISTED).join(', ')}${more}`;
}
