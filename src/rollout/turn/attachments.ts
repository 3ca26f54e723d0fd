// Crossplane forgets a resource as soon as it is left out. So the ticket lists each attachment first, and the turn
// can then wait for it to go.
import { controls } from '../../model/composite.js';
import { isTerminating, uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { attachmentsOf } from '../change/bound-resources.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { identityOf, type Ticket } from '../store/ticket.js';
import { isGone } from './guards.js';

type List = Ticket['attachments'];

const isListed = (object: Value, list: List) => list?.some(({ uid }) => uid === uidOf(object)) === true;

/** The list, with those of the named resources that exist and that it lacks. */
export function withListed(list: List, names: readonly string[], { observed }: ReconcileContext): List {
  if (names.length === 0) return list;
  const unlisted = names.toSorted().flatMap((key) => {
    const object = observed.get(key);
    return object && !isListed(object, list) ? [{ ...identityOf(object), key }] : [];
  });
  return [...(list ?? []), ...unlisted];
}

/** Whether every attachment is gone, so that the machine may be deleted. */
export function isDetached(machine: ManagedMachine, ticket: Ticket, context: ReconcileContext): boolean {
  const names = attachmentsOf(machine, context);
  if (!ticket.attachments) return names.length === 0;
  return !names.some((key) => context.observed.has(key)) && allAreGone(ticket.attachments, context);
}

export function allAreGone(attachments: NonNullable<List>, { fetcher }: ReconcileContext): boolean {
  // Every one is looked up, so that one more call of the function answers them all.
  return attachments.map((attachment) => isGone(attachment, fetcher)).every(Boolean);
}

/** When a change is withdrawn, the attachments that have not been deleted yet can stay. */
export function withoutSurvivors({ attachments }: Ticket, { others }: ReconcileContext): List {
  const survivors = new Set([...others.values()].map(uidOf));
  return attachments?.filter(({ uid }) => !survivors.has(uid));
}

/**
 * The composition resource names to leave out of the desired state while the machine is detached. One that
 * still exists is left out only with `deletes`, so a turn that has to wait takes nothing more from the machine.
 */
export function attachmentsToOmit(
  machine: ManagedMachine,
  { attachments }: Ticket,
  deletes: boolean,
  context: ReconcileContext,
): string[] {
  if (!attachments) return [];
  const names = new Set([...attachmentsOf(machine, context), ...attachments.flatMap(({ key }) => key ?? [])]);
  return [...names].filter((key) => {
    const object = context.observed.get(key);
    if (!object) return true;
    const mayGo = isListed(object, attachments) && controls(context.composite, object);
    return mayGo && (deletes || isTerminating(object));
  });
}
