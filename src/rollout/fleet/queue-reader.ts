import * as z from 'zod';
import type { Composite } from '../../model/composite.js';
import { compareText } from '../../model/order.js';
import type { Json, Value } from '../../model/value.js';
import type { Fetcher } from '../../sources/index.js';
import { placeOf } from '../store/place.js';
import { BUDGET_LABEL, PHASES } from '../store/ticket.js';

const viewSchema = z.object({
  /** How many tickets there are, and how many of them are claimed or admitted. */
  size: z.number(),
  claims: z.number(),
  /** How many more there are whose XR was deleted with `--cascade=orphan`. They do not count. */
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

const viewsSchema = z.record(z.string(), viewSchema);

/**
 * Reads the tickets of each budget without watching them. Crossplane watches whatever a step's last response
 * requires, so if waiting XRs kept the list there, every write to a ticket would wake all of them.
 *
 * Instead the first call of a reconcile requires the list. The second sums it up, puts that summary in the
 * pipeline context, and drops the requirement. The third reads the summary and gives the same response.
 */
export class QueueReader {
  readonly #views = new Map<string, QueueView | undefined>();
  readonly #remembered: Record<string, QueueView> | undefined;

  /** `remembered` is what `toRemember` gave in this reconcile's previous call. It is absent in the first. */
  constructor(
    private readonly fetcher: Fetcher,
    private readonly composite: Composite,
    private readonly now: number,
    remembered: Value | undefined,
  ) {
    this.#remembered = remembered && viewsSchema.safeParse(remembered.json()).data;
  }

  /** Undefined until Crossplane has answered. */
  view(budget: string): QueueView | undefined {
    if (!this.#views.has(budget)) this.#views.set(budget, this.#read(budget));
    return this.#views.get(budget);
  }

  toRemember(): Record<string, Json> {
    const known = [...this.#views].flatMap(([budget, view]) => (view ? [[budget, view] as const] : []));
    return { ...this.#remembered, ...Object.fromEntries(known) };
  }

  #read(budget: string): QueueView | undefined {
    const selector = { apiVersion: 'v1', kind: 'ConfigMap', match: { labels: { [BUDGET_LABEL]: budget } } };
    const listed = this.fetcher.answerTo(selector);
    if (listed) return this.#summarise(listed);
    const remembered = this.#remembered?.[budget];
    if (!remembered) this.fetcher.require(selector);
    return remembered;
  }

  #summarise(listed: readonly Value[]): QueueView {
    const places = listed
      .map((ticket) => placeOf(ticket, this.now))
      .filter(({ owner }) => owner !== undefined)
      .sort(
        (a, b) =>
          PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) ||
          compareText(a.created, b.created) ||
          compareText(a.uid, b.uid),
      );
    const claims = places.filter(({ phase }) => phase !== 'Queued');
    return {
      size: places.length,
      claims: claims.length,
      orphans: listed.length - places.length,
      opensAt: claims.reduce(
        (soonest, { endsAt }) => Math.min(soonest, endsAt),
        claims[0]?.endsAt ?? this.now,
      ),
      movedAt: places.reduce((latest, { movedAt }) => Math.max(latest, movedAt), 0),
      own: places.flatMap(({ owner, address, uid, resourceVersion, phase }, rank) =>
        owner === this.composite.uid ? [{ address, uid, resourceVersion, phase, rank }] : [],
      ),
    };
  }
}
