// Builds a machine's content from a kept copy.
import type { Kind } from '../../kinds/index.js';
import type { Channel } from '../../model/channel.js';
import { Memo } from '../../model/memo.js';
import { onceFor } from '../../model/once.js';
import { Problem } from '../../model/problem.js';
import type { RecipePart, RecipeValue } from '../../model/recipe.js';
import type { Origin } from '../../sources/index.js';
import { suitedTo } from '../../sources/machine.js';
import { isHashOf } from '../change/identity.js';
import type { Planned } from '../change/plan.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import { keptBytes, type KeptCopy } from '../store/kept.js';
import { admittedTicket } from '../store/own-resources.js';
import { bytesOf, copiesOf, copyOf, placeOf, type Grouped } from './keep.js';

/**
 * What a machine would get from the copy that its group last all ran. Whoever can write Secrets can edit that copy,
 * so it counts only if it gives the hash that one of those machines has, or if none is left to say.
 */
export function keptContent(
  machine: ManagedMachine,
  { group, groups }: Grouped,
  context: ReconcileContext,
): DesiredContent | undefined {
  const copy = trustedCopy(group)(context) ?? borrowedCopy(machine, groups, context);
  return copy && contentFrom(copy, machine, context);
}

/** An entry with no copy of its own has the newest parts, with the kept bytes of any source that others use too. */
function borrowedCopy(
  { desired }: ManagedMachine,
  groups: Grouped['groups'],
  context: ReconcileContext,
): KeptCopy | undefined {
  if (desired.status !== 'Resolved') return undefined;
  const others = groups.flatMap((group) => trustedCopy(group)(context) ?? []);
  const keys = desired.origins
    .filter(({ kind }) => kind !== 'Inline')
    .flatMap(({ id }) =>
      others.flatMap((copy): KeptCopy['keys'] =>
        keysOf(copy).has(id) ? [[id, keysOf(copy).get(id) ?? '']] : [],
      ),
    );
  const copy = copyOf(desired, [], new Map());
  return { ...copy, keys, origins: copy.origins.map((it) => ({ ...it, perMachine: true })) };
}

const trustedCopy = onceFor((group: readonly Planned[]) =>
  onceFor((context: ReconcileContext) => {
    const copy = group.map(({ machine }) => copiesOf(context).get(machine.name)).find(Boolean);
    const records = group.flatMap(({ machine }) => {
      const hash = machine.annotations.hash ?? admittedTicket(context.own, machine.name)?.hash;
      return hash === undefined ? [] : { machine, hash };
    });
    const matches = ({ machine, hash }: (typeof records)[number]) => {
      const content = copy && contentFrom(copy, machine, context);
      return content !== undefined && isHashOf(content, hash, machine);
    };
    return records.length === 0 || records.some(matches) ? copy : undefined;
  }),
);

const keysOf = onceFor((copy: KeptCopy) => new Map(copy.keys));

/** Equal bytes are one object, so that content that machines share is prepared once. */
const bytesByKey = onceFor<ReconcileContext, Memo<string, Uint8Array | undefined>>(() => new Memo());

function contentFrom(
  copy: KeptCopy,
  machine: ManagedMachine,
  context: ReconcileContext,
): DesiredContent | undefined {
  const { desired, name } = machine;
  const { kept } = context.own;
  if (desired.status !== 'Resolved' || !kept) return undefined;
  const read = (origin: Origin) => {
    const key = keysOf(copy).get(placeOf(origin, name)) ?? '';
    return bytesByKey(context).get(key, () => keptBytes(kept, key));
  };

  const parts: Record<Channel, RecipePart[]> = { userData: [], customData: [], networkData: [] };
  const values = new Map<string, RecipeValue>();
  const origins: Origin[] = [];
  for (const stored of copy.origins) {
    const isOwn = stored.ignoreChanges || stored.perMachine;
    const origin = isOwn ? counterpartOf(stored, copy.origins, desired.origins) : stored;
    const fresh = origin && isOwn ? bytesOf(desired, origin) : undefined;
    const bytes = origin && ((stored.ignoreChanges ? undefined : read(origin)) ?? fresh?.bytes);
    if (!origin || !bytes) return undefined;
    origins.push({ ...origin, ignoreChanges: stored.ignoreChanges });
    const source = { bytes, ...(fresh && { origin: fresh.origin, encoding: fresh.encoding }) };
    const part = copy.parts.find((it) => it.name === stored.part);
    const value = copy.values.find((it) => it.name === stored.value);
    if (part) parts[part.channel].push({ ...part, ...source, name: origin.part ?? part.name });
    else if (value) values.set(value.name, { ...value, ...source });
  }

  const recipe = {
    ...desired.recipe,
    parts,
    values,
    format: copy.format,
    machineName: copy.usesMachineName ? name : '',
  };
  const presence = { had: copy.had, notes: [], lostAnyOf: () => false };
  const prepareFor = onceFor((carriers: Kind['carriers']) =>
    context.prepare(machine, { recipe: { ...recipe, carriers }, presence, origins }, copy.composition),
  );
  // The copy may be for another agent than the newest content, and so go in another field.
  const usual = prepareFor(machine.usualKind.carriers);
  const { kind } = usual instanceof Problem ? machine : suitedTo(machine, usual.content);
  const content = prepareFor(kind.carriers);
  return content instanceof Problem ? undefined : content;
}

/** The source that has a stored one's place in the newest content. A machine's own part may have a name of its own. */
function counterpartOf(
  stored: Origin,
  earlier: readonly Origin[],
  newest: readonly Origin[],
): Origin | undefined {
  const named = newest.find((it) => it.part === stored.part && it.value === stored.value);
  if (named) return named;
  const isAlike = (it: Origin) =>
    it.part !== undefined && it.perMachine === stored.perMachine && it.ignoreChanges === stored.ignoreChanges;
  const [before, now] = [earlier.filter(isAlike), newest.filter(isAlike)];
  return before.length === now.length ? now[before.indexOf(stored)] : undefined;
}
