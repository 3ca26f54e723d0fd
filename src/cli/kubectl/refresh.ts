// The reader's side of function/refresh.ts.
import { randomUUID } from 'node:crypto';
import { REFRESH_ANNOTATION, REFRESHED_CONDITION } from '../../function/refresh.js';
import { READY_CONDITION } from '../../model/names.js';
import { conditionOf, isTerminating, uidOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';
import { describeObject } from '../composed.js';
import { isUsageError, UsageError } from '../usage-error.js';
import { listed } from '../words.js';
import { claimRefOf, conditionText, isPaused } from '../xr.js';
import { addressIn, addressOf, type Kubectl } from './kubectl.js';

/**
 * A request can be lost: someone else's may overwrite it, and an open circuit breaker drops all events but one in
 * 30 seconds. One that is repeated after this long gets through the breaker.
 */
const REPEAT_MS = 35_000;
/** Longer than Crossplane waits between tries of a reconcile that fails. */
const PATIENCE_MS = 120_000;

/** One request to a set of XRs for reports that are newer than the request. */
export class Refresh {
  readonly #id = randomUUID();
  /** By UID. What an XR says after it has answered is newer still, whoever asks next. */
  readonly #answered = new Set<string>();
  #askedAt = -Infinity;
  #movedAt = Date.now();

  constructor(private readonly kubectl: Pick<Kubectl, 'runOn'>) {}

  /**
   * Call it with each new reading of the XRs. Gives undefined while answers may still come, and then the XRs
   * that have not answered.
   */
  poll(xrs: readonly Value[]): Value[] | undefined {
    const now = Date.now();
    for (const xr of xrs) {
      const answers = conditionText(xr, REFRESHED_CONDITION, 'message').startsWith(this.#id);
      if (!answers || this.#answered.has(uidOf(xr))) continue;
      this.#answered.add(uidOf(xr));
      this.#movedAt = now;
    }
    const silent = xrs.filter((xr) => mayUseFunction(xr) && !this.#answered.has(uidOf(xr)));
    const awaited = silent.filter((xr) => !isPaused(xr));
    if (awaited.length === 0 || now - this.#movedAt > PATIENCE_MS) return silent;
    if (now - this.#askedAt >= REPEAT_MS) this.#ask(awaited, now);
    return undefined;
  }

  #ask(xrs: readonly Value[], now: number): void {
    // An approval or an edit that was made on a claim reaches its XR later. The request must not overtake it.
    const targets = xrs.map((xr) => (isSet(claimRefOf(xr)) ? addressIn(claimRefOf(xr)) : addressOf(xr)));
    try {
      this.kubectl.runOn(targets, 'annotate', '--overwrite', `${REFRESH_ANNOTATION}=${this.#id}.${now}`);
    } catch (error) {
      if (!isUsageError(error)) throw error;
      throw new UsageError(
        `cannot tell whether the XRs' reports are up to date. That takes the right to patch them, or their claims. ${error.message}`,
      );
    }
    // Asking a large fleet takes a while, which is not the XRs' doing.
    this.#askedAt = Date.now();
    this.#movedAt += this.#askedAt - now;
  }
}

/** Of an XR that Crossplane has not reconciled yet, that is not known. */
function mayUseFunction(xr: Value): boolean {
  return !isTerminating(xr) && (!!conditionOf(xr, READY_CONDITION) || !conditionOf(xr, 'Synced'));
}

export function describeSilence(xrs: readonly Value[]): string {
  const names = xrs.map((xr) => describeObject(xr) + (isPaused(xr) ? ' (paused)' : ''));
  return `No fresh report came from ${listed(names)}. An XR answers if it is Synced and not paused, and its Composition has the function's step.`;
}
