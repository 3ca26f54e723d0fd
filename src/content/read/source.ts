import type { Channel } from '../../model/channel.js';
import type { Carrier, Recipe, RecipePart } from '../../model/recipe.js';
import { missingHeader } from '../checks/missing-header.js';
import { checkNetworkData } from '../checks/network/index.js';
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
import { type Fill, type Rendered, Template, verbatim } from '../template/render.js';
import { decodeSource, decodeText, utf8Text } from '../text/decode.js';
import { sourceText, type Text, toLf } from '../text/text.js';
import { readPart } from './part.js';

/** Decodes one source, finds its format, and parses and checks it. */
export function readSource(
  source: RecipePart,
  channel: Channel,
  carrier: Carrier,
  format: Recipe['format'],
  inspection: Inspection,
): Fill<ExactSource | CloudInitSource> {
  const { budget } = inspection;
  const { origin, template: isTemplate } = source;
  const bytes = decodeSource(source, budget);
  const placed = (value: string) => sourceText(origin, value);
  const templateOf = (text: Text) => new Template(text, isTemplate, budget);

  if (channel === 'userData' && format === 'Opaque') {
    return exactly(
      format,
      isTemplate ? renderData(templateOf(utf8Text(bytes, placed)), budget) : verbatim(bytes),
    );
  }
  const text = decodeText(bytes, placed, budget);
  const exact = channel === 'userData' ? detectExactFormat(text.value) : 'data';
  if (exact === undefined) return readCloudInit(tidy(placed(toLf(text.value))), isTemplate, inspection);

  checkPlaceholders(text, isTemplate, inspection);
  const template = templateOf(text);
  if (exact === 'Ignition') return exactly(exact, readIgnition(template, inspection));
  if (channel === 'networkData') checkNetworkData(text, carrier, inspection);
  if (exact === 'Windows script' && carrier.windowsScriptAdvice !== undefined) {
    const cause = 'stock Windows images do not run a script from the field that this kind writes';
    inspection.warn(text, 0, `${cause}; ${carrier.windowsScriptAdvice}`);
  }
  return exactly(exact, renderData(template, budget));
}

function exactly(format: ExactSource['format'], fill: Fill<Rendered>): Fill<ExactSource> {
  return (values, inspection) => {
    const { body, stableBody, commands } = fill(values, inspection);
    return { format, body, stableBody, commands };
  };
}

function readIgnition(template: Template, { budget }: Inspection): Fill<Rendered> {
  const text = template.source;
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

function readCloudInit(text: Text, isTemplate: boolean, inspection: Inspection): Fill<CloudInitSource> {
  const type = detectType(text.value);
  if (type !== undefined) {
    const fill = readPart({ type, headers: [], text }, isTemplate, inspection);
    return (values, filling) => ({ format: 'cloud-init', parts: [fill(values, filling)] });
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
  const read = (part: RawPart) => readPart({ ...part, isBesideWindowsScript }, isTemplate, inspection);
  const fills = parts.flatMap((part) => inspection.attempt(() => read(part)) ?? []);
  return (values, filling) => ({
    format: 'MIME',
    parts: fills.flatMap((fill) => filling.attempt(() => fill(values, filling)) ?? []),
  });
}
