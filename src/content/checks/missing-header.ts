import { asBuffer } from '../../model/bytes.js';
import { errorAt, type ContentError } from '../diagnostics/content-error.js';
import { detectExactFormat, detectType, isEc2LaunchConfig } from '../formats.js';
import { isMime } from '../mime/entity.js';
import { decodeWrappedBase64, isGzip } from '../text/decode.js';
import { sourceText, type Text } from '../text/text.js';
import { foreignFormatAdvice } from './other-agents.js';
import { Suggestions } from './settings/suggest.js';

const HEADER_LINE = /^[ \t]{0,80}(#cloud-config|#cloud-boothook|## template: jinja|#! ?\/)/im;
const BUTANE = /^variant: *["']?(fcos|flatcar|openshift|r4e|fiot)/m;

const NO_HEADER =
  'it has no header, so cloud-init would ignore it; begin it with "#cloud-config" or "#!", or set "format: Opaque" if something else reads it';

const HEADERS = new Suggestions(['#cloud-config', '#cloud-boothook', '## template: jinja']);

const misspelt = (header: string) =>
  `the header is misspelt, so cloud-init would ignore it all; write exactly "${header}"`;
const FALSE_STARTS = [
  [/^```\w*\n(#|\{\s*"ignition")/, 'it is in a Markdown code fence; remove the lines of "```"'],
  [/^(\/\/|\/\*|#).*\n\s*\{\s*"ignition"/, 'Ignition is JSON, which has no comments; remove this one'],
  [/^#{0,2} {0,4}cloud[-_ ]?(config|init)\b(?!:)/i, misspelt('#cloud-config')],
  [/^#{1,3} {0,4}template {0,4}: {0,4}jinja/i, misspelt('## template: jinja')],
  [/^(# {1,4}!|!#?|#) ?\/(usr|bin)\//, misspelt('#!')],
] as const;

export function hasHeader(value: string): boolean {
  return (
    isMime(value.trimStart()) ||
    (detectType(value) ?? detectExactFormat(value)) !== undefined ||
    isEc2LaunchConfig(value)
  );
}

/** Whether bytes are user data, or were plainly meant to be. */
export function resemblesUserData(bytes: Uint8Array): boolean {
  const value = asBuffer(bytes).toString();
  return isGzip(bytes) || hasHeader(value) || nearMiss(sourceText('', value)) !== undefined;
}

/** Finds the likely reason why a text begins with no header that is known. */
export function missingHeader(text: Text): ContentError {
  const { value } = text;
  if (value.trim() === '') return errorAt(text, 0, 'it is empty; give it content, or remove the reference');
  if (value.includes('\0')) return errorAt(text, 0, 'it holds NUL bytes, as UTF-16 does; save it as UTF-8');
  return nearMiss(text) ?? errorAt(text, 0, foreignFormatAdvice(value.slice(0, 65_536)) ?? NO_HEADER);
}

function nearMiss(text: Text): ContentError | undefined {
  const start = text.value.trimStart().slice(0, 8192);
  const falseStart = FALSE_STARTS.find(([pattern]) => pattern.test(start));
  if (falseStart) return errorAt(text, 0, falseStart[1]);
  const header = HEADERS.for(/^#.*/.exec(start)?.[0] ?? '');
  if (header !== undefined) return errorAt(text, 0, misspelt(header));
  if (hidesHeader(start)) {
    return errorAt(
      text,
      0,
      'it is base64, which cloud-init would ignore; store the plain text, or set "encoding: Base64" on the reference',
    );
  }
  const displaced = text.value.slice(0, 8192).search(HEADER_LINE);
  if (displaced > 0) {
    return errorAt(
      text,
      displaced,
      'the header is not the first line, so cloud-init would ignore it all; move it above any comment or "---"',
    );
  }
  if (BUTANE.test(start)) {
    return errorAt(
      text,
      0,
      'it is a Butane config, which no machine reads; run it through "butane --strict", and deliver the Ignition that this prints',
    );
  }
  return undefined;
}

function hidesHeader(text: string, layers = 3): boolean {
  const packed = text.replace(/\s+/g, '');
  const bytes = decodeWrappedBase64(packed.slice(0, packed.length - (packed.length % 4)));
  if (layers === 0 || !bytes?.length) return false;
  const inner = bytes.toString();
  return isGzip(bytes) || hasHeader(inner) || hidesHeader(inner, layers - 1);
}
