// Changes to a ticket that several steps make.
import type { Ticket } from '../store/ticket.js';
import { withoutSurvivors } from './attachments.js';
import type { Turn } from './step.js';

/** Without a successor it is the machine itself that has to settle again after whatever is done to it. */
export function unsettled({ successor }: Ticket): Partial<Ticket> {
  return successor === undefined ? { readySince: undefined } : {};
}

export function outOfService(ticket: Ticket, drain: Ticket['drain']): Partial<Ticket> {
  return { ...unsettled(ticket), begun: 'true', drain };
}

/** Begins another attempt within the turn. Its hooks get new names, so no earlier success counts again. */
export function nextAttempt({ attempt }: Ticket) {
  return {
    attempt: String(Number(attempt ?? 0) + 1),
    drain: undefined,
    verified: undefined,
    readySince: undefined,
    relapsedAt: undefined,
    successor: undefined,
    successorUid: undefined,
  } satisfies Partial<Ticket>;
}

/** Gives up the current attempt. */
export function withdrawn({ ticket, context }: Turn): Partial<Ticket> {
  return { ...nextAttempt(ticket), attachments: withoutSurvivors(ticket, context) };
}
