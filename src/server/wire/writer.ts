import { asBuffer } from '../../model/bytes.js';
import { BinaryWriter } from './protobuf.js';
import type { Span } from './span.js';
import { ENTRY, fieldNumberOf } from './tags.js';

/** Most machines get the same keys and annotations, so text up to this length is encoded once. */
const MAX_KEPT_TEXT = 1024;

/** google-protobuf's writer, by tag, with a watch on how much it has been given. */
export class Writer {
  private readonly writer = new BinaryWriter();
  private readonly texts = new Map<string, Uint8Array>();
  private payloadBytes = 0;

  /** `checkSize` may throw, which stops a message that is too large before the memory for all of it is taken. */
  constructor(private readonly checkSize: (bytes: number) => void = () => undefined) {}

  message(tag: number, writeFields: () => void): void {
    this.writer.writeMessage(fieldNumberOf(tag), this, writeFields);
  }

  /** One entry of a map. */
  entry(tag: number, key: string, writeValue: () => void): void {
    this.message(tag, () => {
      this.string(ENTRY.key, key);
      this.message(ENTRY.value, writeValue);
    });
  }

  varint(tag: number, value: number): void {
    this.writer.writeUint32(fieldNumberOf(tag), value);
  }

  double(tag: number, value: number): void {
    this.writer.writeDouble(fieldNumberOf(tag), value);
  }

  /** Not writeString, which throws on half of a surrogate pair. */
  string(tag: number, text: string): void {
    this.bytes(tag, text.length > MAX_KEPT_TEXT ? Buffer.from(text) : this.encoded(text));
  }

  bytes(tag: number, bytes: Uint8Array): void {
    this.count(bytes.length);
    this.writer.writeBytes(fieldNumberOf(tag), bytes);
  }

  /** Writes fields that are encoded already. */
  copy({ encoded, start, end }: Span): void {
    if (start === end) return;
    this.count(end - start);
    this.writer.writeSerializedMessage(encoded.bytes, start, end);
  }

  finish(): Buffer {
    const message = this.writer.getResultBuffer();
    this.checkSize(message.length);
    return asBuffer(message);
  }

  private encoded(text: string): Uint8Array {
    const known = this.texts.get(text);
    if (known) return known;
    const bytes = Buffer.from(text);
    this.texts.set(text, bytes);
    return bytes;
  }

  private count(bytes: number): void {
    this.payloadBytes += bytes;
    this.checkSize(this.payloadBytes);
  }
}
