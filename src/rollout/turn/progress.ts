import { isoTime } from '../../model/time.js';
import type { Ticket } from '../store/ticket.js';

/** Records in a ticket which state its turn is in, and since when. */
export function enter(state: string, ticket: Ticket, now: number): Ticket {
  return ticket.state === state && ticket.since ? ticket : { ...ticket, state, since: isoTime(now) };
}

/** Begins another attempt within the turn. Its hooks get new names, so no earlier success counts again. */
export function nextAttempt(ticket: Ticket): Ticket {
  return {
    ...ticket,
    attempt: String(Number(ticket.attempt ?? 0) + 1),
    drain: undefined,
    verified: undefined,
    readySince: undefined,
    successor: undefined,
    successorUid: undefined,
  };
}
