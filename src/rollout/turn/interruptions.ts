// What can happen to a live machine at any point of its turn, whatever the method.
import { nameOf, uidOf } from '../../model/object.js';
import { withoutImage } from '../change/action.js';
import { isReleased } from '../store/annotations.js';
import { machineFields } from '../store/ticket.js';
import { lacksImage } from './guards.js';
import { nextAttempt, withdrawn } from './records.js';
import { inState, type Effects, type LiveTurn, type Pending } from './step.js';
import { cleanUp } from './steps/clean-up.js';
import { deprovision } from './steps/deprovision.js';
import { discardSuccessor } from './steps/discard-successor.js';
import { write } from './steps/write.js';

/** They are asked in this order, before any step. */
export const INTERRUPTIONS = [
  (turn: LiveTurn) => (isUnknown(turn) ? pause(turn) : undefined),
  recordChange,
  finish,
  discardSuccessor,
  // A successor that is still wanted stays while its change is blocked, unapproved or unknown.
  (turn: LiveTurn) => (turn.ticket.successor !== undefined && !turn.due ? pause(turn) : undefined),
  finishWipe,
  resume,
  restore,
  awaitLeftover,
];

const isUnknown = ({ machine }: LiveTurn) =>
  machine.annotations.unreadable === true || machine.desired.status === 'NotFetched';

type Subject = Pick<LiveTurn, 'machine' | 'live' | 'plan'>;

const stayingWiped = ({ machine, live, plan }: Subject) =>
  lacksImage(machine, live) ? withoutImage(plan.action) : undefined;

/** Nothing can be decided now, so everything stays as it is. */
export function pause(turn: Subject): Pending & { effects: Effects } {
  return { status: turn.plan.status, effects: { machine: stayingWiped(turn), hook: 'All' } };
}

/** The machine is now another object, or has other content. That begins another attempt. */
function recordChange({ machine: { annotations }, live, plan, ticket }: LiveTurn): Pending | undefined {
  const seen = machineFields(live, annotations);
  if ((['uid', 'name', 'written', 'rebuild'] as const).every((it) => seen[it] === ticket[it]))
    return undefined;
  // A late apply or a restore has made the old machine again. Its successor may have taken over its work by now,
  // and so stays. The copy gets a drain of its own.
  if (ticket.successor !== undefined && seen.name === ticket.name && seen.uid !== ticket.uid) {
    const record = {
      uid: seen.uid,
      attempt: nextAttempt(ticket).attempt,
      drain: ticket.drain && 'Started',
    } as const;
    return { status: plan.status, record };
  }
  const hadSuccessor = ticket.successor !== undefined || ticket.leaving !== undefined;
  const isProven = uidOf(live) === ticket.successorUid;
  return {
    ...inState('Starting'),
    record: {
      ...nextAttempt(ticket),
      ...seen,
      ...(isProven && { verified: ticket.verified, readySince: ticket.readySince }),
      leaving:
        hadSuccessor && nameOf(live) !== ticket.name ? ticket.name : (ticket.successor ?? ticket.leaving),
      hash: annotations.hash,
      had: annotations.state?.had,
      begun: 'true',
      goneSince: undefined,
    },
  };
}

/**
 * A release note counts only if the ticket agrees. Say that a stale view shows a turn that has not begun, and the
 * source breaks: the note is written, though by then the real ticket has started a drain or a successor.
 */
function finish({ machine, plan, ticket, ticketObject }: LiveTurn): Pending | undefined {
  const isOver = ticket.ending && isReleased(ticketObject, machine);
  return isOver ? { status: plan.status, effects: { dropsTicket: true } } : undefined;
}

/** A wipe cannot be taken back, so it runs to its end whatever has happened to the change. */
function finishWipe(turn: LiveTurn): Pending | undefined {
  if (!lacksImage(turn.machine, turn.live)) return undefined;
  const writes = turn.plan.disruption?.act === 'Reprovision';
  return deprovision.pending(turn) ?? (writes ? write.pending(turn) : undefined);
}

/**
 * A ticket that is ending may have been deleted already, and still show in the cache. So it allows nothing more
 * until a write to it has been observed, which a deleted ticket would come back from with another UID.
 */
function resume({ ticket, due }: LiveTurn): Pending | undefined {
  const status = { state: 'Preparing', cause: 'NotRecorded' } as const;
  return due && ticket.ending ? { state: 'Preparing', status } : undefined;
}

/** The change was withdrawn after the machine was taken out of service, so it has to prove itself again. */
function restore(turn: LiveTurn): Pending | undefined {
  const { machine, live, ticket, due } = turn;
  const isOutOfService = ticket.drain !== undefined || (!ticket.begun && lacksImage(machine, live));
  if (due || !isOutOfService) return undefined;
  // If a wiped host came back while the ticket still said that it is drained, a later change would skip the drain.
  const effects = { machine: stayingWiped(turn) };
  return { ...inState('Restoring'), record: { ...withdrawn(turn), begun: 'true' }, effects };
}

/** An attempt does not begin while an earlier one's second object is still there. */
function awaitLeftover(turn: LiveTurn): Pending | undefined {
  return turn.due && cleanUp.pending(turn);
}
