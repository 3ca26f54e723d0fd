import { controls } from '../../model/composite.js';
import { matchesGlob } from '../../model/glob.js';
import { isTerminating, uidOf } from '../../model/object.js';
import { compareText } from '../../model/order.js';
import type { Value } from '../../model/value.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { isGone } from './guards.js';
import { identityOf, type ObjectIdentity, type Ticket } from '../store/ticket.js';

// The resources of `replaceWith` hold a machine's cloud ID, which a provider resolves only once. Crossplane
// forgets each one as soon as it is left out, so the ticket lists it first, and can then wait for it to go.

/** The desired resources that the machine's `replaceWith` matches, each with its observed object. */
function attachmentsOf(
  { name, entry }: ManagedMachine,
  context: ReconcileContext,
): [string, Value | undefined][] {
  const patterns = entry.replaceWith?.map((pattern) => pattern.split('((machine.name))').join(name));
  if (!patterns) return [];
  return [...context.desired]
    .filter(
      ([key, body]) => patterns.some((pattern) => matchesGlob(pattern, key)) && !context.isMachine(body),
    )
    .map(([key]) => [key, context.observed.get(key)]);
}

const isListed = (object: Value, { attachments }: Ticket) =>
  attachments?.some(({ uid }) => uid === uidOf(object)) === true;

/** The ticket's list of attachments, with any that it lacks. */
export function listAttachments(
  machine: ManagedMachine,
  ticket: Ticket,
  context: ReconcileContext,
): ObjectIdentity[] {
  const unlisted = attachmentsOf(machine, context).flatMap(([, object]) =>
    object && !isListed(object, ticket) ? [identityOf(object)] : [],
  );
  return [...(ticket.attachments ?? []), ...unlisted.sort((a, b) => compareText(a.uid, b.uid))];
}

/** Whether every attachment is gone, so that the machine may be deleted. */
export function isDetached(machine: ManagedMachine, ticket: Ticket, context: ReconcileContext): boolean {
  if (!machine.entry.replaceWith) return true;
  const isObserved = attachmentsOf(machine, context).some(([, object]) => object !== undefined);
  return ticket.attachments !== undefined && !isObserved && listedAreGone(ticket, context);
}

export function listedAreGone({ attachments = [] }: Ticket, { fetcher }: ReconcileContext): boolean {
  // Every one is looked up, so that one more call of the function answers them all.
  return attachments.map((attachment) => isGone(attachment, fetcher)).every(Boolean);
}

/** When a change is withdrawn, the attachments that have not been deleted yet can stay. */
export function withoutSurvivors(machine: ManagedMachine, ticket: Ticket, context: ReconcileContext) {
  const survivors = attachmentsOf(machine, context).flatMap(([, object]) =>
    object && !isTerminating(object) ? [uidOf(object)] : [],
  );
  return ticket.attachments?.filter(({ uid }) => !survivors.includes(uid));
}

/**
 * The composition resource names to leave out of the desired state while the machine is detached. One that
 * still exists is left out only with `deletes`, so a turn that has to wait takes nothing more from the machine.
 */
export function attachmentsToOmit(
  machine: ManagedMachine,
  ticket: Ticket,
  deletes: boolean,
  context: ReconcileContext,
): string[] {
  if (!ticket.attachments) return [];
  const mayDelete = (object: Value) =>
    (deletes || isTerminating(object)) && isListed(object, ticket) && controls(context.composite, object);
  return attachmentsOf(machine, context)
    .filter(([, object]) => !object || mayDelete(object))
    .map(([key]) => key);
}
