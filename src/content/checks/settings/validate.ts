import {
  isNull,
  keyId,
  type YamlList,
  type YamlMapping,
  type YamlNode,
  type YamlScalar,
} from '../../yaml/nodes.js';
import type { Reporter } from '../reporter.js';
import { checkLiteralText } from '../unrendered.js';
import { ANYTHING, either, type ListRule, type MappingRule, type Rule } from './rules.js';

/** The program that reads a document, and what a finding may say about it. */
export interface Consumer {
  readonly name: string;
  /** What happens in the guest when a value breaks its rule. */
  readonly failure: string;
  /** The keys of the document's top level, so that one which is indented too far can be named. */
  readonly topLevel: MappingRule;
  /** Keys that belong somewhere in the document, so that one in a mapping that does not list it is misplaced. */
  readonly keysElsewhere?: ReadonlySet<string>;
}

/** Reports something that is missing from a value. */
export type ReportGap = (at: { start: number }, detail: string) => void;

/** Holds YAML values to their rules. Messages name only keys that are in the rules, never the user's own text. */
export class Validator {
  constructor(
    private readonly reporter: Reporter,
    private readonly consumer: Consumer,
  ) {}

  /**
   * `name` is how a message calls the value. Parts are merged mapping by mapping, so another part can supply a missing
   * key or fill an empty value. Such findings go to `reportGap`, unless they are inside a list, where nothing merges.
   */
  check(node: YamlNode, rule: Rule, name: string, reportGap: ReportGap = this.#warn): void {
    const { reporter } = this;
    if (rule === ANYTHING || !reporter.isKnown(node)) return;
    if (node.kind === 'scalar' && !rule.expands && checkLiteralText(node, reporter)) return;

    if (node.kind === 'list' && rule.list) this.#checkList(node, rule.list, name, reportGap);
    else if (node.kind === 'mapping' && rule.mapping) this.#checkMapping(node, rule.mapping, name, reportGap);
    else if (node.kind === 'scalar' && rule.scalar?.(node)) return;
    else if (isNull(node)) reportGap(node, this.#empty(name));
    else {
      const failure = rule.failure ?? this.consumer.failure;
      reporter.warn(node, `${name} must be ${rule.expected}, or ${failure}; ${fixFor(node, rule)}`);
      reporter.skip(node);
    }
  }

  readonly #warn: ReportGap = (at, detail) => {
    this.reporter.warn(at, detail);
  };

  #empty(name: string): string {
    return `${name} must not be empty, or ${this.consumer.failure}; fill it in, or remove it`;
  }

  #checkList(list: YamlList, { item, min, max }: ListRule, name: string, reportGap: ReportGap): void {
    const { length } = list.items;
    if (length === 0 && min > 0) reportGap(list, this.#empty(name));
    else if (length < min || length > max) {
      const count = min === max ? min : `${min} to ${max}`;
      this.reporter.warn(
        list,
        `${name} must have ${count} items, or ${this.consumer.failure}; check its commas`,
      );
    }
    for (const node of list.items) this.check(node, item, inside('an item', name));
  }

  #checkMapping(mapping: YamlMapping, rule: MappingRule, name: string, reportGap: ReportGap): void {
    // A misspelt key is often the required one, which need not be reported a second time.
    let knowsEveryKey = true;
    for (const { key, value } of mapping.entries.values()) {
      const spelling = rule.allowsDashes ? key.value.replaceAll('-', '_') : key.value;
      const listed = rule.keys.get(spelling);
      if (listed) this.check(value, listed, spelling, reportGap);
      else if (rule.others) this.check(value, rule.others, inside('an entry', name), reportGap);
      else if (!this.reporter.isKnown(key) || this.#reportUnknown(key, rule, name)) knowsEveryKey = false;
    }
    if (mapping.entries.size === 0 && rule.mayBeEmpty === false) reportGap(mapping, this.#empty(name));
    for (const choice of knowsEveryKey ? (rule.required ?? []) : []) {
      const keys = choice.split('|');
      if (keys.some((value) => mapping.entries.has(keyId({ type: 'str', value })))) continue;
      reportGap(mapping, `${name} must have ${either(keys)}, or ${this.consumer.failure}; add it`);
    }
  }

  /** Returns whether the key looks like a slip for a known one. */
  #reportUnknown(key: YamlScalar, rule: MappingRule, name: string): boolean {
    const { reporter, consumer } = this;
    if (!reporter.takesWarnings || checkLiteralText(key, reporter)) return true;
    const unknown = `${consumer.name} does not know this key in ${name}`;
    const { synonyms = {} } = rule;
    if (consumer.topLevel.keys.has(key.value) && !Object.hasOwn(synonyms, key.value)) {
      reporter.warn(key, `${unknown}; ${key.value} is a top-level key, so remove its indentation`);
      return false;
    }
    if (consumer.keysElsewhere?.has(key.value)) {
      reporter.warn(key, `${unknown}; ${key.value} belongs at another level, so correct its indentation`);
      return true;
    }
    const meant = meantFor(key.value, rule);
    if (meant !== undefined) reporter.warn(key, `${unknown}; did you mean ${meant}?`);
    else
      reporter.report(
        rule.incomplete ? 'note' : 'warning',
        key,
        `${unknown}; check its spelling and indentation`,
      );
    return meant !== undefined;
  }
}

export function meantFor(key: string, { synonyms = {}, suggestions }: MappingRule): string | undefined {
  return Object.hasOwn(synonyms, key) ? synonyms[key] : suggestions.for(key);
}

function inside(what: string, name: string): string {
  return name.startsWith('an ') ? `${what} inside ${name}` : `${what} of ${name}`;
}

function fixFor(node: YamlNode, rule: Rule): string {
  const asText = (value: string) =>
    rule.scalar?.({ kind: 'scalar', type: 'str', value, style: 'quoted', start: 0, end: 0 });
  if (node.kind === 'scalar') {
    if (node.type !== 'str' && asText(node.value)) {
      return `YAML reads this as ${SCALAR_NAMES[node.type] ?? 'a number'}, so put it in quotes`;
    }
    if (
      node.style === 'quoted' &&
      /^(true|false|yes|no|on|off|\d+)$/i.test(node.value) &&
      !rule.list &&
      !rule.mapping
    ) {
      return 'remove its quotes';
    }
  }
  if (rule.list) return 'begin each item with "- "';
  if (rule.mapping) return 'write it as indented "key: value" lines, without "- "';
  if (node.kind === 'mapping')
    return 'if it is text that holds ": " or braces, put it in quotes or in a "|" block';
  return node.kind === 'list' ? 'give one value, without "- " or brackets' : 'correct the value';
}

const SCALAR_NAMES: Record<string, string> = { bool: 'a boolean', timestamp: 'a date' };
