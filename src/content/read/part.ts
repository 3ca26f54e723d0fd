import { asBuffer } from '../../model/bytes.js';
import { attempt, Problem } from '../../model/problem.js';
import { checkCloudConfig } from '../checks/cloud-config.js';
import { checkJinjaNames } from '../checks/jinja-names.js';
import { listMergingOf, ownMergeRule } from '../checks/merge-type.js';
import { checkNodeConfig, isWindowsScript, NODE_CONFIG } from '../checks/other-agents.js';
import { checkIncludes, checkJinjaScript, checkScript } from '../checks/scripts.js';
import { blameTemplate, checkPlaceholders } from '../checks/unrendered.js';
import { ContentError, errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import * as formats from '../formats.js';
import { type Jinja, readJinja } from '../jinja.js';
import { parseJson } from '../json/parse.js';
import { operationsOf } from '../json/patch.js';
import { type Config, headerOf, type Part, type RawPart } from '../part.js';
import { renderData } from '../template/data.js';
import { checkJinjaPlaces, fillJinjaScript } from '../template/jinja.js';
import { fillText } from '../template/filler.js';
import { fillJson, maskJson } from '../template/json.js';
import { groupBy, OPENER } from '../template/placeholders.js';
import { type Fill, Template } from '../template/render.js';
import { dialectOf } from '../template/shell.js';
import { sliceText } from '../text/text.js';
import { field, type YamlDocument, type YamlNode } from '../yaml/nodes.js';
import { parseYaml } from '../yaml/parse.js';
import { scalarFault } from '../yaml/scalars.js';
import { archiveItems, readArchiveEntry } from './archive.js';

type PartContent = Omit<Part, keyof RawPart>;
type PartReader = (part: RawPart, template: Template, inspection: Inspection) => Fill<PartContent>;

const PART_READERS = new Map<string, PartReader>([
  [formats.CLOUD_CONFIG, readCloudConfig],
  [formats.JINJA, readJinjaPart],
  [formats.ARCHIVE, readArchive],
  [formats.JSON_PATCH, readJsonPatch],
  [formats.INCLUDE, readIncludes],
  [formats.INCLUDE_ONCE, readIncludes],
  [formats.BOOTHOOK, readScript],
  [
    formats.PART_HANDLER,
    (_, template) => template.render((found, filler) => fillText(found, filler, 'other')),
  ],
]);

/** Parses and checks one of cloud-init's parts by its type. */
export function readPart(part: RawPart, isTemplate: boolean, inspection: Inspection): Fill<Part> {
  const { type, filename, headers, text, bytes } = part;
  if (isTemplate && [filename, ...headers.flat()].join().search(OPENER) !== -1) {
    throw errorAt(text, 0, "a placeholder is not allowed in this part's MIME headers; write them out");
  }
  if (type === NODE_CONFIG) checkNodeConfig(part, inspection);
  // An archive's entries are checked one by one.
  if (type !== formats.ARCHIVE) checkPlaceholders(text, isTemplate, inspection);
  if (bytes) return () => ({ type, filename, headers, text, body: bytes, stableBody: bytes });

  const template = new Template(text, isTemplate, inspection.budget);
  const reader = formats.isScript(type) ? readScript : PART_READERS.get(type);
  const fill = reader ? reader(part, template, inspection) : renderData(template, inspection.budget);
  const [first] = template.placeholders;
  const header = formats.detectType(text.value);
  return (values, filling) => {
    const content = fill(values, filling);
    if (first && formats.detectTypeOfBytes(content.body) !== header) {
      throw errorAt(
        text,
        first.start,
        "a value changes this part's header; move the placeholder off the first line",
      );
    }
    return { type, filename, headers, text, ...content };
  };
}

function readCloudConfig(part: RawPart, template: Template, inspection: Inspection): Fill<PartContent> {
  const { text } = part;
  const jinjaHeader = text.value.slice(0, 512).search(/^## template: jinja/im);
  if (jinjaHeader !== -1) {
    inspection.warn(
      text,
      jinjaHeader,
      'jinja is not rendered here; make this the first line, and declare no other MIME type',
    );
  }
  const parsed = attempt(() => parseYaml(text, inspection.budget));
  if (parsed instanceof Problem) throw parsed instanceof ContentError ? blameTemplate(parsed, text) : parsed;
  return readConfig(parsed, part, template, inspection);
}

function readConfig(
  document: YamlDocument,
  part: RawPart,
  template: Template,
  inspection: Inspection,
  jinja?: Jinja,
): Fill<PartContent> {
  const summary = checkCloudConfig(document, part, inspection, jinja);
  const fill = template.renderYaml({ document, isCloudConfig: true, jinjaTags: jinja?.tags });
  const withTags = groupBy(jinja?.tags ?? [], document.scalars).map(({ container }) => container);
  // The type of a scalar without quotes depends on what jinja makes of it.
  for (const scalar of withTags) if (scalar?.style === 'plain') scalar.type = 'rendered';
  return (values, filling) => {
    const { body, stableBody, quotedValues, commands, root } = fill(values, filling);
    return { body, stableBody, quotedValues, commands, summary, config: configOf(root, part, jinja) };
  };
}

function readJinjaPart(part: RawPart, template: Template, inspection: Inspection): Fill<PartContent> {
  const jinja = readJinja(part.text, inspection.budget);
  checkJinjaPlaces(jinja, template.placeholders, part.text);
  checkJinjaNames(jinja, part.text, inspection);
  if (jinja.type === formats.CLOUD_CONFIG) return readJinjaConfig(jinja, part, template, inspection);

  checkJinjaScript(jinja, inspection);
  return template.render((found, filler) => fillJinjaScript(jinja, found, filler));
}

function readJinjaConfig(
  jinja: Jinja,
  part: RawPart,
  template: Template,
  inspection: Inspection,
): Fill<PartContent> {
  const parsed = attempt(() => parseYaml(jinja.masked, inspection.budget));
  if (parsed instanceof Problem) {
    // A jinja template need not be YAML until it is rendered. But a placeholder can be filled in safely only in YAML.
    const mustBeYaml = jinja.tags.length === 0 || template.placeholders.length > 0;
    if (mustBeYaml || parsed.reason === 'TooLarge' || !(parsed instanceof ContentError)) throw parsed;
    if (jinja.keepsStructure) inspection.tolerate(parsed, 'warning', 'cloud-init will drop this part');
    else
      inspection.tolerate(
        parsed,
        'note',
        'this template is not checked, since it is not YAML before jinja has run',
      );
    return template.render(() => part.text.value);
  }
  return readConfig(parsed, part, template, inspection, jinja);
}

function configOf(root: YamlNode, part: RawPart, jinja: Jinja | undefined): Config | undefined {
  const { headers } = part;
  if (root.kind !== 'mapping') return undefined;
  const ownRule = ownMergeRule(root) ?? headerOf(headers, 'Merge-Type');
  const launchIndex = field(root, 'launch-index') ?? headerOf(headers, 'Launch-Index');
  const conditional = jinja?.hasStatements === true;
  return {
    root,
    uncertain: conditional || ownRule !== undefined || launchIndex !== undefined,
    lists: listMergingOf(root, part),
  };
}

function readScript(part: RawPart, template: Template, inspection: Inspection): Fill<PartContent> {
  checkScript(part, inspection);
  const dialect = isWindowsScript(part) ? 'other' : dialectOf(part.text.value);
  return template.render((found, filler) => fillText(found, filler, dialect));
}

function readIncludes({ text }: RawPart, template: Template): Fill<PartContent> {
  checkIncludes(text);
  return template.render((found, filler) => fillText(found, filler, 'url'));
}

function readJsonPatch({ text }: RawPart, template: Template, { budget }: Inspection): Fill<PartContent> {
  const masked = maskJson(text, template.placeholders);
  const header = /^\s*#cloud-config-jsonp/.exec(text.value)?.[0] ?? '';
  const patch = operationsOf(parseJson(sliceText(masked, header.length), budget), text);
  const holdsCommands = /runcmd|bootcmd/.test(text.value);
  const fill = template.render((found, filler) => fillJson(found, filler, holdsCommands));
  return (values, inspection) => {
    const rendered = fill(values, inspection);
    if (template.placeholders.length === 0) return { ...rendered, patch };
    // A value may be a list or a map, and that decides how later parts merge with it.
    const filled = operationsOf(JSON.parse(asBuffer(rendered.body).toString().slice(header.length)), text);
    return { ...rendered, patch: patch.map((it, index) => ({ ...it, value: filled[index]?.value })) };
  };
}

function readArchive({ text }: RawPart, template: Template, inspection: Inspection): Fill<PartContent> {
  const [placeholder] = template.placeholders;
  if (placeholder) {
    throw errorAt(
      text,
      placeholder.start,
      'a placeholder is not allowed in an archive; make its entries parts of their own',
    );
  }
  const document = parseYaml(text, inspection.budget);
  for (const scalar of document.scalars) {
    const fault = scalarFault(scalar);
    if (fault !== undefined) inspection.error(text, scalar.start, fault);
  }
  const entries = archiveItems(document.root, text).flatMap(
    (item) =>
      inspection.attempt(() =>
        readPart(readArchiveEntry(item, text, inspection.budget), false, inspection),
      ) ?? [],
  );
  const body = Buffer.from(text.value);
  return (values, filling) => ({
    body,
    stableBody: body,
    entries: entries.map((fill) => fill(values, filling)),
  });
}
