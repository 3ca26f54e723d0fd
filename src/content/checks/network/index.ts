import { attempt, Problem } from '../../../model/problem.js';
import type { Carrier } from '../../../model/recipe.js';
import { ContentError } from '../../diagnostics/content-error.js';
import type { Inspection } from '../../diagnostics/inspection.js';
import { Budget } from '../../diagnostics/limits.js';
import { parseJson } from '../../json/parse.js';
import { hasPlaceholder } from '../../template/placeholders.js';
import type { Text } from '../../text/text.js';
import { field, isNull, itemsOf, textOf, type YamlMapping, type YamlNode } from '../../yaml/nodes.js';
import { parseYamlOrJson } from '../../yaml/parse.js';
import { Reporter } from '../reporter.js';
import { keysIn, type MappingRule, type Rule } from '../settings/rules.js';
import { Validator } from '../settings/validate.js';
import { blameTemplate } from '../unrendered.js';
import { NETPLAN, OPENSTACK, VERSION_1 } from './formats.js';

/** Network data past this is delivered unchecked. It is enough for hundreds of interfaces. */
const MAX_TOKENS = 20_000;
const UNREADABLE = 'the guest cannot read this network data';

/** Checks network data as it was written, before any placeholder is filled in. No finding is an error. */
export function checkNetworkData(text: Text, carrier: Carrier, inspection: Inspection): void {
  const root = parse(text, carrier, inspection);
  // What the provider demands has a check of its own, which gives an error.
  if (!root || isNull(root) || (carrier.demands && root.kind !== 'mapping')) return;
  const reporter = new Reporter(text, inspection);
  if (!reporter.isKnown(root)) return;
  if (root.kind !== 'mapping') {
    reporter.warn(root, `${UNREADABLE}, which is not a mapping; write it as "key: value" lines`);
    return;
  }
  const wrapped = field(root, 'network');
  const config = wrapped?.kind === 'mapping' ? wrapped : root;
  if (field(root, 'links') ?? field(root, 'networks')) checkOpenStack(root, carrier, reporter, inspection);
  else if (carrier.networkDatasource !== 'ConfigDrive') checkNoCloud(config, reporter);
  else {
    const fix = "write OpenStack's network_data.json, with links and networks";
    // Other agents read other formats from a config drive, such as nmstate.
    if (!field(config, 'version')) reporter.report('note', root, `cloud-init finds no links here; ${fix}`);
    else
      reporter.warn(
        root,
        `${UNREADABLE}, because a config drive carries neither netplan nor version 1; ${fix}`,
      );
  }
}

function parse(text: Text, { demands }: Carrier, inspection: Inspection): YamlNode | undefined {
  const document = attempt(() => parseYamlOrJson(text, new Budget(MAX_TOKENS)));
  if (!(document instanceof Problem)) return document.root;
  if (demands) return undefined;
  // A template need not be YAML until it is filled in.
  if (document instanceof ContentError && document.reason !== 'TooLarge' && !hasPlaceholder(text.value)) {
    inspection.tolerate(blameTemplate(document, text), 'warning', UNREADABLE);
  }
  return undefined;
}

function checkNoCloud(config: YamlMapping, reporter: Reporter): void {
  const version = field(config, 'version');
  if (textOf(field(config, 'config')) === 'disabled' || (version && !reporter.isKnown(version))) return;
  const number = version?.kind === 'scalar' && version.type === 'int' ? version.value : undefined;
  if (number === '1') checkVersion1(config, reporter);
  else if (number === '2') validate(config, NETPLAN, reporter);
  else
    reporter.warn(
      version ?? config,
      `${UNREADABLE} without its version; write "version: 2" for netplan, or "version: 1"`,
    );
}

function checkVersion1(config: YamlMapping, reporter: Reporter): void {
  validate(config, VERSION_1, reporter);
  // An entry of another type, such as a route, does take these keys.
  for (const entry of itemsOf(field(config, 'config'))) {
    if (!/^(physical|bond|bridge|vlan)$/.test(textOf(field(entry, 'type')) ?? '')) continue;
    const misplaced = field(entry, 'address') ?? field(entry, 'netmask') ?? field(entry, 'gateway');
    if (misplaced)
      reporter.warn(misplaced, 'cloud-init ignores this on an interface; indent it under an item of subnets');
  }
}

function checkOpenStack(
  root: YamlMapping,
  carrier: Carrier,
  reporter: Reporter,
  inspection: Inspection,
): void {
  if (carrier.networkDatasource === 'NoCloud') {
    reporter.warn(
      root,
      `${UNREADABLE}, because only a config drive carries OpenStack's format; write it as netplan`,
    );
    return;
  }
  // A provider that demands a mapping converts YAML to JSON itself.
  if (
    carrier.networkDatasource === 'ConfigDrive' &&
    !carrier.demands &&
    !hasPlaceholder(reporter.text.value)
  ) {
    const json = attempt(() => parseJson(reporter.text, new Budget()));
    if (json instanceof ContentError) inspection.tolerate(json, 'warning', UNREADABLE);
  }
  validate(root, OPENSTACK, reporter);

  const ids = new Set(itemsOf(field(root, 'links')).map((link) => reporter.knownText(field(link, 'id'))));
  if (ids.has(undefined)) return;
  for (const network of itemsOf(field(root, 'networks'))) {
    const link = field(network, 'link');
    const id = reporter.knownText(link);
    if (link && id !== undefined && !ids.has(id)) {
      reporter.warn(
        link,
        'no link has this id, so cloud-init leaves this network out; give the id of an item of links',
      );
    }
  }
}

function validate(root: YamlMapping, format: Rule & { mapping: MappingRule }, reporter: Reporter): void {
  const consumer = {
    name: 'cloud-init',
    failure: 'the guest may boot without this network',
    topLevel: format.mapping,
    keysElsewhere: new Set(keysIn(format)),
  };
  new Validator(reporter, consumer).check(root, format, 'the network data');
}
