// How providers and datasources decode what they are given. Written from their sources, not from ours.
import { gunzipSync } from 'node:zlib';

const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

type Field = string | Buffer | undefined;

export const asIs = (field: Field) => (field === undefined ? undefined : Buffer.from(field));

export function base64(field: Field) {
  if (field === undefined) return undefined;
  if (!BASE64.test(String(field))) throw new Error('The provider needs base64 here.');
  return Buffer.from(String(field), 'base64');
}

/** Go's decoder passes over line breaks. */
export function base64IfValid(field: Field) {
  const text = field?.toString('latin1').replace(/[\r\n]/g, '');
  return text && BASE64.test(text) ? base64(text) : asIs(field);
}

/** Terraform keeps every string in Unicode's NFC. */
export const inNfc = (field: Field) => field?.toString().normalize('NFC');

export function throughTerraform(field: Field) {
  if (field?.includes('${') || field?.includes('%{')) throw new Error('Terraform would evaluate this.');
  return inNfc(field);
}

export function everyBase64LayerOff(field: Field) {
  const decoded = base64IfValid(field);
  return decoded && !decoded.equals(asIs(field)) ? everyBase64LayerOff(decoded) : decoded;
}

export const isGzip = (bytes: Buffer) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** The text that cloud-init gets out of gzip and out of a MIME message of one part. */
export function unwrapped(bytes: Buffer) {
  const text = (isGzip(bytes) ? gunzipSync(bytes) : bytes).toString();
  const parts = text.startsWith('Content-Type: multipart/') && text.split(/\r?\n--\S+\r?\n/).slice(1, -1);
  if (!parts || parts.length !== 1) return text;
  const [, headers, body] = /^([^]*?)\r?\n\r?\n([^]*)$/.exec(parts[0]);
  return /^Content-Transfer-Encoding: base64/im.test(headers) ? Buffer.from(body, 'base64').toString() : body;
}
