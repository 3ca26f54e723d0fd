import { asBuffer } from '../../model/bytes.js';
import { BinaryReader } from './protobuf.js';

/** An encoded message. All who read in it share one reader, since making one costs more than reading a field. */
export interface Encoded {
  readonly bytes: Buffer;
  readonly reader: BinaryReader;
}

/** A range of an encoded message. It is much cheaper to create than a subarray. */
export interface Span {
  readonly encoded: Encoded;
  readonly start: number;
  readonly end: number;
}

export function spanOf(bytes: Uint8Array): Span {
  return {
    encoded: { bytes: asBuffer(bytes), reader: new BinaryReader(bytes) },
    start: 0,
    end: bytes.length,
  };
}

export const EMPTY = spanOf(new Uint8Array());

/** A view, not a copy. */
export function bytesOf({ encoded, start, end }: Span): Buffer {
  return encoded.bytes.subarray(start, end);
}

export function textOf({ encoded, start, end }: Span): string {
  return encoded.bytes.toString('utf8', start, end);
}
