import { asBuffer } from '../../model/bytes.js';
import type { Channel } from '../../model/channel.js';
import type { Carrier, Recipe, RecipePart } from '../../model/recipe.js';
import { checkIgnition } from '../checks/ignition/index.js';
import { missingHeader } from '../checks/missing-header.js';
import { checkNetworkData } from '../checks/network/index.js';
import { isWindowsScript } from '../checks/other-agents.js';
import { checkLineEnds } from '../checks/scripts.js';
import { checkPlaceholders } from '../checks/unrendered.js';
import { checkEc2LaunchConfig, checkWindowsScript } from '../checks/windows.js';
import { errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { detectExactFormat, detectType, isEc2LaunchConfig, tidy } from '../formats.js';
import { isJsonObject, parseJson } from '../json/parse.js';
import { isMime } from '../mime/entity.js';
import { readMime } from '../mime/read.js';
import type { RawPart } from '../part.js';
import type { CloudInitSource, ExactSource } from '../source.js';
import { renderData } from '../template/data.js';
import { fillText } from '../template/filler.js';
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
  const isEc2Launch = exact === undefined && isEc2LaunchConfig(text.value) && !isMime(text.value.trimStart());
  const isPlainScript =
    carrier.plainScript && detectType(text.value) === undefined && !isMime(text.value.trimStart());
  if (exact === undefined && !isEc2Launch && !isPlainScript) {
    if (carrier.plainScript) checkWindowsScript(text, carrier, inspection);
    return readCloudInit(tidy(placed(toLf(text.value))), isTemplate, inspection);
  }
  checkPlaceholders(text, isTemplate, inspection);
  const template = templateOf(text);
  if (exact === 'Ignition') return exactly(exact, readIgnition(template, inspection));

  if (channel === 'networkData') checkNetworkData(text, carrier, inspection);
  else if (isEc2Launch) checkEc2LaunchConfig(text, carrier, inspection);
  else if (channel === 'userData') checkWindowsScript(text, carrier, inspection);
  return exact ? exactly(exact, renderData(template, budget)) : readWithoutHeader(template);
}

/** A Windows script or EC2Launch's YAML. Its source token leaves out line ends, so its hash must too. */
function readWithoutHeader(template: Template): Fill<ExactSource> {
  const fill = template.render((found, filler) => fillText(found, filler, 'other'));
  return (values, inspection) => {
    const { body, stableBody } = fill(values, inspection);
    return { format: 'Windows script', body, stableBody: Buffer.from(toLf(asBuffer(stableBody).toString())) };
  };
}

function exactly(format: ExactSource['format'], fill: Fill<Rendered>): Fill<ExactSource> {
  return (values, inspection) => {
    const { body, stableBody, commands } = fill(values, inspection);
    return { format, body, stableBody, commands };
  };
}

function readIgnition(template: Template, inspection: Inspection): Fill<Rendered> {
  const { source: text, placeholders } = template;
  const masked = maskJson(text, placeholders);
  const config = parseJson(masked, inspection.budget);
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
  const [first] = placeholders;
  checkIgnition(masked.value, first && text.value, (severity, start, detail) => {
    inspection.report(severity, text, start, detail);
  });
  const fill = template.render((found, filler) => fillJson(found, filler, false));
  if (!first) return fill;

  // A value can make Ignition reject the config too. Its place in the result would tell how long the others are.
  return (values, filling) => {
    const rendered = fill(values, filling);
    if (values.areStandIns || filling.errors.length > 0) return rendered;
    checkIgnition(asBuffer(rendered.body).toString(), undefined, (severity, _, detail) => {
      if (severity === 'error') filling.error(text, first.start, `with its values filled in, ${detail}`);
    });
    return rendered;
  };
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
