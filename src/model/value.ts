export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** Object keys and list indexes, from the outside in. */
export type Path = readonly (string | number)[];

/**
 * A read-only place in a JSON document, which is decoded only as far as it is read.
 * A place that holds nothing is a Value too, so lookups chain without checks.
 */
export interface Value {
  readonly type: 'absent' | 'null' | 'boolean' | 'number' | 'string' | 'list' | 'object';
  at(path: Path): Value;
  /** An object's keys; none for any other type. */
  keys(): string[];
  /** A list's items; none for any other type. */
  items(): Value[];
  /** A string's text; undefined for any other type. */
  text(): string | undefined;
  /** Everything from here down. Throws a TooLarge problem past MAX_BODY_DEPTH levels. */
  json(): Json | undefined;
  /** The size in bytes of everything from here down, as protobuf encodes it. It decodes nothing. */
  size(): number;
}

export const MAX_BODY_DEPTH = 200;

/** JSON to write. A Value in it is copied undecoded, bytes are UTF-8 text, and an undefined or absent field is left out. */
export type Data =
  | null
  | boolean
  | number
  | string
  | Uint8Array
  | Value
  | readonly Data[]
  | { readonly [key: string]: Data | undefined };

/**
 * Sets a place in a document, making the objects that lead to it. An undefined or absent value removes
 * the key and makes nothing. Edits apply in order, and a list index must exist already.
 */
export interface Edit {
  readonly path: Path;
  readonly value: Data | undefined;
}

/** Kubernetes treats null as unset. */
export function isSet(value: Value): boolean {
  return value.type !== 'absent' && value.type !== 'null';
}
