import { MERGE_TYPE } from '../formats.js';
import { headerOf, type ListMerging, type RawPart } from '../part.js';
import { field, itemsOf, textOf, type YamlNode } from '../yaml/nodes.js';
import type { Reporter } from './reporter.js';

/** Its name and then its settings. The name is empty if it is malformed. */
type Merger = readonly string[];

export function ownMergeRule(root: YamlNode): YamlNode | undefined {
  return field(root, 'merge_how') ?? field(root, 'merge_type');
}

/** cloud-init drops a part whose merge rule it cannot read, or whose rule does not say how to merge mappings. */
export function checkMergeRule(root: YamlNode, { headers }: RawPart, reporter: Reporter): void {
  const rule = ownMergeRule(root);
  if (rule && !reporter.isKnown(rule)) return;
  const names = mergersOf(rule, headerOf(headers, 'Merge-Type') ?? '').map(([name = '']) => name);
  if (names.length === 0 || (names.includes('dict') && names.every((name) => /^(dict|list|str)$/.test(name))))
    return;
  reporter.report(
    'error',
    rule ?? { start: 0 },
    'cloud-init would drop this part for its merge rule; remove the rule, or write it like "list(append)+dict(recurse_list)+str()"',
  );
}

/** What the part's rule does with a list that an earlier part has too. */
export function listMergingOf(root: YamlNode, { headers }: RawPart): ListMerging {
  const [rule, header] = [ownMergeRule(root), headerOf(headers, 'Merge-Type')];
  if (!rule && header === undefined) return 'append';
  // Of two mergers with one name the first counts, so the header only fills in what the body leaves out.
  const mergers = mergersOf(rule, header ?? MERGE_TYPE);
  const [dict = [], list] = ['dict', 'list'].map((name) => mergers.find((it) => it[0] === name));
  if (dict.includes('replace')) return 'replace';
  if (!list || !(dict.includes('recurse_list') || dict.includes('recurse_array'))) return 'drop';
  if (list.includes('append')) return 'append';
  if (list.includes('prepend')) return 'prepend';
  return list.includes('no_replace') && !list.includes('replace') ? 'drop' : 'overwrite';
}

function mergersOf(rule: YamlNode | undefined, header: string): Merger[] {
  if (rule?.kind !== 'list')
    return [rule ? (textOf(rule) ?? 'malformed') : '', header].flatMap(mergersInText);
  const texts = (nodes: readonly (YamlNode | undefined)[]) => nodes.map((it) => textOf(it)?.trim() ?? '');
  const inList = rule.items.map((item) => {
    const settings = field(item, 'settings');
    return texts(settings ? [field(item, 'name'), ...itemsOf(settings)] : itemsOf(item));
  });
  return [...inList, ...mergersInText(header)];
}

function mergersInText(rule: string): Merger[] {
  const mergers = rule.split('+', 100).map((merger) => merger.trim().toLowerCase().replaceAll('-', '_'));
  return mergers.filter(Boolean).map((merger) => {
    const [, name = '', settings = ''] = /^(\w+)\((.*)\)$/.exec(merger) ?? [];
    return [name, ...settings.split(',', 100).map((setting) => setting.trim())];
  });
}
