import { ENTRY, WireType } from './tags.js';

/** The bytes are not the message that they should be. A body is found out only when it is read. */
export class MalformedRequest extends Error {
  constructor(cause: string) {
    super(`The bytes are not a RunFunctionRequest: ${cause}.`);
  }
}

/** A stretch of a buffer. Making one costs far less than a subarray. */
export interface Span {
  readonly bytes: Buffer;
  readonly start: number;
  readonly end: number;
}

export const EMPTY: Span = { bytes: Buffer.alloc(0), start: 0, end: 0 };

const MAX_VARINT_BYTES = 10;
const MAX_TAG = 2 ** 32 - 1;

/** Steps through a message's fields. As a Span it is the current field's payload, until the next step. */
export class FieldReader implements Span {
  bytes = EMPTY.bytes;
  start = 0;
  end = 0;
  tag = 0;
  /** Where the current field's tag begins. */
  fieldStart = 0;
  private limit = 0;

  constructor(message: Span) {
    this.enter(message);
  }

  enter(message: Span): void {
    this.bytes = message.bytes;
    this.limit = message.end;
    this.end = message.start;
  }

  next(): boolean {
    if (this.end === this.limit) return false;
    this.fieldStart = this.end;
    this.tag = this.varint();
    if (this.tag < 8 || this.tag > MAX_TAG) throw new MalformedRequest('a field has no valid number');
    const wireType = this.tag & 7;
    const length = wireType === WireType.delimited ? this.varint() : this.scalarLength(wireType);
    if (length > this.limit - this.end) throw new MalformedRequest('a field is cut short');
    this.start = this.end;
    this.end += length;
    return true;
  }

  /** The current payload, to keep. */
  payload(): Span {
    return { bytes: this.bytes, start: this.start, end: this.end };
  }

  /** The current field with its tag. */
  field(): Span {
    return { bytes: this.bytes, start: this.fieldStart, end: this.end };
  }

  private scalarLength(wireType: number): number {
    if (wireType === WireType.fixed64) return 8;
    if (wireType === WireType.fixed32) return 4;
    if (wireType !== WireType.varint) throw new MalformedRequest('a field has no valid wire type');
    const start = this.end;
    this.varint();
    const length = this.end - start;
    this.end = start;
    return length;
  }

  private varint(): number {
    const first = this.byte();
    return first < 0x80 ? first : this.longVarint(first);
  }

  private longVarint(first: number): number {
    let value = first & 0x7f;
    for (let count = 1, scale = 0x80; count < MAX_VARINT_BYTES; count++, scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw new MalformedRequest('a number is too long');
  }

  private byte(): number {
    if (this.end === this.limit) throw new MalformedRequest('a field is cut short');
    return this.bytes[this.end++] ?? 0;
  }
}

/** Protobuf would merge the two halves. No encoder writes that, and to read one half would be to misread. */
export const repeatedField = () => new MalformedRequest('a field that is not a list comes twice');

/** The payload of a field that is not a list. */
export function singular(message: Span, tag: number): Span | undefined {
  let found: Span | undefined;
  for (const fields = new FieldReader(message); fields.next();) {
    if (fields.tag !== tag) continue;
    if (found) throw repeatedField();
    found = fields.payload();
  }
  return found;
}

/** Reads one map entry after another. As a Span it is the entry's value, which is empty if left out. */
export class EntryReader implements Span {
  bytes = EMPTY.bytes;
  start = 0;
  end = 0;
  private keyStart = 0;
  private keyEnd = 0;
  private readonly fields = new FieldReader(EMPTY);

  read(entry: Span): this {
    const { fields } = this;
    this.bytes = entry.bytes;
    this.start = this.end = this.keyStart = this.keyEnd = 0;
    fields.enter(entry);
    while (fields.next()) {
      if (fields.tag === ENTRY.key) {
        this.keyStart = fields.start;
        this.keyEnd = fields.end;
      } else if (fields.tag === ENTRY.value) {
        if (this.end !== 0) throw repeatedField();
        this.start = fields.start;
        this.end = fields.end;
      }
    }
    return this;
  }

  key(): string {
    return this.bytes.toString('utf8', this.keyStart, this.keyEnd);
  }

  /** Compares without decoding, as long as the wanted key is ASCII. */
  hasKey(key: string): boolean {
    const length = this.keyEnd - this.keyStart;
    if (length < key.length) return false;
    for (let index = 0; index < key.length; index++) {
      const code = key.charCodeAt(index);
      if (code >= 0x80) return this.key() === key;
      if (code !== this.bytes[this.keyStart + index]) return false;
    }
    return length === key.length;
  }
}

/** A map field. `decode` must not keep the Span that it is given. */
export function readMap<T>(message: Span, tag: number, decode: (value: Span) => T): Map<string, T> {
  const map = new Map<string, T>();
  const entry = new EntryReader();
  for (const fields = new FieldReader(message); fields.next();) {
    if (fields.tag === tag) map.set(entry.read(fields).key(), decode(entry));
  }
  return map;
}

/** A repeated field. `decode` must not keep the Span that it is given. */
export function readList<T>(message: Span, tag: number, decode: (item: Span) => T): T[] {
  const list: T[] = [];
  for (const fields = new FieldReader(message); fields.next();) {
    if (fields.tag === tag) list.push(decode(fields));
  }
  return list;
}
