import protobuf from 'google-protobuf';

// The published types are those of google-protobuf 3.
declare module 'google-protobuf' {
  interface BinaryReader {
    getTag(): number;
    /** Returns the length of the payload. */
    skipDelimitedField(): number;
  }
}

export const { BinaryReader, BinaryWriter } = protobuf;
export type BinaryReader = protobuf.BinaryReader;
export type BinaryWriter = protobuf.BinaryWriter;
