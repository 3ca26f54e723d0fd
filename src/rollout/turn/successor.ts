// The second object that a machine has under CreateFirst: at first its successor, and later the old machine.
import { isTerminating, nameOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { isReleased } from '../store/annotations.js';
import { successorKey } from '../store/successor.js';
import type { Ticket } from '../store/ticket.js';
import { isGone } from './guards.js';

export function observedSuccessor({ name }: ManagedMachine, { own }: ReconcileContext): Value | undefined {
  // The key is a digest, which is not worth working out for each machine of an XR that has no successor.
  return own.successors.size > 0 ? own.successors.get(successorKey(name)) : undefined;
}

/** Whether a second object of this machine, which the turn no longer needs, has yet to go. */
export function hasLeftover(ticket: Ticket, { fetcher }: ReconcileContext): boolean {
  return (
    ticket.leaving !== undefined && !isGone({ ...ticket, name: ticket.leaving, uid: undefined }, fetcher)
  );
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
  return isTerminating(successor) || isReleased(successor, machine) ? 'Drop' : 'Release';
}
