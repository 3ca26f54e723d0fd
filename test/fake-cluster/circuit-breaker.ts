// Crossplane's circuit breaker for one XR, with its default settings. It limits watch events, and not TTLs.
const BURST = 100;
const TOKENS_PER_MS = 1 / 1000;
const COOLDOWN_MS = 5 * 60_000;
const PROBE_INTERVAL_MS = 30_000;

export class CircuitBreaker {
  hasOpened = false;
  #tokens = BURST;
  #refilledAt = -Infinity;
  #openedAt: number | undefined;
  #allowedAt = 0;

  get isOpen(): boolean {
    return this.#openedAt !== undefined;
  }

  /** Records an event, and returns whether it may cause a reconcile. */
  allows(now: number): boolean {
    const wasOpen = this.isOpen;
    const isAllowed = !wasOpen || now > this.#allowedAt + PROBE_INTERVAL_MS;
    this.#tokens = Math.min(BURST, this.#tokens + (now - this.#refilledAt) * TOKENS_PER_MS);
    this.#refilledAt = now;
    if (isAllowed) this.#allowedAt = now;
    if (wasOpen && now < this.#openedAt + COOLDOWN_MS) return isAllowed;

    this.#openedAt = this.#tokens < 1 ? now : undefined;
    if (this.#tokens < 1) this.hasOpened = true;
    else this.#tokens--;
    return isAllowed;
  }
}
