import type { Content } from '../../model/recipe.js';
import type { DesiredContent } from '../machine.js';
import type { ReadableAnnotations, State } from '../store/annotations.js';

/** How a machine's desired content differs from the content that it was installed with. */
export interface Changes {
  /** The names of the parts that changed, and `values` or `settings` if those did. Empty if it is unknown. */
  readonly names: readonly string[];
  /** The source tokens that together approve the change. Empty unless nothing but parts changed. */
  readonly sourceTokens: readonly string[];
  /** Which parts and values have `ignoreChanges` is different, and no part that counts was edited. */
  readonly onlyIgnoreChanges: boolean;
  /** A part that has changed, or may have, has a warning. */
  readonly hasWarning: boolean;
}

const UNKNOWN = { names: [], sourceTokens: [], onlyIgnoreChanges: false };

/** Enough of a hash to tell which content the digests describe. */
const shortHash = (hash: string) => hash.slice(3, 15);

const stored = new WeakMap<Content, NonNullable<State['digests']>>();

/** A part with `ignoreChanges` is stored by name alone, so that rotating it does not write to every machine. */
export function digestsToStore(content: Content): NonNullable<State['digests']> {
  const known = stored.get(content);
  if (known) return known;
  const { parts, values, settings, ignoredValues } = content.digests;
  const ignored = [
    ...parts.filter((part) => part.ignoreChanges).map(({ name }) => name),
    ...ignoredValues.map((name) => `values.${name}`),
  ];
  const digests = {
    of: shortHash(content.hash),
    parts: parts
      .filter((part) => !part.ignoreChanges)
      .map(({ name, digest }): [string, string] => [name, digest]),
    values,
    settings,
    ignored: ignored.length > 0 ? ignored : undefined,
  };
  stored.set(content, digests);
  return digests;
}

export function changesSince(
  { hash, state }: ReadableAnnotations,
  { content, recipe }: DesiredContent,
): Changes {
  const before = state?.digests;
  // A person may have set `hash` since the digests were stored.
  if (hash === undefined || before?.of !== shortHash(hash))
    return { ...UNKNOWN, hasWarning: content.warnedParts.length > 0 };
  const now = digestsToStore(content);
  const earlier = new Map(before.parts);
  const edited = now.parts.filter(
    ([name, digest]) => earlier.get(name) !== digest && !before.ignored?.includes(name),
  );
  const ignoresOthers = String(before.ignored) !== String(now.ignored);
  const others = [
    ...(before.values === now.values ? [] : ['values']),
    ...(before.settings === now.settings && !ignoresOthers ? [] : ['settings']),
  ];
  const templates = Object.values(recipe.parts).flatMap((parts) => parts?.filter((it) => it.template) ?? []);
  const affected = [
    ...edited.map(([name]) => name),
    ...(before.values === now.values ? [] : templates.map((it) => it.name)),
  ];
  return {
    hasWarning: content.warnedParts.some((name) => affected.includes(name)),
    names: [...edited.map(([name]) => name), ...others],
    sourceTokens: others.length === 0 ? edited.map(([, digest]) => digest) : [],
    onlyIgnoreChanges: ignoresOthers && edited.length === 0 && before.settings === now.settings,
  };
}
