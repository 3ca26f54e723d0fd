import { Problem } from '../../model/problem.js';
import { MAX_BODY_DEPTH, type Json, type Path, type Value } from '../../model/value.js';
import { FieldReader, MapEntry, readList, readMap, repeatedField } from './reader.js';
import { bytesOf, EMPTY, textOf, type Encoded, type Span } from './span.js';
import { TAGS } from './tags.js';
import { countWork } from './time-slice.js';

/** Up to this many keys, comparing the bytes of each is quicker than decoding them all for a Map. */
const MAX_LISTED_KEYS = 32;
/** Kinds and names are read many times. Content is read once, and keeping it would double its memory. */
const MAX_KEPT_TEXT_BYTES = 256;

/** An entry of an object. */
class Member extends MapEntry {
  /** Kept so that the next path through it finds what has been read below it. */
  value: WireValue | undefined;
}

/** A Value over protobuf bytes. As a Span it is the payload: a Struct, a ListValue, text or a scalar. */
export class WireValue implements Value, Span {
  readonly encoded: Encoded;
  readonly start: number;
  readonly end: number;
  // Each object and list is read once, however many lookups pass through it.
  private members: Member[] | Map<string, Member> | undefined;
  private listItems: WireValue[] | undefined;
  private decodedText: string | undefined;

  constructor(
    readonly type: Value['type'],
    payload: Span,
  ) {
    this.encoded = payload.encoded;
    this.start = payload.start;
    this.end = payload.end;
  }

  at(path: Path): WireValue {
    return path.reduce(childOf, this);
  }

  child(step: string | number): WireValue {
    return typeof step === 'string' ? this.field(step) : (this.readItems()[step] ?? ABSENT);
  }

  keys(): string[] {
    return this.type === 'object' ? [...readMap(this, TAGS.Struct.fields, () => true).keys()] : [];
  }

  items(): WireValue[] {
    return [...this.readItems()];
  }

  text(): string | undefined {
    return this.type === 'string' ? this.string() : undefined;
  }

  json(): Json | undefined {
    return this.type === 'absent' ? undefined : this.decode(MAX_BODY_DEPTH);
  }

  size(): number {
    return this.end - this.start;
  }

  private string(): string {
    // The caller goes on to decode, unpack or hash it, so each byte counts as work.
    countWork(this.size());
    if (this.size() > MAX_KEPT_TEXT_BYTES) return textOf(this);
    return (this.decodedText ??= textOf(this));
  }

  /** The last entry with a key wins. */
  private field(key: string): WireValue {
    if (this.type !== 'object') return ABSENT;
    const members = (this.members ??= readMembers(this));
    const member = Array.isArray(members) ? lastWithKey(members, key) : members.get(key);
    return member ? (member.value ??= readValue(member)) : ABSENT;
  }

  private readItems(): readonly WireValue[] {
    return this.type === 'list' ? (this.listItems ??= readList(this, TAGS.ListValue.values, readValue)) : [];
  }

  private decode(levelsLeft: number): Json {
    if (this.type === 'string') return this.string();
    if (this.type === 'number') return this.encoded.bytes.readDoubleLE(this.start);
    if (this.type === 'boolean') return bytesOf(this).some((byte) => byte & 0x7f);
    if (this.type !== 'list' && this.type !== 'object') return null;
    if (levelsLeft === 0) {
      throw new Problem('TooLarge', `An object is nested deeper than the limit of ${MAX_BODY_DEPTH} levels.`);
    }
    const decodeChild = (child: Span) => readValue(child).decode(levelsLeft - 1);
    if (this.type === 'list') return readList(this, TAGS.ListValue.values, decodeChild);
    // Unlike assignment, fromEntries treats __proto__ as an ordinary key.
    return Object.fromEntries(readMap(this, TAGS.Struct.fields, decodeChild));
  }
}

export const ABSENT = new WireValue('absent', EMPTY);
const NULL = new WireValue('null', EMPTY);

/** Views a google.protobuf.Struct. */
export function readStruct(struct: Span | undefined): WireValue {
  return struct ? new WireValue('object', struct) : ABSENT;
}

/** Views a google.protobuf.Value. Like Crossplane, it reads one with no field set as null. */
export function readValue(message: Span): WireValue {
  let value: WireValue | undefined;
  for (const fields = new FieldReader(message); fields.next();) {
    const type = typeOf(fields.tag);
    if (!type) continue;
    if (value) throw repeatedField();
    value = new WireValue(type, fields);
  }
  return value ?? NULL;
}

function childOf(place: WireValue, step: string | number): WireValue {
  return place.child(step);
}

function readMembers(struct: Span): Member[] | Map<string, Member> {
  const members = readList(struct, TAGS.Struct.fields, (entry) => new Member(entry));
  if (members.length <= MAX_LISTED_KEYS) return members;
  const byKey = new Map<string, Member>();
  for (const member of members) byKey.set(member.key(), member);
  return byKey;
}

function lastWithKey(members: readonly Member[], key: string): Member | undefined {
  for (let index = members.length - 1; index >= 0; index--) {
    if (members[index]?.hasKey(key)) return members[index];
  }
  return undefined;
}

function typeOf(tag: number): Value['type'] | undefined {
  switch (tag) {
    case TAGS.Value.structValue:
      return 'object';
    case TAGS.Value.stringValue:
      return 'string';
    case TAGS.Value.listValue:
      return 'list';
    case TAGS.Value.numberValue:
      return 'number';
    case TAGS.Value.boolValue:
      return 'boolean';
    case TAGS.Value.nullValue:
      return 'null';
    default:
      return undefined;
  }
}
