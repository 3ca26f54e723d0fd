import { formatFieldPath } from '../../model/field-path.js';
import { composedName, digest } from '../../model/names.js';
import { isTerminating, nameOf, nonEmpty, uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { isAnnotated, isReleased, readAnnotations } from '../store/annotations.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import type { MachinePlan } from '../change/plan.js';
import { rebuildRequests } from '../change/rebuild.js';
import { isGone } from './guards.js';
import type { Ticket } from '../store/ticket.js';

// Under CreateFirst a machine's successor is composed beside it, under a temporary composition resource name.

export function successorKey(machine: string): string {
  return composedName(`next-${machine}`, digest('successor', machine));
}

/** The annotations tell a successor from the Secret of a machine whose own name starts with `next`. */
export function isSuccessor(key: string, object: Value): boolean {
  return key.startsWith('userdata-next-') && isAnnotated(object);
}

export function observedSuccessor({ name }: ManagedMachine, { own }: ReconcileContext): Value | undefined {
  return own.successors.size > 0 ? own.successors.get(successorKey(name)) : undefined;
}

/** An object name that no other attempt has, in the style of the names that Crossplane generates. */
export function successorName(
  { ticketUid = '', attempt = '' }: Ticket,
  { composite }: ReconcileContext,
): string {
  const prefix = nameOf(composite.body)
    .slice(0, 50)
    .replace(/[.-]+$/, '');
  return `${prefix}-${digest('successor', ticketUid, attempt).slice(0, 12)}`;
}

/** Why a machine under CreateFirst cannot exist beside its successor, as a clause. */
export function whyNotCreateFirst({ entry, body, kind }: ManagedMachine, live: Value): string | undefined {
  if (entry.strategy !== 'CreateFirst') return undefined;
  const field = hasFixedName(body, live)
    ? ['metadata', 'name']
    : (EXCLUSIVE_ON_ANY_KIND.find((path) => nonEmpty(body.at(path))) ?? kind.exclusiveField?.(body));
  return (
    field &&
    `it sets ${formatFieldPath(field)}, which it and its successor cannot both have under CreateFirst`
  );
}

const EXCLUSIVE_ON_ANY_KIND = [
  ['metadata', 'annotations', 'crossplane.io/external-name'],
  // A provider creates nothing until it can write that Secret, which the old machine controls.
  ['spec', 'writeConnectionSecretToRef', 'name'],
];

/** function-patch-and-transform copies the observed name into the desired resource, even a generated one. */
function hasFixedName(desired: Value, live: Value): boolean {
  const isGenerated = nonEmpty(live.at(['metadata', 'generateName'])) !== undefined;
  return nameOf(desired) !== '' && !(isGenerated && nameOf(desired) === nameOf(live));
}

/** Whether the successor that the ticket names has failed to last, or is no longer what the machine needs. */
export function mustDiscard(
  machine: ManagedMachine,
  plan: MachinePlan,
  ticket: Ticket,
  context: ReconcileContext,
): boolean {
  const { entry, desired } = machine;
  const successor = observedSuccessor(machine, context);
  if (ticket.successorUid !== undefined && ticket.successorUid !== (successor && uidOf(successor)))
    return true;
  if (successor && (isTerminating(successor) || isReleased(successor, machine))) return true;
  // A missing source is no reason to delete a machine that is running.
  if (desired.status !== 'Resolved') return false;
  if (entry.strategy !== 'CreateFirst' || plan.changed === undefined) return true;
  if (!successor) return false;
  const { hash, state } = readAnnotations(successor);
  // Taking the approval away withdraws the change. A correction that awaits approval only pauses the turn.
  if (plan.status.state === 'AwaitingApproval') return hash === desired.content.hash;
  // Once the drain has started the workload is on the successor, so a correction waits for the hand-over.
  if (!plan.disruption || ticket.drain !== undefined) return false;
  const requests = rebuildRequests(machine.name, context.composite);
  return hash !== desired.content.hash || requests.some((it) => !state?.rebuild?.includes(it));
}

/** Whether a second object of this machine, which the turn no longer needs, has yet to go. */
export function hasLeftover(machine: ManagedMachine, ticket: Ticket, context: ReconcileContext): boolean {
  const isLeaving =
    ticket.leaving !== undefined &&
    !isGone({ ...ticket, name: ticket.leaving, uid: undefined }, context.fetcher);
  return isLeaving || (ticket.successor === undefined && observedSuccessor(machine, context) !== undefined);
}

/**
 * What becomes of an observed successor. One that no ticket names is released like a Secret before it is
 * dropped, since a stale view may show the old machine alive just after it was deleted.
 */
export function successorFate(
  machine: ManagedMachine,
  successor: Value,
  ticket: Ticket | undefined,
): 'Keep' | 'Release' | 'Drop' | 'HandOver' {
  if (!machine.observed) return isTerminating(successor) ? 'Drop' : 'HandOver';
  if (ticket?.successor === nameOf(successor)) return 'Keep';
  if (isTerminating(successor) || isReleased(successor, machine)) return 'Drop';
  return machine.live && machine.desired.status !== 'NotFetched' ? 'Release' : 'Keep';
}
