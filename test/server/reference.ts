// What the codec is held against: google-protobuf for the bytes, and plain objects for the meaning of edits.
import structs from 'google-protobuf/google/protobuf/struct_pb.js';
import protobuf from 'google-protobuf';
import type { Edit, Json, Path } from '../../src/model/value.js';

export type JsonObject = { [key: string]: Json };

export function encodeStruct(body: JsonObject): Buffer {
  return Buffer.from(structs.Struct.fromJavaScript(body).serializeBinary());
}

export function decodeStruct(bytes: Uint8Array): JsonObject {
  return structs.Struct.deserializeBinary(bytes).toJavaScript();
}

/** A length-delimited field that holds these parts. */
export function field(number: number, ...parts: (Uint8Array | string)[]): Buffer {
  const writer = new protobuf.BinaryWriter();
  writer.writeBytes(number, Buffer.concat(parts.map((part) => Buffer.from(part))));
  return Buffer.from(writer.getResultBuffer());
}

/** One entry of a map field. */
export function entry(number: number, key: string, ...value: (Uint8Array | string)[]): Buffer {
  return field(number, field(1, key), field(2, ...value));
}

/** The payload of the first length-delimited field with each number in turn. */
export function dig(bytes: Uint8Array, ...numbers: number[]): Buffer {
  if (numbers.length === 0) return Buffer.from(bytes);
  for (const reader = new protobuf.BinaryReader(bytes); reader.nextField(); reader.skipField()) {
    if (reader.getFieldNumber() === numbers[0]) return dig(reader.readBytes(), ...numbers.slice(1));
  }
  throw new Error(`There is no field ${numbers[0]}.`);
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function lookUp(document: Json | undefined, [step, ...rest]: Path): Json | undefined {
  if (step === undefined) return document;
  if (typeof step === 'number') return Array.isArray(document) ? lookUp(document[step], rest) : undefined;
  return isObject(document) && Object.hasOwn(document, step) ? lookUp(document[step], rest) : undefined;
}

export interface JsonEdit extends Edit {
  readonly value: Json | undefined;
}

/** Throws a RangeError for a list index that does not exist. */
export function edited(document: Json | undefined, { path, value }: JsonEdit): Json | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (value === undefined && lookUp(document, path) === undefined) return document;
  const child = edited(lookUp(document, [step]), { path: rest, value });
  if (typeof step === 'number') {
    if (!Array.isArray(document) || step >= document.length) throw new RangeError('No such item.');
    return child === undefined ? document.toSpliced(step, 1) : document.with(step, child);
  }
  const fields = new Map(isObject(document) ? Object.entries(document) : []);
  if (child === undefined) fields.delete(step);
  else fields.set(step, child);
  return Object.fromEntries(fields);
}
