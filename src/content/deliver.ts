import { isUtf8 } from 'node:buffer';
import { gzipSync } from 'node:zlib';
import { asBuffer, decodeBase64 } from '../model/bytes.js';
import type { Agent, Carrier, Payload } from '../model/recipe.js';
import { ContentError } from './diagnostics/content-error.js';
import { alterationOf } from './terraform.js';

/** One channel's parts as a single document, before any encoding for the kind. */
export interface JoinedContent {
  /** Names the sources in messages. */
  readonly origin: string;
  readonly plain: Uint8Array;
  readonly isMime: boolean;
  /** `Unreadable` is for content that cloud-init does not read, since no other agent is known to unpack gzip. */
  readonly compression: 'Auto' | 'Never' | 'Unreadable';
}

/** The size limit of a Secret that all channels share, and how much of it the others have used. */
export interface SharedLimit {
  readonly bytes: number;
  readonly used: number;
}

/** Encodes the content for the carrier. It is compressed only if it does not fit otherwise. */
export function deliver(
  joined: JoinedContent,
  agent: Agent | undefined,
  offered: Carrier,
  shared: SharedLimit,
): Payload {
  const isTextOnly = offered.cloudInitDecodes && (agent === 'Ignition' || agent === 'Windows');
  const carrier: Carrier = isTextOnly ? { ...offered, form: 'Text', guessesBase64: false } : offered;
  let payload = encode(joined, carrier, false);
  if (excess(payload, carrier, shared) && joined.compression === 'Auto' && carrier.form !== 'Text') {
    payload = encode(joined, carrier, true);
  }
  const tooMuch = excess(payload, carrier, shared);
  if (tooMuch) {
    const compressed = payload.layers.includes('gzip') ? ', even with gzip,' : '';
    const mayCompress = joined.compression === 'Never' && carrier.form !== 'Text';
    const fix = mayCompress ? 'set "compression: Auto"' : 'have the machine download large files';
    throw new ContentError(
      joined.origin,
      `the content${compressed} is ${tooMuch}; shorten it, or ${fix}`,
      'TooLarge',
    );
  }
  const alteration = payload.layers.includes('base64') ? undefined : alterationOf(payload.bytes, carrier);
  if (alteration !== undefined)
    throw new ContentError(joined.origin, `this kind's provider ${alteration}`, 'Unsupported');
  const { bytes, layers, size, plain } = payload;
  return agent ? { bytes, layers, size, plain, agent } : payload;
}

function encode({ origin, plain, isMime }: JoinedContent, carrier: Carrier, compress: boolean): Payload {
  const content = compress ? gzip(plain) : plain;
  if (carrier.form === 'Text' && !isUtf8(content)) {
    throw new ContentError(
      origin,
      `it is binary, and this kind carries only text; store it as UTF-8`,
      'Unsupported',
    );
  }
  if (carrier.stripsAllBase64 && decodeBase64(content)) {
    throw new ContentError(
      origin,
      `it is valid base64, which this kind's provider would decode; set "encoding: Base64" if that is meant`,
      'Unsupported',
    );
  }
  const base64 = needsBase64(content, carrier);
  const bytes = base64 ? Buffer.from(asBuffer(content).toString('base64')) : content;
  const sizes = { Content: content.length, Base64: Math.ceil(content.length / 3) * 4, Field: bytes.length };
  const applied = { mime: isMime, gzip: compress, base64 };
  const layers = (['mime', 'gzip', 'base64'] as const).filter((layer) => applied[layer]);
  return { bytes, layers, size: sizes[carrier.limit.counts], plain };
}

function needsBase64(content: Uint8Array, carrier: Carrier): boolean {
  const { form, guessesBase64 } = carrier;
  if (form === 'Base64') return true;
  if (form === 'TextOrBase64' && (!isUtf8(content) || content.includes(0))) return true;
  if (guessesBase64 && decodeBase64(content)) return true;
  return takesBase64(carrier) && alterationOf(content, carrier) !== undefined;
}

/** Whether the guest gets the content itself when the field holds its base64. */
export function takesBase64({ form, guessesBase64 }: Carrier): boolean {
  return form === 'Base64' || form === 'TextOrBase64' || guessesBase64 === true;
}

function gzip(bytes: Uint8Array): Uint8Array {
  // Higher levels save little, and take seconds on some large input.
  const packed = gzipSync(bytes, { level: bytes.length > 1 << 20 ? 3 : 6 });
  // zlib records the operating system in this byte. 255 means "unknown", and makes the output the same everywhere.
  packed[9] = 255;
  return packed;
}

/** Describes the size and the limit, if the payload does not fit. */
function excess(
  { size, bytes, layers }: Payload,
  { limit }: Carrier,
  shared: SharedLimit,
): string | undefined {
  if (size > limit.bytes) {
    const encoded = limit.counts === 'Base64' || (limit.counts === 'Field' && layers.includes('base64'));
    return `${size} bytes${encoded ? ' as base64' : ''}, and this kind's limit is ${limit.bytes}`;
  }
  const total = shared.used + bytes.length;
  if (total > shared.bytes)
    return `${total} bytes in all channels, and their Secret's limit is ${shared.bytes}`;
  return undefined;
}
