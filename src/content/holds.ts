import { asBuffer } from '../model/bytes.js';
import type { Channel } from '../model/channel.js';
import { attempt } from '../model/problem.js';
import type { Content, Recipe, SourceBytes } from '../model/recipe.js';
import { startOf } from './diagnostics/content-error.js';
import { Budget } from './diagnostics/limits.js';
import { CLOUD_CONFIG, detectExactFormat, detectType, JINJA, mentionsMime, tidy } from './formats.js';
import { namesKeepOrder } from './join/assemble.js';
import { readMime } from './mime/read.js';
import { headerOf } from './part.js';
import { OPENER } from './template/placeholders.js';
import { alterationOf } from './terraform.js';
import { decodeSource, decodeText, utf8Text, isGzip, unpack } from './text/decode.js';
import { sourceText, toLf } from './text/text.js';

/** Errors in this file are never reported, so the text needs no origin. */
const unplaced = (value: string) => sourceText('', value);

/**
 * For adopting a machine that the function did not create: whether the user data `found` in its spec had the same
 * effect in the guest as the desired content would. When in doubt, the answer is no.
 */
export function holdsContent(
  recipe: Recipe,
  content: Content,
  channel: Channel,
  found: SourceBytes | undefined,
): boolean {
  const wanted = content.payloads[channel]?.plain;
  if (!found?.bytes.length) return wanted === undefined;
  return wanted !== undefined && attempt(() => matches(recipe, channel, wanted, found)) === true;
}

function matches(recipe: Recipe, channel: Channel, wanted: Uint8Array, found: SourceBytes): boolean {
  const carrier = recipe.carriers[channel];
  if (carrier && alterationOf(found.bytes, carrier) !== undefined) return false;
  const budget = new Budget();
  const decoded = decodeSource(found, budget);
  if (asBuffer(decoded).equals(wanted)) return true;
  if (channel !== 'userData' || recipe.format === 'Opaque') return false;
  if (detectExactFormat(asBuffer(wanted).toString()) !== undefined) return false;

  const bytes = unpack(decoded, () => startOf(''), budget);
  // Gzip ends with the length of its content. With anything after that, cloud-init does not unpack it.
  if (isGzip(decoded) && asBuffer(decoded).readUInt32LE(decoded.length - 4) !== bytes.length) return false;
  return asBuffer(bytes).equals(wanted) || (isOnlySource(recipe, bytes) && worksUnrepaired(bytes));
}

function isOnlySource({ parts }: Recipe, bytes: Uint8Array): boolean {
  const [source, another] = parts.userData ?? [];
  if (!source || another || source.file) return false;
  const budget = new Budget();
  const { value } = decodeText(decodeSource(source, budget), unplaced, budget);
  if (source.template && value.search(OPENER) !== -1) return false;
  return normalised(value) === normalised(utf8Text(bytes, unplaced).value);
}

function normalised(value: string): string {
  return tidy(unplaced(toLf(value))).value;
}

/** Whether the source works in cloud-init without the repairs that the function makes, such as removing a BOM. */
function worksUnrepaired(bytes: Uint8Array): boolean {
  const value = asBuffer(bytes).toString();
  const type = detectType(value);
  if (value.startsWith('\uFEFF') || value.includes('\r\r\n')) return false;
  if (mentionsMime(bytes) !== (type === undefined)) return false;
  if (type === CLOUD_CONFIG) return true;
  if (normalised(value) !== toLf(value)) return false;
  // cloud-init converts a script's line ends only if the first is CRLF.
  if (type !== undefined) return !value.includes('\r\n') || value.indexOf('\r\n') === value.indexOf('\n') - 1;

  const parts = readMime(unplaced(toLf(value)), new Budget());
  const laterConfigs = parts
    .filter(
      ({ type, text }) => type === CLOUD_CONFIG || (type === JINJA && /^#cloud-config/im.test(text.value)),
    )
    .slice(1);
  return (
    !/[\x80-\uffff]/.test(value) &&
    !parts.some(({ repaired }) => repaired) &&
    namesKeepOrder(parts) &&
    laterConfigs.every(({ headers }) => headerOf(headers, 'Merge-Type') !== undefined)
  );
}
