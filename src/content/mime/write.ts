import { asBuffer } from '../../model/bytes.js';
import type { Label } from '../part.js';
import { type Piece, PrefixHasher } from '../prefix-hash.js';

export interface Attachment extends Label {
  readonly body: Uint8Array;
}

const hasher = new PrefixHasher();

/** A body is written as base64 if cloud-init would damage it as plain text, or if `mustHide` says so. */
export function writeMime(parts: readonly Attachment[], mustHide: (body: Uint8Array) => boolean): Uint8Array {
  const written = parts.map((part) => writePart(part, mustHide(part.body)));
  // No part can hold a digest of itself, so none can hold the boundary.
  const boundary = hasher.hash(written).slice(0, 32);
  const chunks: Uint8Array[] = [];
  let before = `Content-Type: multipart/mixed; boundary="${boundary}"\nMIME-Version: 1.0\n\n`;
  for (const { head, body } of written) {
    chunks.push(Buffer.from(`${before}--${boundary}\n${head}`), body);
    before = '\n';
  }
  chunks.push(Buffer.from(`${before}--${boundary}--\n`));
  return Buffer.concat(chunks);
}

function writePart({ type, filename, headers, body }: Attachment, hide: boolean): Piece {
  const encode = hide || !isPlainText(body);
  const lines = [
    `Content-Type: ${type}${type.startsWith('text/') ? '; charset="utf-8"' : ''}`,
    ...(encode ? ['Content-Transfer-Encoding: base64'] : []),
    ...(filename === undefined ? [] : [`Content-Disposition: attachment; filename="${filename}"`]),
    ...headers.map(([name, value]) => `${name}: ${value}`),
  ];
  return { head: `${lines.join('\n')}\n\n`, body: encode ? Buffer.from(wrappedBase64(body)) : body };
}

/** Machines share the bodies of cached parts, so each is scanned only once. */
const plainTexts = new WeakMap<Uint8Array, boolean>();

/** False for a body that is not ASCII, which cloud-init would destroy whatever charset is declared. */
function isPlainText(body: Uint8Array): boolean {
  const isPlain = plainTexts.get(body) ?? !/[^\t\n -~]/.test(asBuffer(body).toString('latin1'));
  plainTexts.set(body, isPlain);
  return isPlain;
}

function wrappedBase64(body: Uint8Array): string {
  return asBuffer(body)
    .toString('base64')
    .replace(/.{76}(?=.)/g, '$&\n');
}
