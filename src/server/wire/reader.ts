import type { Encoded, Span } from './span.js';
import { ENTRY } from './tags.js';
import { countWork } from './time-slice.js';

/** The bytes are not a valid request. Bodies are decoded lazily, so any later read may throw this too. */
export class MalformedRequest extends Error {
  constructor(cause: string) {
    super(`The bytes are not a RunFunctionRequest: ${cause}.`);
  }
}

/** Steps through a message's fields. As a Span it is the current field's payload, until the next step. */
export class FieldReader implements Span {
  readonly encoded: Encoded;
  start = 0;
  end = 0;
  tag = 0;
  /** Where the current field's tag begins. */
  fieldStart = 0;
  private readonly limit: number;

  constructor(message: Span) {
    this.encoded = message.encoded;
    this.end = message.start;
    this.limit = message.end;
  }

  next(): boolean {
    if (this.end === this.limit) return false;
    countWork(1);
    this.fieldStart = this.end;
    const { reader } = this.encoded;
    try {
      // Others have moved the reader since the last step.
      reader.reset();
      reader.advance(this.fieldStart);
      reader.nextField();
      this.tag = reader.getTag();
      if (reader.isDelimited()) {
        const length = reader.skipDelimitedField();
        this.start = reader.getCursor() - length;
      } else {
        this.start = reader.getCursor();
        reader.skipField();
      }
    } catch {
      throw new MalformedRequest('a field cannot be read');
    }
    this.end = reader.getCursor();
    if (this.end > this.limit) throw new MalformedRequest('a field runs past the end of its message');
    return true;
  }

  /** The current payload, as a Span that stays valid after the next step. */
  payload(): Span {
    return { encoded: this.encoded, start: this.start, end: this.end };
  }

  /** The current field with its tag. */
  field(): Span {
    return { encoded: this.encoded, start: this.fieldStart, end: this.end };
  }
}

/** Protobuf merges a message field that occurs twice. No encoder writes that, and reading only one would be wrong. */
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

/** One entry of a map. As a Span it is the entry's value, which is empty if left out. */
export class MapEntry implements Span {
  readonly encoded: Encoded;
  readonly start: number = 0;
  readonly end: number = 0;
  private readonly keyStart: number = 0;
  private readonly keyEnd: number = 0;

  constructor(entry: Span) {
    this.encoded = entry.encoded;
    for (const fields = new FieldReader(entry); fields.next();) {
      if (fields.tag === ENTRY.key) {
        this.keyStart = fields.start;
        this.keyEnd = fields.end;
      } else if (fields.tag === ENTRY.value) {
        if (this.end !== 0) throw repeatedField();
        this.start = fields.start;
        this.end = fields.end;
      }
    }
  }

  key(): string {
    return this.encoded.bytes.toString('utf8', this.keyStart, this.keyEnd);
  }

  /** Compares without decoding, as long as the wanted key is ASCII. */
  hasKey(key: string): boolean {
    const length = this.keyEnd - this.keyStart;
    if (length < key.length) return false;
    // Annotations and labels begin alike, so keys of one length are compared from the end.
    const step = length === key.length ? -1 : 1;
    for (let index = step < 0 ? length - 1 : 0; index >= 0 && index < key.length; index += step) {
      const code = key.charCodeAt(index);
      if (code >= 0x80) return this.key() === key;
      if (code !== this.encoded.bytes[this.keyStart + index]) return false;
    }
    return length === key.length;
  }
}

export function readMap<T>(message: Span, tag: number, decode: (value: Span) => T): Map<string, T> {
  const map = new Map<string, T>();
  for (const fields = new FieldReader(message); fields.next();) {
    if (fields.tag !== tag) continue;
    const entry = new MapEntry(fields);
    map.set(entry.key(), decode(entry));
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
