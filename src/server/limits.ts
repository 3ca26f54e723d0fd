const MIB = 2 ** 20;

/** What the server holds at once, and for how long. With the caches, these keep it within deploy/'s memory limit. */
export interface Limits {
  /** A larger request is never tried on the event loop. */
  readonly smallRequestBytes: number;
  /** How long a call may hold the event loop before it moves to a worker. */
  readonly timeSliceMs: number;
  /** Small and large requests are counted apart, so that a small one never waits for a large one. */
  readonly smallRequestsInFlightBytes: number;
  /** In addition to one request of the largest size allowed. */
  readonly largeRequestsInFlightBytes: number;
  readonly responsesInFlightBytes: number;
  /** Requests of one size class that may wait to be received. Each holds one HTTP/2 window of memory. */
  readonly waitingRequests: number;
  /** Crossplane looks for new replicas only when a connection ends, so each is asked to end after this long. */
  readonly connectionAgeMs: number;
  /** How long its calls may then go on. This also frees what a connection holds if it has died without closing. */
  readonly connectionGraceMs: number;
}

export const LIMITS: Limits = {
  smallRequestBytes: 2 * MIB,
  timeSliceMs: 20,
  smallRequestsInFlightBytes: 32 * MIB,
  largeRequestsInFlightBytes: 8 * MIB,
  responsesInFlightBytes: 16 * MIB,
  waitingRequests: 128,
  connectionAgeMs: 60_000,
  // Crossplane gives a whole reconcile two minutes.
  connectionGraceMs: 120_000,
};

export const CACHE_BYTES = {
  /** The event loop's. */
  content: 32 * MIB,
  /** Each worker's, for the calls that always go to a worker. */
  workerContent: 16 * MIB,
  /** Each worker's, from one call to the next. */
  parts: 8 * MIB,
  /** Within one call. It must hold the largest part allowed, or that would be parsed again for each machine. */
  partsOfOneCall: 40 * MIB,
};
