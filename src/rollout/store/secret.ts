import { manifestOf, type SecretAddress } from '../../kinds/index.js';
import { API_GROUP } from '../../model/names.js';
import { annotationOf, nameOf, namespaceOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';

// Annotations of a composed Secret, or of the resource that wraps one.
const MACHINE = `${API_GROUP}/machine`;
const CONTENT_HASH = `${API_GROUP}/content-hash`;
const KEYS = `${API_GROUP}/keys`;
const USED = `${API_GROUP}/used`;
const RETAINED = `${API_GROUP}/retained`;

export interface ObservedSecret {
  /** Its composition resource name. */
  readonly key: string;
  readonly object: Value;
  readonly machine: string;
  /** Always the `v1` hash, which is safe inside a Secret. */
  readonly hash: string | undefined;
  /** The keys of its machine's `v2` hashes: see `opaque.ts`. */
  readonly keys: readonly string[];
  readonly data: Value;
  /** A live machine has referred to it, so its parts with `ignoreChanges` may be long out of date. */
  readonly used: boolean;
  /** An object that Crossplane no longer tracks may still use it, so it stays until the XR is deleted. */
  readonly retained: boolean;
  readonly address: SecretAddress;
}

export function readSecret(key: string, object: Value): ObservedSecret | undefined {
  const machine = annotationOf(object, MACHINE);
  if (machine === undefined) return undefined;
  const manifest = manifestOf(object);
  return {
    key,
    object,
    machine,
    hash: annotationOf(object, CONTENT_HASH),
    keys: annotationOf(object, KEYS)?.split(',') ?? [],
    data: manifest.at(['data']),
    used: annotationOf(object, USED) === 'true',
    retained: annotationOf(object, RETAINED) === 'true',
    address: { name: nameOf(manifest), namespace: namespaceOf(manifest) ?? '' },
  };
}

export function secretAnnotations({
  machine,
  hash,
  keys,
  used,
  retained,
}: Pick<ObservedSecret, 'machine' | 'hash'> & Partial<ObservedSecret>) {
  return {
    [MACHINE]: machine,
    [CONTENT_HASH]: hash,
    [KEYS]: keys?.length ? keys.join() : undefined,
    [USED]: used ? 'true' : undefined,
    [RETAINED]: retained ? 'true' : undefined,
  };
}
