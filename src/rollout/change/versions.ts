// The things that a machine's content is made from, and which version of each it has.
import type { Entry, Input } from '../../input/index.js';
import { digest } from '../../model/names.js';
import { onceFor } from '../../model/once.js';
import { canonicalText } from '../../model/order.js';
import type { Origin } from '../../sources/index.js';
import type { DesiredContent } from '../machine.js';
import { isSecret } from './identity.js';

export interface SourceVersion {
  /** A part's name, `values.NAME`, `input` or `revision`. */
  readonly name: string;
  readonly role: 'Part' | 'Value' | 'Composition';
  /** Stays the same when it is edited. It is undefined where no other XR can have the same source. */
  readonly id: string | undefined;
  readonly digest: string;
  readonly isSecret: boolean;
}

export const INPUT = 'input';
const REVISION = 'revision';

export const digestOfEntry = onceFor(({ userData, customData, networkData, values, format }: Entry) =>
  digest(canonicalText({ userData, customData, networkData, values, format })),
);

/** XRs may have machines of different entries, so between XRs the input is one source. */
export const digestOfInput = onceFor(({ machines = [] }: Input) => digest(...machines.map(digestOfEntry)));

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
  const ofComposition = (name: string, version: string) =>
    ({ name, role: 'Composition', id: name, digest: version, isSecret: false }) as const;
  versions.push(ofComposition(INPUT, composition.entry));
  // What an earlier step writes into a machine may differ for each XR, but an edit to that step reaches them all.
  if (origins.some((it) => it.kind === 'Machine' && it.part !== undefined && !it.ignoreChanges))
    versions.push(ofComposition(REVISION, composition.revision));
  return versions;
});

/** An inline part needs none, because an edit to it is an edit to the input. */
const sharedId = (origin: Origin) =>
  isSecret(origin) || origin.kind === 'ConfigMap' ? origin.id : undefined;
