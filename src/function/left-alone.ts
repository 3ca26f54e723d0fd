// Adding the step must not stop a machine whose own reference works without it.
import type { Entry } from '../input/index.js';
import { CHANNELS } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { nonEmpty } from '../model/object.js';
import type { Problem } from '../model/problem.js';
import type { Declaration } from '../sources/declarations.js';
import type { Machine, Sources } from '../sources/index.js';

/**
 * Whether a source that the function cannot find is one that the machine's controller reads from another place: the
 * cluster that its Object applies it to, or its own namespace. The controller waits if it is not there either.
 */
export function readsOwnSource(
  machine: Machine,
  entry: Entry | undefined,
  problem: Problem,
  { composite, sources }: { readonly composite: Composite; readonly sources: Sources },
): boolean {
  const { kind, declarations } = machine;
  if (!['SourceNotFound', 'NamespaceNotAllowed'].includes(problem.reason) || kind.needsSecretFirst)
    return false;
  // The machine would be created without whatever else is meant for it.
  const isOwn = (channel: string) => declarations.some(({ field }) => field.channel === channel);
  if (CHANNELS.some((channel) => entry?.[channel]) || !sources.declaredChannels.every(isOwn)) return false;
  return declarations.length > 0 && declarations.every((it) => worksAsItIs(it, machine, composite));
}

function worksAsItIs({ field, value }: Declaration, machine: Machine, { home }: Composite): boolean {
  const { kind, namespace, extraFields } = machine;
  // Any other field of a reference is meant for the function.
  const known = ['name', 'namespace', 'secretRef', ...(field.refers?.fallsBack ? ['key'] : [])];
  if (extraFields.includes(field) || !value.keys().every((key) => known.includes(key))) return false;
  if (!field.refers) return true;
  const named = nonEmpty(value.at(['namespace']));
  if (namespace === undefined) return false;
  return kind.wrapper
    ? (named ?? namespace) === namespace
    : named === undefined && (home ?? namespace) !== namespace;
}

export const OWN_SOURCE_NOTE =
  "left alone. The function finds no such source in the XR's own cluster and namespace, so the machine's reference is taken to name one beside the machine. To wait for the source instead, give the machine an entry with userData: [{declared: {}}].";
