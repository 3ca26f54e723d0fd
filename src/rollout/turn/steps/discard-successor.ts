import { isTerminating, uidOf } from '../../../model/object.js';
import { isHashOf } from '../../change/identity.js';
import { rebuildRequests } from '../../change/rebuild.js';
import { isReleased, readAnnotations } from '../../store/annotations.js';
import { withdrawn } from '../records.js';
import { inState, type Pending, type Turn } from '../step.js';
import { observedSuccessor } from '../successor.js';

export function discardSuccessor(turn: Turn): Pending | undefined {
  const leaving = turn.ticket.successor;
  if (leaving === undefined || !mustDiscard(turn)) return undefined;
  return { ...inState('DiscardingSuccessor'), record: { ...withdrawn(turn), leaving } };
}

/** Whether the successor that the ticket names has failed to last, or is no longer what the machine needs. */
function mustDiscard({ machine, plan, ticket, context }: Turn): boolean {
  const { entry, desired } = machine;
  const successor = observedSuccessor(machine, context);
  if (ticket.successorUid !== undefined && ticket.successorUid !== (successor && uidOf(successor)))
    return true;
  if (successor && (isTerminating(successor) || isReleased(successor, machine))) return true;
  // A missing source is no reason to delete a machine that is running.
  if (desired.status !== 'Resolved') return false;
  if (entry.strategy !== 'CreateFirst' || plan.changed === undefined) return true;
  // Waiting with the turn would keep it from the earlier wave that it waits for.
  if (plan.status.state === 'AwaitingWave') return true;
  if (!successor) return false;
  const { hash, state } = readAnnotations(successor);
  // Taking the approval away withdraws the change. A correction that awaits approval only pauses the turn.
  if (plan.status.state === 'AwaitingApproval') return isHashOf(desired, hash, machine);
  // Once the drain has started the workload is on the successor, so a correction waits for the hand-over.
  if (!plan.disruption || ticket.drain !== undefined) return false;
  const requests = rebuildRequests(machine.name, context.composite);
  return !isHashOf(desired, hash, machine) || requests.some((it) => !state?.rebuild?.includes(it));
}
