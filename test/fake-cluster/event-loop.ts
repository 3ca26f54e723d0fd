// Runs the fake Crossplane as the real one runs: an XR is reconciled when a watch or its TTL says so.
import type { Body, PlainRequest, PlainResponse } from '../support/wire.js';
import type { Call } from './calls.js';
import { CircuitBreaker } from './circuit-breaker.js';
import type { Reconcile, Reconciled } from './crossplane.js';
import { addressOf, isTerminating } from './objects.js';
import { Watches } from './watches.js';
import type { World } from './world.js';

/** A call of the function, or a write, takes one tick. */
const TICK_MS = 10;
const WORKERS = 100;
const BACKOFF_MS = { first: 1000, most: 30_000 };

/** One XR in Crossplane's work queue. */
interface Item {
  readonly xr: Body;
  readonly breaker: CircuitBreaker;
  /** The reconcile that is running, the response that it is waiting for, and how the breaker was at its start. */
  running?: { steps: Reconcile; response?: PlainResponse; isBreakerOpen: boolean };
  /** It was queued while it was running, so it runs again at once. */
  isDirty?: boolean;
  /** The tick of its timer. As in client-go, a second timer counts only if it is earlier. */
  timer?: number;
  failures: number;
  references?: string;
}

/** Crossplane sets this condition before it calls the functions, so they see the breaker as it is now. */
function withResponsive(request: PlainRequest, isBreakerOpen: boolean): PlainRequest {
  const xr = request.observed.composite.resource;
  const responsive = { type: 'Responsive', status: isBreakerOpen ? 'False' : 'True' };
  const status = { ...xr.status, conditions: [...(xr.status?.conditions ?? []), responsive] };
  return { ...request, observed: { ...request.observed, composite: { resource: { ...xr, status } } } };
}

export class EventLoop {
  readonly counts = { reconciles: 0, calls: 0, watchEvents: 0 };
  onRequest?: (request: PlainRequest) => void;
  readonly #items = new Map<string, Item>();
  readonly #queued = new Set<Item>();
  readonly #running = new Set<Item>();
  readonly #timers = new Map<number, Item[]>();
  readonly #watches = new Watches();
  #tick = 0;

  /** `fraction` is a random number from 0 to 1, for the jitter that Crossplane adds to a TTL. */
  constructor(
    private readonly world: World,
    private readonly call: Call,
    private readonly fraction: () => number,
  ) {
    world.api.watchers.push((before, after) => {
      if (!before && after.kind === 'XServer')
        this.#items.set(after.metadata.uid, { xr: after, breaker: new CircuitBreaker(), failures: 0 });
      this.#onWrite(before, after);
    });
  }

  get openedBreakers(): number {
    return [...this.#items.values()].filter(({ breaker }) => breaker.hasOpened).length;
  }

  /** Returns whether `isDone` came true in that time. */
  runFor(milliseconds: number, isDone = () => false): boolean {
    const { clock, controllers } = this.world;
    for (const end = clock.now + milliseconds; clock.now < end; clock.now += TICK_MS) {
      if (isDone()) return true;
      this.#fireTimers();
      for (const item of this.#queued) {
        if (this.#running.size === WORKERS) break;
        this.#start(item);
      }
      for (const item of this.#running) this.#advance(item);
      for (const controller of controllers) if (controller.dueAt() <= clock.now) controller.actOnAll();
    }
    return false;
  }

  /** controller-runtime maps both versions of an updated object, so an update costs two of a breaker's tokens. */
  #onWrite(before: Body | undefined, after: Body | undefined): void {
    const woken = [before, after].filter(Boolean).flatMap((object) => this.#notify(object));
    this.counts.watchEvents += new Set(woken).size;
  }

  /** Returns the XRs that watch the object. */
  #notify(object: Body): string[] {
    const uids = object.kind === 'XServer' ? [object.metadata.uid] : [...this.#watches.watchersOf(object)];
    for (const item of uids.map((uid) => this.#items.get(uid))) {
      if (isTerminating(object) || item.breaker.allows(this.world.clock.now)) this.#enqueue(item);
    }
    return uids;
  }

  #enqueue(item: Item): void {
    if (item.running) item.isDirty = true;
    else this.#queued.add(item);
  }

  #fireTimers(): void {
    const tick = ++this.#tick;
    for (const item of this.#timers.get(tick) ?? []) {
      if (item.timer !== tick) continue;
      item.timer = undefined;
      this.#enqueue(item);
    }
    this.#timers.delete(tick);
  }

  #enqueueAfter(item: Item, milliseconds: number): void {
    const tick = this.#tick + Math.ceil(milliseconds / TICK_MS);
    if (item.timer <= tick) return;
    item.timer = tick;
    this.#timers.set(tick, [...(this.#timers.get(tick) ?? []), item]);
  }

  #start(item: Item): void {
    this.#queued.delete(item);
    this.#running.add(item);
    const steps = this.world.crossplane.reconcile(item.xr, this.world.composition);
    item.running = { steps, isBreakerOpen: item.breaker.isOpen };
    this.counts.reconciles++;
  }

  #advance(item: Item): void {
    const step = item.running.steps.next(item.running.response);
    if (step.done === true) this.#finish(item, step.value);
    else if (step.value) {
      this.counts.calls++;
      this.onRequest?.(step.value);
      const request = withResponsive(step.value, item.running.isBreakerOpen);
      item.running.response = this.call(request, this.world.clock.now);
    }
  }

  #finish(item: Item, result: Reconciled | undefined): void {
    const { uid } = item.xr.metadata;
    const composed = this.world.crossplane.references.get(uid) ?? [];
    // The references are a field of the XR, so changing them is a write that wakes it.
    const references = composed.map(addressOf).sort().join();
    if (references !== item.references) this.#onWrite(item.xr, item.xr);
    item.references = references;

    if (result && !result.error) {
      item.failures = 0;
      this.#watches.track(uid, composed, this.world.crossplane.requirements.get(uid));
      this.#enqueueAfter(item, result.response.ttlSeconds * 1000 * (0.9 + 0.2 * this.fraction()));
    } else this.#enqueueAfter(item, Math.min(BACKOFF_MS.most, BACKOFF_MS.first * 2 ** item.failures++));

    this.#running.delete(item);
    item.running = undefined;
    if (item.isDirty) this.#queued.add(item);
    item.isDirty = false;
  }
}
