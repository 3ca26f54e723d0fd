import { asBuffer } from '../../model/bytes.js';
import { BinaryWriter } from './protobuf.js';
import type { Span } from './span.js';
import { ENTRY, fieldNumberOf } from './tags.js';

/** google-protobuf's writer, by tag, with a watch on how much it has been given. */
export class Writer {
  private readonly writer = new BinaryWriter();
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
    const bytes = Buffer.from(text);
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

  private count(bytes: number): void {
    this.payloadBytes += bytes;
    this.checkSize(this.payloadBytes);
  }
}
