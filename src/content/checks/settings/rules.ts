// The words in which the tables of settings are written.
import type { YamlScalar } from '../../yaml/nodes.js';
import { Suggestions } from './suggest.js';

/** The forms that a value may take: a scalar, a list, a mapping or several of them. */
export interface Rule {
  /** Completes the sentence "it must be …". */
  readonly expected: string;
  readonly scalar?: (scalar: YamlScalar) => boolean;
  readonly list?: ListRule;
  readonly mapping?: MappingRule;
  /** The guest expands variables in this text, or runs it, so `${name}` is at home here. */
  readonly expands?: boolean;
  /** What the guest does with a value of another form, where that is worse than skipping the setting. */
  readonly failure?: string;
}

export interface ListRule {
  readonly item: Rule;
  readonly min: number;
  readonly max: number;
}

export interface MappingRule extends MappingOptions {
  readonly keys: ReadonlyMap<string, Rule>;
  readonly suggestions: Suggestions;
}

interface MappingOptions {
  /** Each item is a key that must be present, or a choice of keys such as `name|snapuser`. */
  readonly required?: readonly string[];
  readonly mayBeEmpty?: boolean;
  /** The rule for keys that are not listed. Without one they are reported. */
  readonly others?: Rule;
  /** The reader has more keys than are listed, so an unknown one is only a note unless it looks misspelt. */
  readonly incomplete?: boolean;
  /** A dash in a key stands for an underscore. */
  readonly allowsDashes?: boolean;
  /** Words that people write for a key, which are too far from it for a spelling suggestion. */
  readonly synonyms?: Readonly<Record<string, string>>;
}

const ofType = (expected: string, ...types: string[]): Rule => ({
  expected,
  scalar: ({ type }) => types.includes(type),
});

export const TEXT = ofType('text', 'str', 'binary');
export const BOOLEAN = ofType('a boolean', 'bool');
export const INTEGER = ofType('a whole number', 'int');
export const NULL = ofType('empty', 'null');
/** A command, a template or other text in which the guest expands variables. */
export const CODE: Rule = { ...TEXT, expands: true };
/** Not looked into. */
export const ANYTHING: Rule = { expected: 'anything', expands: true };

export function oneOf(...words: string[]): Rule {
  return { expected: either(words), scalar: ({ type, value }) => type === 'str' && words.includes(value) };
}

export function matching(pattern: RegExp, expected: string): Rule {
  return { expected, scalar: ({ type, value }) => type === 'str' && pattern.test(value) };
}

export function listOf(item: Rule, min = 0, max = Infinity): Rule {
  return { expected: 'a list', list: { item, min, max } };
}

/** A name in `table` may be several keys with spaces between them. */
export function mappingOf(
  table: Record<string, Rule>,
  options: MappingOptions = {},
): Rule & { mapping: MappingRule } {
  const keys = new Map(
    Object.entries(table).flatMap(([names, rule]) => words(names).map((name) => [name, rule] as const)),
  );
  return { expected: 'a mapping', mapping: { ...options, keys, suggestions: new Suggestions(keys.keys()) } };
}

/** A mapping whose keys are the user's own names. */
export function namesFor(value: Rule, options: MappingOptions = {}): Rule {
  return mappingOf({}, { ...options, others: value });
}

/** At most one of the rules may be for a list, and one for a mapping. */
export function anyOf(...rules: Rule[]): Rule {
  return {
    expected: either(rules.filter((rule) => rule !== NULL).map(({ expected }) => expected)),
    scalar: (scalar) => rules.some((rule) => rule.scalar?.(scalar)),
    list: rules.find(({ list }) => list)?.list,
    mapping: rules.find(({ mapping }) => mapping)?.mapping,
    expands: rules.some(({ expands }) => expands),
  };
}

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export function either(choices: readonly string[]): string {
  const last = choices.at(-1) ?? '';
  return choices.length < 2 ? last : `${choices.slice(0, -1).join(', ')} or ${last}`;
}

/** Every key that the rule lists, at any depth. */
export function keysIn({ list, mapping }: Rule): string[] {
  const below = [list?.item, mapping?.others, ...(mapping?.keys.values() ?? [])];
  return [...(mapping?.keys.keys() ?? []), ...below.flatMap((rule) => (rule ? keysIn(rule) : []))];
}
