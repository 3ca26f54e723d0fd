import { asBuffer } from './bytes.js';
import { Problem } from './problem.js';
import { type Data, type Edit, type Json, MAX_BODY_DEPTH, type Path, type Value } from './value.js';

// Value and Edit over plain JSON, for documents that come from files. The server has its own over protobuf
// bytes, and a test holds the two to the same results.

type JsonObject = Record<string, Json>;

class JsonValue implements Value {
  #size: number | undefined;

  /** Never changed, so that many values can share it. */
  constructor(readonly data: Json | undefined) {}

  get type(): Value['type'] {
    if (this.data === undefined) return 'absent';
    if (this.data === null) return 'null';
    return Array.isArray(this.data) ? 'list' : (typeof this.data as Value['type']);
  }

  at(path: Path): Value {
    let json = this.data;
    for (const step of path) json = childOf(json, step);
    return new JsonValue(json);
  }

  keys(): string[] {
    return isObject(this.data) ? Object.keys(this.data) : [];
  }

  items(): Value[] {
    return Array.isArray(this.data) ? this.data.map((item) => new JsonValue(item)) : [];
  }

  text(): string | undefined {
    return typeof this.data === 'string' ? this.data : undefined;
  }

  json(): Json | undefined {
    return toJson(this.data, MAX_BODY_DEPTH);
  }

  size(): number {
    return (this.#size ??= this.data === undefined ? 0 : encodedSize(this.data));
  }
}

/** The length of protobuf's encoding of a google.protobuf.Value, without the tag and length that come before it. */
function encodedSize(json: Json): number {
  if (typeof json === 'string') return Buffer.byteLength(json);
  if (typeof json !== 'object' || json === null) return typeof json === 'number' ? 8 : 1;
  const field = (size: number) => 1 + Math.ceil((32 - Math.clz32(size | 1)) / 7) + size;
  const value = (item: Json) =>
    field(
      typeof item === 'number' || typeof item === 'boolean' || item === null
        ? 1 + encodedSize(item)
        : field(encodedSize(item)),
    );
  const sizes = Array.isArray(json)
    ? json.map(value)
    : Object.entries(json).map(([key, item]) => field(field(Buffer.byteLength(key)) + value(item)));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Views a copy of the data. */
export function jsonValue(data: Data | undefined): Value {
  return new JsonValue(toJson(data));
}

/** The document with the edits applied. The original is not changed. */
export function withEdits(document: Value, edits: readonly Edit[]): Value {
  return new JsonValue(
    edits.reduce((json, { path, value }) => edit(json, path, toJson(value)), toJson(document)),
  );
}

function edit(json: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const child = childOf(json, step);
  if (value === undefined && child === undefined) return json;
  const edited = edit(child, rest, value);

  if (typeof step === 'string') {
    const object = isObject(json) ? json : {};
    return edited === undefined
      ? mapFields(object, (it, key) => (key === step ? undefined : it))
      : { ...object, [step]: edited };
  }
  if (!Array.isArray(json) || child === undefined) {
    throw new RangeError('An edit names a list item that does not exist.');
  }
  return edited === undefined ? json.toSpliced(step, 1) : json.with(step, edited);
}

function childOf(json: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === 'number') return Array.isArray(json) ? json[step] : undefined;
  return isObject(json) && Object.hasOwn(json, step) ? json[step] : undefined;
}

function toJson(data: Data | undefined, levelsLeft = Infinity): Json | undefined {
  if (typeof data !== 'object' || data === null) return data;
  if (data instanceof JsonValue) return data.data;
  if (isValue(data)) return data.json();
  if (ArrayBuffer.isView(data)) return asBuffer(data).toString();
  if (levelsLeft === 0) {
    throw new Problem('TooLarge', `An object is nested deeper than the limit of ${MAX_BODY_DEPTH} levels.`);
  }
  if (Array.isArray(data)) return data.map((item: Data) => toJson(item, levelsLeft - 1) ?? null);
  return mapFields(data as Record<string, Data | undefined>, (field) => toJson(field, levelsLeft - 1));
}

/** Leaves out the fields that map to undefined. `__proto__` is a key like any other. */
function mapFields<T>(
  object: Record<string, T>,
  map: (field: T, key: string) => Json | undefined,
): JsonObject {
  let mapped: JsonObject = {};
  for (const key of Object.keys(object)) {
    const field = map(object[key] as T, key);
    if (field === undefined) continue;
    if (key === '__proto__') mapped = { ...mapped, [key]: field };
    else mapped[key] = field;
  }
  return mapped;
}

function isObject(json: Json | undefined): json is JsonObject {
  return typeof json === 'object' && json !== null && !Array.isArray(json);
}

/** JSON holds no function, so a user's key named `json` cannot pass for the method. */
function isValue(data: object): data is Value {
  return typeof (data as Partial<Value>).json === 'function';
}
