// The things that a machine's content is made from, and which version of each it has.
import type { Entry, Input } from '../../input/index.js';
import { CHANNELS } from '../../model/channel.js';
import { revisionOf, type Composite } from '../../model/composite.js';
import { digest } from '../../model/names.js';
import { onceFor } from '../../model/once.js';
import { canonicalText, sortedByKey } from '../../model/order.js';
import type { Origin, Resolved } from '../../sources/index.js';
import type { CompositionFacts, DesiredContent } from '../machine.js';
import { isSecret } from './identity.js';

export interface SourceVersion {
  /** A part's name, `values.NAME`, or else the same as `id`. */
  readonly name: string;
  /** `Presence` is whether an optional source exists. */
  readonly role: 'Part' | 'Value' | 'Presence' | 'Composition';
  /** Stays the same when it is edited. It is undefined where no other XR can have the same source. */
  readonly id: string | undefined;
  readonly digest: string;
  readonly isSecret?: boolean;
}

export const INPUT = 'input';
const REVISION = 'revision';
const OPTIONAL = 'optional ';

/** Whether an XR that lists this version uses the source, or would if it had seen it exist. */
export const standsFor = ({ id, digest }: { id: string; digest: string }, source: string) =>
  id === source || (digest === 'false' && (OPTIONAL + source).startsWith(id));

const digestOfEntry = onceFor(({ userData, customData, networkData, values, format }: Entry) =>
  digest(canonicalText({ userData, customData, networkData, values, format })),
);

/** XRs may have machines of different entries, so between XRs the input is one source. */
export const digestOfInput = onceFor(({ machines = [] }: Input) => digest(...machines.map(digestOfEntry)));

/**
 * An XR that has not noticed a new optional source yet does not list it among its parts. It must still count as
 * one that uses it, so each that all XRs share is listed whether it exists or not.
 */
const sharedOptionals = onceFor((entry: Entry) =>
  [
    ...CHANNELS.flatMap((channel) => entry[channel] ?? []).map((source) => ({ source, value: undefined })),
    ...sortedByKey(Object.entries(entry.values ?? {})).map(([value, source]) => ({ source, value })),
  ].flatMap(({ source, value }) => {
    const { namespace, name, key = '', optional } = source.secretRef ?? source.configMapRef ?? {};
    const mayBeMissing = optional ?? 'default' in source;
    if (!mayBeMissing || source.ignoreChanges || !namespace || !name || name.includes('((')) return [];
    return { prefix: `${source.secretRef ? 'Secret' : 'ConfigMap'}/${namespace}/${name}/${key}`, value };
  }),
);

export function compositionFacts(
  entry: Entry,
  { origins, recipe }: Resolved,
  composite: Composite,
): CompositionFacts {
  const optional = sharedOptionals(entry)
    .filter(({ value }) => value === undefined || recipe.values.has(value))
    .map(({ prefix }): [string, boolean] => [
      OPTIONAL + prefix,
      origins.some(({ id }) => id.startsWith(prefix)),
    ]);
  return { entry: digestOfEntry(entry), revision: revisionOf(composite), optional };
}

/** Whatever has `ignoreChanges` is left out. */
export const versionsOf = onceFor(({ content, origins, composition }: DesiredContent): SourceVersion[] => {
  const parts = new Map(content.digests.parts.map((it) => [it.name, it.digest]));
  const values = new Map(content.digests.eachValue);
  const versions: SourceVersion[] = [];
  for (const origin of origins) {
    const { part, value = '' } = origin;
    const found = part === undefined ? values.get(value) : parts.get(part);
    if (origin.ignoreChanges || found === undefined) continue;
    const role = part === undefined ? 'Value' : 'Part';
    const name = part ?? `values.${value}`;
    versions.push({ name, role, id: sharedId(origin), digest: found, isSecret: isSecret(origin) });
  }
  for (const [id, exists] of composition.optional)
    versions.push({ name: id, role: 'Presence', id, digest: String(exists) });
  const ofComposition = (name: string, version: string) =>
    ({ name, role: 'Composition', id: name, digest: version }) as const;
  versions.push(ofComposition(INPUT, composition.entry));
  // What an earlier step writes into a machine may differ for each XR, but an edit to that step reaches them all.
  if (origins.some((it) => it.kind === 'Machine' && it.part !== undefined && !it.ignoreChanges))
    versions.push(ofComposition(REVISION, composition.revision));
  return versions;
});

/** An inline part needs none, because an edit to it is an edit to the input. */
const sharedId = (origin: Origin) =>
  isSecret(origin) || origin.kind === 'ConfigMap' ? origin.id : undefined;
