import { nameOf, uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { OMIT, type MachineAction } from '../change/action.js';
import { approvalFor, type Approval } from '../change/approval.js';
import type { MachineStatus } from '../report/status.js';
import { listAttachments, listedAreGone, withoutSurvivors } from './attachments.js';
import { forgottenMachine, type Forgotten } from './forgotten.js';
import { lacksImage, settlesAt } from './guards.js';
import { runHook, type HookRun } from './hooks.js';
import { noteUnsynced, recordForSuccessor } from './prepare.js';
import { nextAttempt } from './progress.js';
import { queueForTurn } from '../fleet/queue.js';
import type { Turn, TurnState } from './state.js';
import { successorName } from './successor.js';
import { machineFields, type Ticket } from '../store/ticket.js';

/** What happens to one machine and its ticket in this response. */
export interface Transition {
  /** The default is the plan's action, which holds a live machine that needs a turn. */
  readonly action?: MachineAction | undefined;
  readonly status: MachineStatus;
  /** The ticket to desire. Undefined drops it. */
  readonly ticket?: Ticket | undefined;
  /** The hook that the turn waits for, or `All` to leave every hook as it is. */
  readonly hook?: HookRun | 'All' | undefined;
  readonly createsSuccessor?: boolean;
  /** The machine or its ticket, when Crossplane no longer observes it. It is desired again as it is. */
  readonly forgotten?: Forgotten | undefined;
  /** The machine notes that it is done with the ticket. */
  readonly releases?: boolean;
  /** An approval that the successor of a deleted machine needs. */
  readonly approval?: Approval | undefined;
  /** When the function should be called again, because no event will mark that moment. */
  readonly wakeAt?: number | undefined;
}

/**
 * The action and the next ticket for each state. A step that cannot be taken back is recorded in the ticket
 * first, and taken only once that record is observed, since Crossplane may apply one and not the other.
 */
export function transition(state: TurnState, turn: Turn): Transition {
  const { machine, plan, wait, context } = turn;
  switch (state.name) {
    case 'Idle':
    case 'Finished':
      return { status: plan.status };
    case 'Waiting':
      return { status: state.wait };
    case 'Queueing':
      return queueForTurn(turn, state.live);

    case 'Preparing':
      return {
        status: { state: 'Preparing', cause: state.cause },
        ticket: {
          ...inPlace(state.ticket),
          ...recordForSuccessor(machine, context),
          unsyncedAt: noteUnsynced(state.ticket, context),
        },
      };
    case 'Draining': {
      const ticket = outOfService(state.ticket, 'Started');
      const hook = state.ticket.drain && runHook('drain', machine, state.live, ticket, context);
      const drain = hook?.progress === 'Succeeded' ? 'Succeeded' : 'Started';
      return { status: { state: 'Draining', hook }, hook, ticket: { ...ticket, drain } };
    }
    case 'Detaching': {
      const attachments = listAttachments(machine, state.ticket, context);
      return {
        status: { state: 'Detaching' },
        ticket: { ...outOfService(state.ticket, 'Succeeded'), attachments },
      };
    }
    case 'Deleting':
      return { action: OMIT, status: { state: 'Deleting' }, ticket: inPlace(state.ticket) };
    case 'AwaitingDeletion': {
      const dying = machine.observed && machineFields(machine.observed, machine.annotations);
      const ticket: Ticket = { ...inPlace(state.ticket), ...dying, begun: 'true', goneSince: undefined };
      const forgotten = forgottenMachine(machine, state.ticket, context);
      return { action: OMIT, status: { state: 'AwaitingDeletion' }, ticket, forgotten };
    }
    case 'Creating':
      return creating(turn, { ...state.ticket, begun: 'true', readySince: undefined, goneSince: undefined });
    case 'Deprovisioning':
      return {
        action: withoutImage(plan.action),
        status: { state: 'Deprovisioning' },
        ticket: outOfService(state.ticket, 'Succeeded'),
      };
    case 'Writing': {
      const write = plan.disruption?.action;
      const staysWiped = write?.type === 'Write' && lacksImage(machine, state.live);
      const action = staysWiped ? { ...write, fallback: withoutImage(write.fallback) } : write;
      return { action, status: { state: 'Writing' }, ticket: inPlace(state.ticket) };
    }

    case 'CreatingSuccessor': {
      const status = { state: 'CreatingSuccessor' } as const;
      if (state.ticket.successor !== undefined)
        return { status, ticket: state.ticket, createsSuccessor: true };
      const ticket = nextAttempt(state.ticket);
      return { status, ticket: { ...ticket, successor: successorName(ticket, context), leaving: undefined } };
    }
    case 'StartingSuccessor':
      return {
        status: { state: 'StartingSuccessor' },
        hook: runningDrain(state.ticket),
        ticket: { ...state.ticket, successorUid: uidOf(state.successor), readySince: undefined },
      };
    case 'VerifyingSuccessor':
      return verifying(state.name, turn, state.successor, state.ticket);
    case 'SettlingSuccessor':
      return { ...settling(state.name, turn, state.ticket), hook: runningDrain(state.ticket) };
    case 'DiscardingSuccessor':
      return {
        status: { state: 'DiscardingSuccessor' },
        ticket: { ...withdrawn(turn, state.ticket), leaving: state.ticket.successor },
      };
    case 'HandingOver':
      // The handler keeps every resource as it is for this reconcile: see `function/hand-over.ts`.
      return {
        action: OMIT,
        status: { state: 'HandingOver' },
        ticket: turn.observedTicket?.ticket,
        hook: 'All',
      };
    case 'CleaningUp':
      return { status: { state: 'CleaningUp' }, ticket: state.ticket };

    case 'Changed':
      return { status: { state: 'Starting' }, ticket: changed(turn, state.live, state.ticket) };
    case 'Restoring':
      return { status: { state: 'Restoring' }, ticket: { ...withdrawn(turn, state.ticket), begun: 'true' } };
    case 'Starting':
      return { status: { state: 'Starting' }, ticket: { ...state.ticket, readySince: undefined } };
    case 'Attaching': {
      // Composing an attachment again while the old one is still being deleted would land on that one.
      const attachments = listedAreGone(state.ticket, context) ? undefined : state.ticket.attachments;
      return { status: { state: 'Attaching' }, ticket: { ...state.ticket, attachments } };
    }
    case 'Verifying':
      return verifying(state.name, turn, state.live, state.ticket);
    case 'Settling':
      return settling(state.name, turn, state.ticket);

    case 'Releasing':
      return { status: { state: 'Releasing' }, ticket: state.ticket, releases: true };
    case 'Cancelling':
      return { status: wait ?? plan.status, ticket: state.ticket, releases: true };

    case 'Paused': {
      const staysWiped =
        state.ticket?.phase === 'Admitted' && machine.live && lacksImage(machine, machine.live);
      const action = staysWiped ? withoutImage(plan.action) : undefined;
      return { action, status: plan.status, ticket: state.ticket, hook: 'All' };
    }
    case 'TicketUnreadable':
      // The ticket may stand for an old object that is still being deleted, so nothing is created.
      return { action: machine.live ? undefined : OMIT, status: { state: 'TicketUnreadable' }, hook: 'All' };
  }
}

/** Without a successor it is the machine itself that has to settle again after whatever is done to it. */
function inPlace(ticket: Ticket): Ticket {
  return ticket.successor === undefined ? { ...ticket, readySince: undefined } : ticket;
}

function outOfService(ticket: Ticket, drain: Ticket['drain']): Ticket {
  const verified = ticket.successor === undefined ? undefined : ticket.verified;
  return { ...inPlace(ticket), begun: 'true', drain, verified };
}

function withdrawn({ machine, context }: Turn, ticket: Ticket): Ticket {
  return nextAttempt(withoutSurvivors(machine, ticket, context));
}

/** A drain is not interrupted just because the successor has to settle again. */
const runningDrain = ({ drain }: Ticket) => (drain ? 'All' : undefined);

function withoutImage(action: MachineAction): MachineAction {
  return {
    type: 'Hold',
    annotations: action.type === 'Hold' ? action.annotations : undefined,
    withoutImage: true,
  };
}

/** The successor of a deleted machine needs approval for a lost optional part, as the machine would have. */
function creating({ machine, context }: Turn, ticket: Ticket): Transition {
  const { desired, entry } = machine;
  const status = { state: 'Creating' } as const;
  if (desired.status !== 'Resolved' || !desired.presence.lostAnyOf(ticket.had ?? []))
    return { status, ticket };
  const approval = approvalFor(
    { installed: ticket.hash, desired: desired.content.hash },
    entry,
    context.composite,
  );
  if (approval.granted) return { status, ticket, approval };
  return {
    action: OMIT,
    status: { state: 'AwaitingApproval', cause: 'LostPart', approval },
    ticket,
    approval,
  };
}

/** The ticket for a machine that is now another object, or has other content. */
function changed({ machine: { annotations } }: Turn, live: Value, ticket: Ticket): Ticket {
  const hadSuccessor = ticket.successor !== undefined || ticket.leaving !== undefined;
  const isProven = uidOf(live) === ticket.successorUid;
  return {
    ...nextAttempt(ticket),
    ...machineFields(live, annotations),
    ...(isProven && { verified: ticket.verified, readySince: ticket.readySince }),
    leaving:
      hadSuccessor && nameOf(live) !== ticket.name ? ticket.name : (ticket.successor ?? ticket.leaving),
    hash: annotations.hash,
    had: annotations.state?.had,
    begun: 'true',
    goneSince: undefined,
  };
}

function verifying(
  state: 'Verifying' | 'VerifyingSuccessor',
  { machine, context }: Turn,
  subject: Value,
  ticket: Ticket,
): Transition {
  const hook = runHook('verify', machine, subject, ticket, context);
  const verified = hook?.progress === 'Succeeded' ? 'true' : undefined;
  return { status: { state, hook }, hook, ticket: { ...ticket, verified, readySince: undefined } };
}

function settling(
  state: 'Settling' | 'SettlingSuccessor',
  { context: { now } }: Turn,
  ticket: Ticket,
): Transition {
  const readySince = ticket.readySince ?? new Date(now).toISOString();
  const until = settlesAt(readySince, ticket, now);
  return { status: { state, until }, ticket: { ...ticket, readySince }, wakeAt: until };
}
