import { uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { addressOf } from '../store/place.js';
import { ownPlaces, type QueueView } from './queue-view.js';
import type { Phase } from '../store/ticket.js';

/** The queue holds enough tickets to fill the budget again as soon as the current turns end, and no more. */
export const queueCapacity = (maxUnavailable: number) => 2 * maxUnavailable;

/**
 * The next phase of a ticket that is not admitted yet. Undefined means that it leaves the queue.
 *
 * There is no lock, so admission takes two steps. Say that A and B both see one free turn. Each writes
 * `Claimed`, and is admitted only by a list that shows that very write. Lists never go back, so whichever
 * claimed later sees both claims, and at most one of them finds room.
 */
export function nextPhase(
  ticket: Value,
  phase: Phase,
  view: QueueView,
  maxUnavailable: number,
): Phase | undefined {
  const listed = ownPlaces(view).get(addressOf(ticket));
  const resourceVersion = ticket.at(['metadata', 'resourceVersion']).text();
  // A list with another version of this ticket may show an earlier claim, and miss what happened in between.
  if (listed?.uid !== uidOf(ticket) || listed.resourceVersion !== resourceVersion || listed.phase !== phase)
    return phase;
  // Many XRs can join an empty queue at the same moment. Those at the back try again later.
  if (listed.rank >= queueCapacity(maxUnavailable)) return undefined;
  if (listed.rank >= maxUnavailable) return 'Queued';
  return phase === 'Claimed' && view.claims <= maxUnavailable ? 'Admitted' : 'Claimed';
}
