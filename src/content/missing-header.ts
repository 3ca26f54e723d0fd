import { asBuffer, fromBase64 } from './base64.js';
import { isGzip } from './decode.js';
import { flawAt, type Flaw } from './flaw.js';
import { detectExactFormat, detectType } from './formats.js';
import { isMime } from './mime/entity.js';
import { sourceText, type Text } from './text.js';

const HEADER_LINE = /^[ \t]{0,80}(#cloud-config|#cloud-boothook|## template: jinja|#! ?\/)/im;
const MISSPELLINGS = [
  [/^#{0,2} {0,4}cloud[-_ ]?(config|init)\b(?!:)/i, '#cloud-config'],
  [/^#{1,3} {0,4}template {0,4}: {0,4}jinja/i, '## template: jinja'],
  [/^(# {1,4}!|!#?|#) ?\/(usr|bin)\//, '#!'],
] as const;

export function hasHeader(value: string): boolean {
  return isMime(value.trimStart()) || (detectType(value) ?? detectExactFormat(value)) !== undefined;
}

/** Whether bytes are user data, or were plainly meant to be. */
export function resemblesUserData(bytes: Uint8Array): boolean {
  const value = asBuffer(bytes).toString();
  return isGzip(bytes) || hasHeader(value) || nearMiss(sourceText('', value)) !== undefined;
}

/** Finds the likely reason why a text begins with no header that is known. */
export function missingHeader(text: Text): Flaw {
  const flaw = (detail: string) => flawAt(text, 0, detail);
  if (text.value.trim() === '') return flaw('it is empty; give it content, or remove the reference');
  if (text.value.includes('\0')) return flaw('it holds NUL bytes, as UTF-16 does; save it as UTF-8');
  return (
    nearMiss(text) ??
    flaw(
      'it has no header, so cloud-init would ignore it; begin it with "#cloud-config" or "#!", or set "format: Opaque" if something else reads it',
    )
  );
}

function nearMiss(text: Text): Flaw | undefined {
  const start = text.value.trimStart().slice(0, 8192);
  const flaw = (detail: string) => flawAt(text, 0, detail);

  if (/^```\w*\n(#|\{\s*"ignition")/.test(start))
    return flaw('it is in a Markdown code fence; remove the lines of "```"');
  if (/^(\/\/|\/\*|#).*\n\s*\{\s*"ignition"/.test(start))
    return flaw('Ignition is JSON, which has no comments; remove this one');
  if (hidesHeader(start)) {
    return flaw(
      'it is base64, which cloud-init would ignore; store the plain text, or set "encoding: Base64" on the reference',
    );
  }
  const meant = MISSPELLINGS.find(([pattern]) => pattern.test(start))?.[1];
  if (meant)
    return flaw(`the header is misspelt, so cloud-init would ignore it all; write exactly "${meant}"`);

  const displaced = text.value.slice(0, 8192).search(HEADER_LINE);
  if (displaced > 0) {
    return flawAt(
      text,
      displaced,
      'the header is not the first line, so cloud-init would ignore it all; move it above any comment or "---"',
    );
  }
  if (/^variant: *["']?(fcos|flatcar|openshift|r4e|fiot)/m.test(start)) {
    return flaw('it is a Butane config, which no machine reads; turn it into Ignition with butane');
  }
  return undefined;
}

function hidesHeader(text: string, layers = 3): boolean {
  const packed = text.replace(/\s+/g, '');
  const bytes = fromBase64(packed.slice(0, packed.length - (packed.length % 4)));
  if (layers === 0 || !bytes?.length) return false;
  const inner = bytes.toString();
  return isGzip(bytes) || hasHeader(inner) || hidesHeader(inner, layers - 1);
}
