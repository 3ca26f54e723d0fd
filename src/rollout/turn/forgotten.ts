import { controls } from '../../model/composite.js';
import { isTerminating } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import type { ObjectAddress } from '../../sources/index.js';
import { readAnnotations } from '../store/annotations.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { isHashOf } from '../change/identity.js';
import { rebuildRequests } from '../change/rebuild.js';
import { ticketAddress, type Ticket } from '../store/ticket.js';

// Crossplane observes only what is in the XR's `resourceRefs`, and it may read a stale XR. Say that a turn has
// created the new machine and recorded it in the ticket, and the next reconcile reads the XR from before that.
// The machine looks deleted. If the response left it out, Crossplane would forget it for good, and the turn would
// wait for ever for it to go. So an object that is found alive by name is desired again, as it is.

/** An object that Crossplane has forgotten, and the composition resource name to desire it under. */
export interface Forgotten {
  readonly key: string;
  readonly object: Value;
}

/**
 * The ticket's machine, if it is alive though it is not observed. A stale view of a machine that the turn has
 * just deleted looks the same, so it counts only if it is what the turn would create anyway.
 */
export function forgottenMachine(
  { name: machine, desired, keys }: ManagedMachine,
  { apiVersion, kind, namespace, name }: Ticket,
  context: ReconcileContext,
): Forgotten | undefined {
  if (desired.status !== 'Resolved') return undefined;
  const object = findAlive({ apiVersion, kind, namespace, name }, context);
  if (!object) return undefined;
  const { hash, state } = readAnnotations(object);
  const isRebuilt = rebuildRequests(machine, context.composite).every((it) => state?.rebuild?.includes(it));
  const isCurrent = isHashOf(desired, hash, { keys }) && state?.written === hash && isRebuilt;
  return isCurrent ? { key: machine, object } : undefined;
}

/**
 * The machine's ticket, which the budget's list shows as admitted though it is not observed. If the list is a
 * stale view of a turn that has ended, the apply makes a ticket with another UID, which has to queue again.
 */
export function forgottenTicket(ticket: Ticket, context: ReconcileContext): Forgotten | undefined {
  const address = ticketAddress(ticket, context);
  const object = findAlive({ apiVersion: 'v1', kind: 'ConfigMap', ...address }, context);
  return object && { key: address.name, object };
}

function findAlive(address: ObjectAddress, { fetcher, composite }: ReconcileContext): Value | undefined {
  const lookup = fetcher.lookup(address);
  if (lookup.status !== 'Found') return undefined;
  return !isTerminating(lookup.object) && controls(composite, lookup.object) ? lookup.object : undefined;
}
