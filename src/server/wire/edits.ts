import type { Data, Edit, Value } from '../../model/value.js';
import { isPresent, valueOf, writeData, writeList } from './data.js';
import { FieldReader, MapEntry } from './reader.js';
import { EMPTY, spanOf } from './span.js';
import { TAGS } from './tags.js';
import { readStruct, readValue, type WireValue } from './wire-value.js';
import { Writer } from './writer.js';

/** A document while it is edited. Only the places on an edit's path are opened; the rest stays bytes. */
type Draft = ObjectDraft | ListDraft | Data | undefined;

class ObjectDraft {
  readonly changes = new Map<string, Draft>();
  constructor(readonly base: WireValue) {}
}

class ListDraft {
  constructor(readonly items: Draft[]) {}
}

const EMPTY_OBJECT = readStruct(EMPTY);

export function applyEdits(body: Value, edits: readonly Edit[]): Value {
  const draft = draftOf(body, edits);
  if (!isOpen(draft)) return valueOf(draft);
  const writer = new Writer();
  writeDraft(writer, draft);
  return readValue(spanOf(writer.finish()));
}

/** Writes a google.protobuf.Struct field: a body with its edits. An absent body is an empty one. */
export function writeBody(writer: Writer, tag: number, body: Data, edits: readonly Edit[]): void {
  const draft = open(draftOf(isPresent(body) ? body : EMPTY_OBJECT, edits));
  if (!(draft instanceof ObjectDraft)) throw new TypeError("A resource's body must be an object.");
  writeObject(writer, tag, draft);
}

function draftOf(body: Data, edits: readonly Edit[]): Draft {
  let draft: Draft = body;
  for (const { path, value } of edits) draft = edit(draft, path, 0, isPresent(value) ? value : undefined);
  return draft;
}

function edit(draft: Draft, path: Edit['path'], depth: number, value: Data | undefined): Draft {
  const step = path[depth];
  if (step === undefined) return value;
  const removes = value === undefined;
  const isLast = depth === path.length - 1;
  const place = open(draft);

  if (typeof step === 'number') {
    if (!(place instanceof ListDraft && step in place.items)) {
      if (removes) return draft;
      throw new RangeError('An edit names a list item that does not exist.');
    }
    if (removes && isLast) place.items.splice(step, 1);
    else place.items[step] = edit(place.items[step], path, depth + 1, value);
    return place;
  }

  if (removes && !(place instanceof ObjectDraft)) return draft;
  const object = place instanceof ObjectDraft ? place : new ObjectDraft(EMPTY_OBJECT);
  const { base, changes } = object;
  if (isLast) changes.set(step, value);
  else
    changes.set(step, edit(changes.has(step) ? changes.get(step) : base.child(step), path, depth + 1, value));
  return object;
}

function isOpen(draft: Draft): draft is ObjectDraft | ListDraft {
  return draft instanceof ObjectDraft || draft instanceof ListDraft;
}

/** Undefined for what is neither an object nor a list. */
function open(draft: Draft): ObjectDraft | ListDraft | undefined {
  if (isOpen(draft)) return draft;
  const value = valueOf(draft);
  if (value.type === 'object') return new ObjectDraft(value);
  return value.type === 'list' ? new ListDraft(value.items()) : undefined;
}

function writeDraft(writer: Writer, draft: Draft): void {
  if (draft instanceof ListDraft) writeList(writer, draft.items, writeDraft);
  else if (draft instanceof ObjectDraft) writeObject(writer, TAGS.Value.structValue, draft);
  else writeData(writer, draft);
}

/** A changed key keeps its place, and new keys come last. */
function writeObject(writer: Writer, tag: number, { base, changes }: ObjectDraft): void {
  const unwritten = new Set(changes.keys());
  const writeChange = (key: string) => {
    const draft = changes.get(key);
    if (!unwritten.delete(key) || !(isOpen(draft) || isPresent(draft))) return;
    writer.entry(TAGS.Struct.fields, key, () => {
      writeDraft(writer, draft);
    });
  };

  writer.message(tag, () => {
    // The fields between two changes are copied in one piece.
    let start = base.start;
    for (const fields = new FieldReader(base); fields.next();) {
      const key = fields.tag === TAGS.Struct.fields ? new MapEntry(fields).key() : undefined;
      if (key === undefined || !changes.has(key)) continue;
      writer.copy({ encoded: base.encoded, start, end: fields.fieldStart });
      writeChange(key);
      start = fields.end;
    }
    writer.copy({ encoded: base.encoded, start, end: base.end });
    unwritten.forEach(writeChange);
  });
}
