import { uidOf } from '../../../model/object.js';
import { recheckedAt } from '../../store/annotations.js';
import { settlesAt } from '../../store/ticket.js';
import type { LiveTurn, Step } from '../step.js';

const LONGEST_LEAD = 60_000;
/** A shorter `settle` leaves no time for a provider's answer. */
const SHORTEST_LEAD = 5000;

export const settle: Step = {
  states: (entry) => (entry.settle > 0 ? ['Settling'] : []),
  pending(turn) {
    const { ticket, live, context } = turn;
    const { now } = context;
    const readySince = ticket.readySince ?? new Date(now).toISOString();
    const { until, recheckAt } = scheduleOf(turn, readySince);
    const isDue = recheckAt !== undefined && now >= recheckAt;
    if (now >= until && !isDue) return undefined;
    return {
      state: 'Settling',
      status: { state: 'Settling', until },
      record: { readySince },
      effects: isDue ? { rechecks: uidOf(live) } : {},
      wakeAt: isDue ? undefined : (recheckAt ?? until),
    };
  },
};

/**
 * A provider that looks at the cloud only every few minutes would call a failed machine ready for all of `settle`.
 * So it is made to look again near the end, and however late that happens, its answer has time to arrive.
 */
function scheduleOf({ machine, live, ticket }: LiveTurn, readySince: string) {
  const until = settlesAt(readySince, ticket);
  const lead = Math.min(LONGEST_LEAD, (until - Date.parse(readySince)) / 2);
  if (!machine.kind.pollsSlowly || lead < SHORTEST_LEAD) return { until };
  const askedAt = recheckedAt(live) ?? 0;
  return askedAt >= until - lead
    ? { until: Math.max(until, askedAt + lead / 2) }
    : { until, recheckAt: until - lead };
}
