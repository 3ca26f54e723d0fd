// An XR whose changes can be held keeps what its machines last all ran, so that a new machine can be built like them.
import type { Entry } from '../../input/index.js';
import type { Kind } from '../../kinds/index.js';
import { CHANNELS } from '../../model/channel.js';
import { MAX_RESPONSE_BYTES } from '../../model/limits.js';
import { digest } from '../../model/names.js';
import { onceFor } from '../../model/once.js';
import type { SourceBytes } from '../../model/recipe.js';
import type { Data } from '../../model/value.js';
import type { Origin } from '../../sources/index.js';
import type { Planned } from '../change/plan.js';
import { largestResponse } from '../change/response-size.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import { keptSecret, readKept, type KeptCopy } from '../store/kept.js';
import { isInService } from '../turn/guards.js';

/** A Secret holds 1 MiB, which is a third more as base64. */
const MAX_KEPT_BYTES = 1_390_000;

export const keepsContent = ({ entry }: ManagedMachine, { input }: ReconcileContext) =>
  entry.onChange !== 'Ignore' && (entry.approval === 'Manual' || input.waves !== undefined);

/** A machine's own group, and all of the XR's. */
export interface Grouped {
  readonly group: readonly Planned[];
  readonly groups: readonly (readonly Planned[])[];
}

/** Machines whose content is made in the same way, in order of name. */
export function groupsOf(planned: readonly Planned[], context: ReconcileContext): Planned[][] {
  const groups = new Map<Entry, Map<Kind, Planned[]>>();
  for (const it of planned.filter(({ machine }) => keepsContent(machine, context))) {
    const { entry, kind } = it.machine;
    const byKind = groups.get(entry) ?? new Map<Kind, Planned[]>();
    const group = byKind.get(kind) ?? [];
    group.push(it);
    groups.set(entry, byKind.set(kind, group));
  }
  return [...groups.values()].flatMap((byKind) => [...byKind.values()]);
}

/** Each machine's copy, by its name. */
export const copiesOf = onceFor(({ own }: ReconcileContext) => {
  const copies = own.kept ? readKept(own.kept) : [];
  return new Map(copies.flatMap((copy) => copy.machines.map((name) => [name, copy] as const)));
});

/** A field of the machine itself is another place for each machine. */
export const placeOf = ({ kind, id, perMachine }: Origin, machine: string) =>
  kind === 'Machine' && perMachine ? `${id} of ${machine}` : id;

export function bytesOf({ recipe }: DesiredContent, { part, value = '' }: Origin): SourceBytes | undefined {
  if (part === undefined) return recipe.values.get(value);
  return CHANNELS.flatMap((channel) => recipe.parts[channel] ?? []).find(({ name }) => name === part);
}

/** The Secret with the kept copies, if the XR needs one. `isTooLarge` says that the newest could not be kept. */
export function keep(
  planned: readonly Planned[],
  context: ReconcileContext,
): { composed: [string, Data][]; isTooLarge?: boolean } {
  const groups = groupsOf(planned, context);
  if (groups.length === 0 || context.composite.local || !context.composesNamespaced())
    return { composed: [] };

  const fresh = new Map<string, Uint8Array>();
  const copies = new Set(
    groups.flatMap((group) => {
      const earlier = group.flatMap(({ machine }) => copiesOf(context).get(machine.name) ?? []);
      const ran = group.flatMap(({ machine, plan }) => {
        const { name, desired } = machine;
        const runs = plan.status.state === 'Current' && !plan.change && isInService(machine, context);
        return runs && desired.status === 'Resolved' ? { name, desired } : [];
      });
      const [first] = ran;
      return first && ran.length === group.length ? copyOf(first.desired, ran, fresh) : earlier;
    }),
  );
  if (copies.size === 0) return { composed: [] };
  const { resource, size } = keptSecret([...copies], fresh, context.own.kept, context);
  const room = MAX_RESPONSE_BYTES - largestResponse(planned, context);
  return size <= Math.min(MAX_KEPT_BYTES, room)
    ? { composed: [resource] }
    : { composed: [], isTooLarge: true };
}

const keyOf = onceFor((bytes: Uint8Array) => digest(bytes));

export function copyOf(
  { recipe, presence, origins, composition }: DesiredContent,
  ran: readonly { name: string; desired: DesiredContent }[],
  fresh: Map<string, Uint8Array>,
): KeptCopy {
  const keys = new Map<string, string>();
  for (const { name, desired } of ran) {
    // Whatever has ignoreChanges is read afresh, and so is never kept.
    for (const origin of desired.origins.filter((it) => !it.ignoreChanges)) {
      const bytes = keys.has(placeOf(origin, name)) ? undefined : bytesOf(desired, origin)?.bytes;
      if (!bytes) continue;
      keys.set(placeOf(origin, name), keyOf(bytes));
      fresh.set(keyOf(bytes), bytes);
    }
  }
  return {
    machines: ran.map(({ name }) => name),
    format: recipe.format,
    usesMachineName: recipe.machineName !== '',
    had: [...presence.had],
    composition,
    parts: CHANNELS.flatMap((channel) =>
      (recipe.parts[channel] ?? []).map(
        ({ origin, encoding, ignoreChanges, name = origin, file, template }) => {
          return { origin, encoding, ignoreChanges, channel, name, file, template };
        },
      ),
    ),
    values: [...recipe.values].map(([name, { origin, encoding, ignoreChanges, isJson, isTrusted }]) => {
      return { origin, encoding, ignoreChanges, name, isJson, isTrusted };
    }),
    origins: origins.map(({ kind, id, uid, part, value, ignoreChanges, perMachine }) => {
      return { kind, id, uid, part, value, ignoreChanges, perMachine };
    }),
    keys: [...keys],
  };
}
