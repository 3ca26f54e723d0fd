import { onceFor } from '../../model/once.js';
import type { DesiredContent, ManagedMachine } from '../machine.js';
import type { State } from '../store/annotations.js';
import { fingerprintOf, opaqueDigest } from '../store/opaque.js';
import { findKey } from './identity.js';
import { versionsOf, type SourceVersion } from './versions.js';

type Digests = NonNullable<State['digests']>;

/** How a machine's desired content differs from the content that it was installed with. */
export interface Changes {
  /** The names of the parts that changed, and `values` or `settings` if those did. Empty if it is unknown. */
  readonly names: readonly string[];
  /** The sources that were edited, or may have been. */
  readonly edited: readonly SourceVersion[];
  /** Nothing but the text of parts has changed, so their source tokens can approve it. */
  readonly onlyParts: boolean;
  /** Which parts and values have `ignoreChanges` is different, and no part that counts was edited. */
  readonly onlyIgnoreChanges: boolean;
}

/** Enough of a hash to tell which content the digests describe. */
const shortHash = (hash: string) => hash.slice(3, 15);

/** `hash` is the one that the machine is to have for this content. */
export function digestsToStore(desired: DesiredContent, hash = desired.hash): Digests {
  return { of: shortHash(hash), ...digestsOf(desired) };
}

/** A part with `ignoreChanges` is stored by name alone, so that rotating it does not write to every machine. */
const digestsOf = onceFor((desired: DesiredContent) => {
  const { key, content } = desired;
  const { parts, values, settings, ignoredValues } = content.digests;
  const versions = versionsOf(desired);
  const stored = (list: SourceVersion[]) =>
    list.map(({ name, digest, isSecret }): [string, string] => [
      name,
      isSecret ? opaqueDigest(digest, key) : digest,
    ]);
  const ignored = [
    ...parts.filter((part) => part.ignoreChanges).map(({ name }) => name),
    ...ignoredValues.map((name) => `values.${name}`),
  ];
  return {
    parts: stored(versions.filter(({ role }) => role === 'Part')),
    values: opaqueDigest(values, key),
    settings,
    ignored: ignored.length > 0 ? ignored : undefined,
    others: stored(versions.filter(({ role }) => role !== 'Part')),
    key: key && fingerprintOf(key),
  };
});

export function changesSince(
  machine: Pick<ManagedMachine, 'annotations' | 'keys'>,
  desired: DesiredContent,
): Changes {
  const { hash, state } = machine.annotations;
  const before = state?.digests;
  const key = before?.key === undefined ? undefined : findKey(machine, desired, before.key);
  // A person may have set `hash` since the digests were stored.
  if (hash === undefined || before?.of !== shortHash(hash) || (before.key !== undefined && key === undefined))
    return { names: [], edited: versionsOf(desired), onlyParts: false, onlyIgnoreChanges: false };

  const isSame = (stored: string | undefined, plain: string) =>
    stored === plain || stored === opaqueDigest(plain, key);
  const { values, settings } = desired.content.digests;
  const sameValues = isSame(before.values, values);
  const [earlierParts, earlierOthers] = [new Map(before.parts), new Map(before.others)];
  const edited = versionsOf(desired).filter(({ role, name, digest }) => {
    if (role === 'Part') return !isSame(earlierParts.get(name), digest) && !before.ignored?.includes(name);
    return !(role === 'Value' && sameValues) && !isSame(earlierOthers.get(name), digest);
  });
  const parts = edited.filter(({ role }) => role === 'Part').map(({ name }) => name);
  const ignoresOthers = String(before.ignored) !== String(digestsOf(desired).ignored);
  const sameSettings = before.settings === settings;
  const others = [...(sameValues ? [] : ['values']), ...(sameSettings && !ignoresOthers ? [] : ['settings'])];
  return {
    names: [...parts, ...others],
    edited,
    onlyParts: others.length === 0,
    onlyIgnoreChanges: ignoresOthers && parts.length === 0 && sameSettings,
  };
}
