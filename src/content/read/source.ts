import type { Channel } from '../../model/channel.js';
import type { Recipe, RecipePart } from '../../model/recipe.js';
import { missingHeader } from '../checks/missing-header.js';
import { isWindowsScript } from '../checks/other-agents.js';
import { checkLineEnds } from '../checks/scripts.js';
import { checkPlaceholders } from '../checks/unrendered.js';
import { errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { detectExactFormat, detectType, tidy } from '../formats.js';
import { isJsonObject, parseJson } from '../json/parse.js';
import { isMime } from '../mime/entity.js';
import { readMime } from '../mime/read.js';
import type { RawPart } from '../part.js';
import type { CloudInitSource, ExactSource } from '../source.js';
import { renderData } from '../template/data.js';
import { fillJson, maskJson } from '../template/json.js';
import { type Rendered, Template } from '../template/render.js';
import type { Values } from '../template/values.js';
import { decodeSource, decodeText, utf8Text } from '../text/decode.js';
import { sourceText, type Text, toLf } from '../text/text.js';
import { readPart } from './part.js';

/** Decodes one source, finds its format, fills it in and checks it. */
export function readSource(
  source: RecipePart,
  channel: Channel,
  format: Recipe['format'],
  machineValues: Values,
  inspection: Inspection,
): ExactSource | CloudInitSource {
  const { budget } = inspection;
  const { origin } = source;
  const values = source.template ? machineValues : undefined;
  const bytes = decodeSource(source, budget);
  const placed = (value: string) => sourceText(origin, value);
  const asData = (text: Text) => renderData(new Template(text, values, budget), budget);

  if (channel === 'userData' && format === 'Opaque') {
    return { format, ...(values ? asData(utf8Text(bytes, placed)) : { body: bytes, stableBody: bytes }) };
  }
  const text = decodeText(bytes, placed, budget);
  const exact = channel === 'userData' ? detectExactFormat(text.value) : 'data';
  if (exact === undefined) return readCloudInit(tidy(placed(toLf(text.value))), values, inspection);
  checkPlaceholders(text, source.template, inspection);
  return {
    format: exact,
    text,
    ...(exact === 'Ignition' ? readIgnition(text, values, inspection) : asData(text)),
  };
}

function readIgnition(text: Text, values: Values | undefined, { budget }: Inspection): Rendered {
  const template = new Template(text, values, budget);
  const config = parseJson(maskJson(text, template.placeholders), budget);
  if (
    !isJsonObject(config) ||
    !isJsonObject(config.ignition) ||
    typeof config.ignition.version !== 'string'
  ) {
    throw errorAt(
      text,
      0,
      'Ignition rejects a config without "ignition.version"; add it, or set "format: Opaque"',
    );
  }
  return template.render((found, filler) => fillJson(found, filler, false));
}

function readCloudInit(text: Text, values: Values | undefined, inspection: Inspection): CloudInitSource {
  const type = detectType(text.value);
  if (type !== undefined) {
    return { format: 'cloud-init', parts: [readPart({ type, headers: [], text }, values, inspection)] };
  }
  if (!isMime(text.value)) throw missingHeader(text);
  checkLineEnds(text);

  const parts = readMime(text, inspection.budget);
  if (parts.length === 0)
    throw errorAt(
      text,
      0,
      'this MIME message has no content; put a blank line and a body after the headers of each part',
    );
  const isBesideWindowsScript = parts.some(isWindowsScript);
  const read = (part: RawPart) => readPart({ ...part, isBesideWindowsScript }, values, inspection);
  return { format: 'MIME', parts: parts.flatMap((part) => inspection.attempt(() => read(part)) ?? []) };
}
