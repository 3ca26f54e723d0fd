import type { TurnStateName } from '../report/turn-states.js';
import { enter, isOverdue, isTurn } from '../store/ticket.js';
import { nextStep } from './methods.js';
import type { Decision, Turn } from './step.js';

/** The steps in which it is the changed machine that takes the time. A slow drain says nothing about the change. */
const PROVING: readonly TurnStateName[] = [
  'Creating',
  'Starting',
  'Verifying',
  'CreatingSuccessor',
  'StartingSuccessor',
  'VerifyingSuccessor',
];

/** Takes a turn's next step, and writes it into the ticket. */
export function advance(turn: Turn): Decision {
  const { state, record, ...pending } = nextStep(turn);
  const { machine, context } = turn;
  if (pending.effects?.dropsTicket) return pending;
  if (!state) return { ...pending, ticket: { ...turn.ticket, ...record } };

  // A turn that was ending and has found more to do is no longer ending.
  const ticket = enter(state, { ...turn.ticket, ending: undefined, ...record }, context.now);
  const hook = pending.effects?.hook;
  const isRejected = hook !== 'All' && hook?.progress === 'Failed';
  const hasFailed = PROVING.includes(state) && (isRejected || isOverdue(ticket, machine.entry, context.now));
  return { ...pending, ticket: hasFailed && isTurn(ticket) ? { ...ticket, failed: 'true' } : ticket };
}
