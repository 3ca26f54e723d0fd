import { asBuffer } from '../../model/bytes.js';
import type { Inspection } from '../diagnostics/inspection.js';
import * as formats from '../formats.js';
import { type Part, unarchived } from '../part.js';
import { checkAccounts, type SummarisedPart } from './accounts.js';
import { checkJoinedCommands } from './command-scripts.js';
import { missingHeader } from './missing-header.js';
import { isWindowsScript, NODE_CONFIG } from './other-agents.js';
import { CREATES_ACCOUNTS, type PartSummary } from './summary.js';

/** Finding the parts that a warning involves takes a pass over them all. After this many, every part counts. */
const MAX_SEARCHES = 100;

/** The checks that depend on more than one part. They read each part's summary, and parse nothing. */
export function checkAcrossParts(sources: readonly Part[], inspection: Inspection): void {
  const parts = unarchived(sources);
  if (!parts.some(({ type }) => type === formats.PART_HANDLER)) checkUnknownTypes(parts, inspection);

  if (!parts.some(isWindowsScript)) checkJoinedCommands(parts, inspection);
  if (parts.some(({ summary }) => summary && dependsOnOthers(summary))) checkSummaries(parts, inspection);
}

/** Most parts have nothing of the kind, and this is asked for every machine. */
function dependsOnOthers({ keys, gaps, earlyOwners, earlyHomes }: PartSummary): boolean {
  return (
    gaps.length + earlyOwners.length + earlyHomes.length > 0 || keys.some(({ name }) => name === 'users')
  );
}

function checkSummaries(parts: readonly Part[], inspection: Inspection): void {
  // What a part that is out of sight adds could make any of these findings untrue.
  const seesEverything = !parts.some(isOutOfSight);
  let searches = 0;
  const configs = parts.flatMap(({ summary, config, text }): SummarisedPart[] => {
    if (!summary) return [];
    const report: SummarisedPart['report'] = (severity, start, detail, involves) => {
      if (!seesEverything || severity === 'note') {
        inspection.note(text, start, detail);
        return;
      }
      const isInvolved = searches++ < MAX_SEARCHES ? involves : () => true;
      const others = parts.flatMap((it) => (it.summary && isInvolved?.(it.summary) ? it.text : []));
      inspection.warn(text, start, detail, others);
    };
    return [{ ...summary, isCertain: !config?.uncertain, report }];
  });
  checkGaps(configs);
  if (parts.some(isWindowsScript)) return;

  const earlyAccounts =
    configs.some(({ createsAccountsEarly }) => createsAccountsEarly) ||
    parts.some(({ type, text }) => type === formats.BOOTHOOK && CREATES_ACCOUNTS.test(text.value));
  const changesOwners =
    configs.some(({ earlyHomes }) => earlyHomes.length > 0) &&
    parts.some(({ text }) => text.value.includes('chown'));
  checkAccounts(configs, { createsAccountsEarly: earlyAccounts, changesOwners });
}

/** An included URL, a JSON patch, or a jinja template of a cloud-config that is not YAML until it is rendered. */
export function isOutOfSight({ type, summary, text }: Part): boolean {
  if (type === formats.JINJA) return !summary && !/^.*\n#!/.test(text.value);
  return [formats.INCLUDE, formats.INCLUDE_ONCE, formats.JSON_PATCH].includes(type);
}

function checkGaps(configs: readonly SummarisedPart[]): void {
  const partsWith = new Map<string, number>();
  for (const { name } of configs.flatMap(({ keys }) => keys))
    partsWith.set(name, (partsWith.get(name) ?? 0) + 1);
  for (const config of configs) {
    for (const { key, start, detail } of config.gaps) {
      if (partsWith.get(key) === 1) config.report('warning', start, detail);
    }
  }
}

/** A MIME type that cloud-init does not know is either a slip, or meant for a part handler or another program. */
function checkUnknownTypes(parts: readonly Part[], inspection: Inspection): void {
  for (const { type, text, body } of parts) {
    if (formats.isCloudInitType(type)) continue;
    const meant = formats.detectType(asBuffer(body).toString('utf8', 0, 256));
    if (meant !== undefined) {
      inspection.error(
        text,
        0,
        `cloud-init would drop this part for its declared type; declare it as ${meant}`,
      );
    } else if (type === 'text/plain') {
      throw missingHeader(text);
    } else if (type !== NODE_CONFIG) {
      const detail =
        "cloud-init does not know this part's type and will skip it; that is right only if another program reads it";
      inspection.note(text, 0, detail);
    }
  }
}
