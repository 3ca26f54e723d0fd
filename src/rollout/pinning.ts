import type { ManagedMachine } from './machine.js';
import type { Ticket } from './store/ticket.js';

/**
 * Whether a machine must be applied with its observed resourceVersion, so that the API server refuses
 * the apply if the view was stale. One refusal ends the whole reconcile, and a busy status causes them all the
 * time, so a machine is pinned only while a stale apply could do harm.
 *
 * The race: one reconcile writes new content. The next still sees the old content in Crossplane's cache, and
 * holds the machine "as it is", which puts the old content back. To rule that out, `changing` is set in the
 * machine's state first, and nothing is written or deleted until it has been observed there. The cache never
 * goes back, so any view that is older than the write has `changing`.
 */
export function mustPin(
  { live, annotations }: ManagedMachine,
  ticket: Ticket | undefined,
  secretsInFlux: boolean,
): boolean {
  // An object that is being deleted may have a successor by now, which must not get the old content.
  if (!live) return true;
  const { changing, importing } = annotations.state ?? {};
  const isChanging = annotations.unreadable ?? changing ?? importing ?? false;
  return isChanging || secretsInFlux || ticket?.phase === 'Admitted';
}
