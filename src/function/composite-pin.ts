import type { Composite } from '../model/composite.js';
import type { Edit } from '../model/value.js';
import type { Rollout } from '../rollout/index.js';
import { RESOURCE_VERSION } from './desired-state.js';

/**
 * Pins the desired XR to its observed resourceVersion while it only waits for a turn. Crossplane then refuses to
 * write the status of a stale XR, and quietly reconciles it again.
 *
 * The race: Crossplane 2.4 ends a reconcile by writing back the conditions that it read at the start. If those were
 * stale, the write changes the XR and starts another reconcile, whose view is stale in turn. When one edit wakes a
 * whole fleet, that load keeps the cache behind, and every waiting XR goes on reconciling until its turn.
 *
 * An XR with a turn, or a claim to one, is not pinned: its `Synced` condition must always be written. Nor is one
 * whose ticket comes or goes: Crossplane writes that into the XR first, so the pin could only fail.
 */
export function pinComposite({ machines, ticketsChange }: Rollout, { body }: Composite): Edit[] {
  const waits = machines.some(({ stage }) => stage === 'Waiting' || stage === 'Queueing');
  const hasTurn = machines.some(({ ticket }) => ticket !== undefined && ticket.phase !== 'Queued');
  const value = body.at(RESOURCE_VERSION).text();
  const pins = waits && !hasTurn && !ticketsChange;
  return pins && value !== undefined ? [{ path: RESOURCE_VERSION, value }] : [];
}
