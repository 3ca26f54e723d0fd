import type { Composite } from '../model/composite.js';
import { conditionStatus } from '../model/object.js';
import type { MachineResult, Rollout } from '../rollout/index.js';

/** Crossplane may stop delivering watch events to a busy XR, and a turn must not stall on that. */
const TICKET_TTL = 10_000;
/** How often a turn looks again while Crossplane says that it has stopped them. */
const POLL = { soonest: 250, latest: 2000 };
/** Crossplane takes a TTL of zero for none at all. */
const SHORTEST_TTL = 100;
/** Crossplane may call again after as little as this share of the TTL. A call that comes too early is wasted. */
const EARLIEST_SHARE = 0.9;

/** How soon Crossplane should call again if no event makes it. */
export function ttlSeconds(ttl: number, rollout: Rollout, composite: Composite, now: number): number {
  const { machines, hasTickets, ticketsChange } = rollout;
  const responsive = conditionStatus(composite.body, 'Responsive');
  const isBreakerOpen = hasTickets && responsive === 'False';
  // Crossplane cannot cancel a timer, so one that is set now would only wake the XR after its turn has ended.
  const needsTimer = hasTickets && !(responsive === 'True' && isEnding(rollout));
  let soonest = Math.min(ttl, needsTimer ? TICKET_TTL : Infinity);
  // What follows often needs only this response's own writes.
  if (isBreakerOpen && ticketsChange) soonest = SHORTEST_TTL;
  const windows = new Set(machines.flatMap(({ machine }) => machine.entry.window ?? []));
  for (const window of windows) soonest = Math.min(soonest, window.openingAfter(now) - now);
  for (const result of machines) {
    if (result.wakeAt !== undefined)
      soonest = Math.min(soonest, Math.max((result.wakeAt - now) / EARLIEST_SHARE, SHORTEST_TTL));
    else if (isBreakerOpen) soonest = Math.min(soonest, pollDelay(result, now));
  }
  return Math.ceil(soonest) / 1000;
}

/** All that is left is the function's own writes. Each wakes the XR, even the one that opens the circuit breaker. */
function isEnding({ machines, removed }: Rollout): boolean {
  return removed.length === 0 && machines.every(({ ticket }) => !ticket || ticket.ending);
}

/** A step that has just begun often ends at once. One that has lasted waits for a provider, or for a person. */
function pollDelay({ ticket, stall }: MachineResult, now: number): number {
  if (!ticket || stall) return Infinity;
  const lasted = now - (Date.parse(ticket.since ?? '') || now);
  return Math.min(POLL.latest, Math.max(POLL.soonest, lasted / 8));
}
