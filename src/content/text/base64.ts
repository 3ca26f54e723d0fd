export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Undefined unless the text is padded base64. `Buffer.from` alone accepts anything. */
function strictBase64(text: string): Buffer | undefined {
  const valid = text.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(text.replace(/==?$/, ''));
  return valid ? Buffer.from(text, 'base64') : undefined;
}

/** Reads base64 as people save it: wrapped, indented or with a byte order mark. */
export function fromBase64(text: string): Buffer | undefined {
  return strictBase64(text.replace(/\s+/g, ''));
}

/** Reads base64 as providers do, with Go's `StdEncoding`: only line breaks are skipped. */
export function fromProviderBase64(bytes: Uint8Array): Buffer | undefined {
  const text = asBuffer(bytes).toString('latin1');
  return strictBase64(text.replace(/[\r\n]+/g, ''));
}
