import { enter, isOverdue, isTurn, keepsRelapsing } from '../store/ticket.js';
import { nextStep } from './methods.js';
import type { Decision, Turn } from './step.js';

/** Takes a turn's next step, and writes it into the ticket. */
export function advance(turn: Turn): Decision {
  const { state, record, provesChange, ...pending } = nextStep(turn);
  const { entry } = turn.machine;
  const { now } = turn.context;
  if (pending.effects?.dropsTicket) return pending;
  if (!state) return { ...pending, ticket: { ...turn.ticket, ...record } };

  // A turn that was ending and has found more to do is no longer ending.
  const ticket = enter(state, { ...turn.ticket, ending: undefined, ...record }, now);
  const hook = pending.effects?.hook;
  const isRejected = hook !== 'All' && hook?.progress === 'Failed';
  const isLate = isOverdue(ticket, entry, now) || keepsRelapsing(ticket, entry, now);
  const hasFailed = provesChange && isTurn(ticket) && (isRejected || isLate);
  return { ...pending, ticket: hasFailed ? { ...ticket, failed: 'true' } : ticket };
}
