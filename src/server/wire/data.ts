import type { Data, Value } from '../../model/value.js';
import { spanOf } from './span.js';
import { TAGS } from './tags.js';
import { ABSENT, readValue, WireValue } from './wire-value.js';
import { Writer } from './writer.js';

/** Encodes data and views the result. */
export function valueOf(data: Data | undefined): WireValue {
  if (data instanceof WireValue) return data;
  if (!isPresent(data)) return ABSENT;
  const writer = new Writer();
  writeData(writer, data);
  return readValue(spanOf(writer.finish()));
}

export function isPresent(data: Data | undefined): data is Data {
  return data !== undefined && !(isValue(data) && data.type === 'absent');
}

/** Writes the inside of a google.protobuf.Value. An absent list item is written as null, as JSON.stringify does. */
export function writeData(writer: Writer, data: Data | undefined): void {
  if (typeof data === 'string') writer.string(TAGS.Value.stringValue, data);
  else if (typeof data === 'number') writer.double(TAGS.Value.numberValue, data);
  else if (typeof data === 'boolean') writer.varint(TAGS.Value.boolValue, Number(data));
  else if (data === null || data === undefined) writer.varint(TAGS.Value.nullValue, 0);
  else if (isValue(data)) writeValue(writer, data);
  else if (ArrayBuffer.isView(data)) writer.bytes(TAGS.Value.stringValue, data);
  else if (isList(data)) writeList(writer, data, writeData);
  else {
    writer.message(TAGS.Value.structValue, () => {
      for (const [key, field] of Object.entries(data)) {
        if (!isPresent(field)) continue;
        writer.entry(TAGS.Struct.fields, key, () => {
          writeData(writer, field);
        });
      }
    });
  }
}

export function writeList<T>(
  writer: Writer,
  items: readonly T[],
  writeItem: (writer: Writer, item: T) => void,
): void {
  writer.message(TAGS.Value.listValue, () => {
    for (const item of items)
      writer.message(TAGS.ListValue.values, () => {
        writeItem(writer, item);
      });
  });
}

const COPIED: Partial<Record<Value['type'], number>> = {
  string: TAGS.Value.stringValue,
  object: TAGS.Value.structValue,
  list: TAGS.Value.listValue,
};

function writeValue(writer: Writer, value: Value): void {
  const tag = COPIED[value.type];
  if (tag && value instanceof WireValue)
    writer.message(tag, () => {
      writer.copy(value);
    });
  else writeData(writer, value.json());
}

function isList(data: Data): data is readonly Data[] {
  return Array.isArray(data);
}

/** JSON cannot hold a function, so a user's object with a key named `json` is not mistaken for a Value. */
function isValue(data: Data): data is Value {
  return typeof data === 'object' && data !== null && typeof (data as Partial<Value>).json === 'function';
}
