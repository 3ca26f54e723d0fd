import { nameOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { isReleased } from '../store/annotations.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import type { MachinePlan } from '../change/plan.js';
import type { MachineStatus } from '../report/status.js';
import { isDetached } from './attachments.js';
import { isGone, isReady, lacksImage, settlesAt } from './guards.js';
import { hasDrainHook } from './hooks.js';
import { whyNotPrepared, type PrepareCause } from './prepare.js';
import { hasLeftover, mustDiscard, observedSuccessor, successorFate } from './successor.js';
import { machineFields, settleSecondsOf, type ObservedTicket, type Ticket } from '../store/ticket.js';

/** Every state of a turn, and what it means. `transitions.ts` says what is done in each. */
export const TURN_STATES = {
  // Before the turn.
  Idle: 'The machine needs no turn.',
  Waiting: 'It needs a turn, but may not queue yet: the window is closed, or other machines go first.',
  Queueing: 'Its ticket joins the queue, claims a turn, and is admitted.',
  // The old machine.
  Preparing: 'The turn checks that the machine can be built again.',
  Draining: 'The drain hook runs on the old machine.',
  Detaching: 'The resources of replaceWith are deleted.',
  Deleting: 'The old machine is left out of the desired state.',
  AwaitingDeletion: 'Its provider is deleting it.',
  Creating: 'It is gone, and is created again.',
  Deprovisioning: 'Its image is taken away, and its controller wipes it.',
  Writing: 'It is given the new content, which restarts or reinstalls it.',
  // The successor, under CreateFirst.
  CreatingSuccessor: 'A successor is created beside the old machine.',
  StartingSuccessor: 'The successor is not ready yet.',
  VerifyingSuccessor: 'The verify hook runs on the successor.',
  SettlingSuccessor: 'The successor must stay ready for all of settle.',
  DiscardingSuccessor: 'The change was reverted or corrected, so only the successor is removed.',
  HandingOver: "The successor takes over the machine's composition resource name.",
  CleaningUp: 'The old machine, or a discarded successor, is still being deleted.',
  // The changed machine.
  Changed: 'The change is observed, and the ticket records it.',
  Restoring: 'The change was withdrawn after the drain began, so the machine goes back into service.',
  Starting: 'The machine is not ready yet.',
  Attaching: 'The resources of replaceWith are composed again.',
  Verifying: 'The verify hook runs on the machine.',
  Settling: 'The machine must stay ready for all of settle.',
  // The end.
  Releasing: 'The machine notes that its turn is over.',
  Cancelling: 'The turn is given up before it has touched the machine.',
  Finished: 'The note is observed, and the ticket is dropped.',
  // At any time.
  Paused: 'Nothing can be decided now, so everything stays as it is.',
  TicketUnreadable: 'The ticket is damaged, or from a later release.',
  Removed: 'The machine left the Composition during its turn.',
} as const;

export type TurnStateName = keyof typeof TURN_STATES;

/** Everything that one machine's state depends on. */
export interface Turn {
  readonly machine: ManagedMachine;
  readonly plan: MachinePlan;
  readonly observedTicket: ObservedTicket | undefined;
  /** Why a turn may not begin now, such as a closed window. It does not stop a turn that has begun. */
  readonly wait: MachineStatus | undefined;
  /** The budgets in which this XR's other machines have just joined the queue, once for each machine. */
  readonly joined: string[];
  readonly context: ReconcileContext;
}

type Named<Names extends TurnStateName, Facts = unknown> = { readonly name: Names } & Readonly<Facts>;

/** The states in which the machine is alive and has an admitted ticket. */
type LiveState =
  | Named<'Preparing', { cause: PrepareCause }>
  | Named<'StartingSuccessor' | 'VerifyingSuccessor' | 'SettlingSuccessor', { successor: Value }>
  | Named<
      | 'Draining'
      | 'Detaching'
      | 'Deleting'
      | 'Deprovisioning'
      | 'Writing'
      | 'CreatingSuccessor'
      | 'DiscardingSuccessor'
      | 'CleaningUp'
      | 'Changed'
      | 'Restoring'
      | 'Starting'
      | 'Attaching'
      | 'Verifying'
      | 'Settling'
      | 'Releasing'
      | 'Cancelling'
      | 'Finished'
      | 'Paused'
    >;

export type TurnState =
  | Named<'Idle' | 'HandingOver' | 'TicketUnreadable'>
  | Named<'Paused', { ticket: Ticket | undefined }>
  | Named<'Waiting', { wait: MachineStatus }>
  | Named<'Queueing', { live: Value }>
  | Named<'AwaitingDeletion' | 'Creating', { ticket: Ticket }>
  | (LiveState & { readonly ticket: Ticket; readonly live: Value });

/**
 * Names the state that a machine and its ticket are in. It reads only what is observed: any apply may have
 * failed, so a step counts as done only once its effect is seen.
 */
export function classify(turn: Turn): TurnState {
  const { machine, plan, observedTicket, wait, context } = turn;
  const { live } = machine;
  const successor = observedSuccessor(machine, context);
  if (successor && successorFate(machine, successor, undefined) === 'HandOver')
    return { name: 'HandingOver' };
  if (observedTicket && !observedTicket.ticket) return { name: 'TicketUnreadable' };

  if (observedTicket?.ticket?.phase !== 'Admitted') {
    // Most reconciles start with no sources fetched, which is no reason to give up a place in the queue.
    if (machine.desired.status === 'NotFetched') return { name: 'Paused', ticket: observedTicket?.ticket };
    if (!plan.disruption || !live) return { name: 'Idle' };
    return wait ? { name: 'Waiting', wait } : { name: 'Queueing', live };
  }

  const ticket = { ...observedTicket.ticket, settleSeconds: settleSecondsOf(machine.entry) };
  if (live) return { ...liveState(turn, live, ticket, observedTicket.object), ticket, live };
  const allGone =
    !machine.observed && isGone(ticket, context.fetcher) && !hasLeftover(machine, ticket, context);
  return { name: allGone ? 'Creating' : 'AwaitingDeletion', ticket };
}

function liveState(turn: Turn, live: Value, ticket: Ticket, ticketObject: Value): LiveState {
  const { machine, plan, wait, context } = turn;
  if (machine.annotations.unreadable || machine.desired.status === 'NotFetched') return { name: 'Paused' };
  if (hasChanged(machine, live, ticket)) return { name: 'Changed' };
  if (isEnding(ticket) && isReleased(ticketObject, machine)) return { name: 'Finished' };

  if (ticket.successor !== undefined) return withSuccessor(turn, live, ticket);
  if (lacksImage(machine, live)) {
    // A wipe cannot be taken back, so it runs to its end whatever has happened to the change.
    if (!machine.kind.reprovision?.isDeprovisioned(live)) return { name: 'Deprovisioning' };
    if (plan.disruption?.act === 'Reprovision') return { name: 'Writing' };
  }
  const hasStarted = ticket.begun !== undefined || ticket.attempt !== undefined;
  if (!plan.disruption || (wait && !hasStarted)) return afterChange(turn, live, ticket);
  if (hasLeftover(machine, ticket, context)) return { name: 'CleaningUp' };
  if (machine.entry.strategy === 'DeleteFirst') return disrupting(turn, live, ticket);
  const cause = whyNotPrepared(machine, live, ticket, context);
  return cause ? { name: 'Preparing', cause } : { name: 'CreatingSuccessor' };
}

/**
 * A release note counts only if the ticket agrees. Say that a stale view shows a turn that has not begun, and the
 * source breaks: the note is written, though by then the real ticket has started a drain or a successor.
 * A ticket that the first release wrote has no state.
 */
function isEnding({ state }: Ticket): boolean {
  return state === undefined || state === 'Releasing' || state === 'Cancelling';
}

function hasChanged({ annotations }: ManagedMachine, live: Value, ticket: Ticket): boolean {
  const seen = machineFields(live, annotations);
  return (['uid', 'name', 'written', 'rebuild'] as const).some((field) => seen[field] !== ticket[field]);
}

/** The steps that take the old machine out of service. */
function disrupting({ machine, plan, context }: Turn, live: Value, ticket: Ticket): LiveState {
  const mustDrain = machine.entry.hooks?.drain !== undefined && ticket.drain !== 'Succeeded';
  // A drain that has started is left to run. The checks are made again when it has succeeded.
  const isDraining = mustDrain && hasDrainHook(machine, ticket, context);
  const cause = isDraining ? undefined : whyNotPrepared(machine, live, ticket, context);
  if (cause) return { name: 'Preparing', cause };
  if (mustDrain) return { name: 'Draining' };
  if (plan.disruption?.act === 'Write') return { name: 'Writing' };
  if (plan.disruption?.act === 'Reprovision') return { name: 'Deprovisioning' };
  return { name: isDetached(machine, ticket, context) ? 'Deleting' : 'Detaching' };
}

/** CreateFirst, while the old machine and its successor both exist. */
function withSuccessor(turn: Turn, live: Value, ticket: Ticket): LiveState {
  const { machine, plan, context } = turn;
  if (mustDiscard(machine, plan, ticket, context)) return { name: 'DiscardingSuccessor' };
  if (!plan.disruption) return { name: 'Paused' };
  const successor = observedSuccessor(machine, context);
  if (!successor) return { name: 'CreatingSuccessor' };
  if (nameOf(successor) !== ticket.successor) return { name: 'CleaningUp' };
  const step = ticket.successorUid === undefined ? 'Starting' : proving(machine, successor, ticket, context);
  return step ? { name: `${step}Successor`, successor } : disrupting(turn, live, ticket);
}

/** The steps once nothing more is due: the machine has been changed, or the change has been withdrawn. */
function afterChange({ machine, context }: Turn, live: Value, ticket: Ticket): LiveState {
  if (ticket.drain !== undefined || (!ticket.begun && lacksImage(machine, live)))
    return { name: 'Restoring' };
  if (ticket.begun) {
    // An attachment's selector could still pick the old machine while that is being deleted.
    if (ticket.attachments && isReady(machine, live))
      return { name: hasLeftover(machine, ticket, context) ? 'CleaningUp' : 'Attaching' };
    const step = proving(machine, live, ticket, context);
    if (step) return { name: step };
  }
  if (hasLeftover(machine, ticket, context)) return { name: 'CleaningUp' };
  return { name: ticket.begun ? 'Releasing' : 'Cancelling' };
}

/** A new or changed machine has to become ready, pass the verify hook, and stay ready. Undefined once it has. */
function proving(machine: ManagedMachine, object: Value, ticket: Ticket, { now }: ReconcileContext) {
  if (!isReady(machine, object)) return 'Starting';
  if (machine.entry.hooks?.verify && !ticket.verified) return 'Verifying';
  return now < settlesAt(ticket.readySince, ticket, now) ? 'Settling' : undefined;
}
