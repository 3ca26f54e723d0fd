import * as z from 'zod';
import { onceFor } from '../../model/once.js';
import { compareText } from '../../model/order.js';
import type { Value } from '../../model/value.js';
import type { ReconcileContext } from '../machine.js';
import { placeOf, ticketsOf } from '../store/place.js';
import { PHASES } from '../store/ticket.js';

const viewSchema = z.object({
  /** How many tickets there are, and how many of them are claimed or admitted. */
  size: z.number(),
  claims: z.number(),
  /** How many more there are that no XR of this kind owns, as after `--cascade=orphan`. They do not count. */
  orphans: z.number(),
  /** The earliest time at which a turn that is under way could end. */
  opensAt: z.number(),
  /** When any ticket last moved on. */
  movedAt: z.number(),
  /** This XR's own tickets, each with its place in the queue. */
  own: z.array(
    z.object({
      address: z.string(),
      uid: z.string(),
      resourceVersion: z.string(),
      phase: z.enum(PHASES),
      rank: z.number(),
    }),
  ),
});

/** All that one XR needs to know about a budget's tickets. It comes from Crossplane's cache, so it may be stale. */
export type QueueView = z.output<typeof viewSchema>;

/** The XR's own tickets in the list, by address. */
export const ownPlaces = onceFor(({ own }: QueueView) => new Map(own.map((it) => [it.address, it])));

/** Undefined until Crossplane has answered. */
export function queueView(
  budget: string,
  deadline: number,
  context: ReconcileContext,
): QueueView | undefined {
  return context.lists.ask({
    name: `queue/${budget}/${deadline}`,
    selectors: [ticketsOf(budget)],
    schema: viewSchema,
    answer: (tickets) => summarise(tickets, deadline, context),
  });
}

function summarise(
  listed: readonly Value[],
  deadline: number,
  { composite, now }: ReconcileContext,
): QueueView {
  const owned = listed.map((it) => placeOf(it, composite, now)).filter(({ owner }) => owner !== undefined);
  // A failed turn halts its own change, and a paused XR never leaves the queue. Neither may hold up everybody else.
  const isStuck = ({ phase, hasFailed, created }: (typeof owned)[number]) =>
    phase === 'Queued' ? now - created > deadline : hasFailed;
  const places = owned
    .filter((it) => it.owner === composite.uid || !isStuck(it))
    .sort(
      (a, b) =>
        PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) ||
        a.created - b.created ||
        compareText(a.uid, b.uid),
    );
  const claims = places.filter(({ phase }) => phase !== 'Queued');
  return {
    size: places.length,
    claims: claims.length,
    orphans: listed.length - owned.length,
    opensAt: claims.reduce((soonest, { endsAt }) => Math.min(soonest, endsAt), claims[0]?.endsAt ?? now),
    movedAt: places.reduce((latest, { movedAt }) => Math.max(latest, movedAt), 0),
    own: places.flatMap(({ owner, address, uid, resourceVersion, phase }, rank) =>
      owner === composite.uid ? [{ address, uid, resourceVersion, phase, rank }] : [],
    ),
  };
}
