import { createHash } from 'node:crypto';
import type { ProblemReason } from '../model/problem.js';
import { ContentError } from './diagnostics/content-error.js';
import { Budget } from './diagnostics/limits.js';
import type { Place } from './text/text.js';

// Machines share parts, so the work on a part is recorded once and replayed for each machine. It is recorded and
// replayed in the same way when there is no cache, which is why a cache cannot change a result.

export interface CachedPart {
  /** An estimate of the memory that it keeps, in bytes. */
  readonly size: number;
  readonly value: unknown;
}

/** A Map or an LRU cache. It may forget anything at any time. Its entries cannot be sent to another thread. */
export interface PartCache {
  get(key: string): CachedPart | undefined;
  set(key: string, part: CachedPart): unknown;
}

/** The key must cover everything that `compute` depends on, and begin with a word that only this caller uses. */
export function cached<T>(
  cache: PartCache | undefined,
  keyOf: () => string,
  compute: () => T,
  sizeOfValue: (value: T) => number,
): T {
  if (!cache) return compute();
  const key = keyOf();
  const known = cache.get(key);
  if (known) return known.value as T;
  const value = compute();
  cache.set(key, { value, size: key.length + sizeOfValue(value) });
  return value;
}

/** The machines of one request share their sources' bytes, so each is hashed only once. */
const fingerprints = new WeakMap<Uint8Array, string>();

/** Stands for the data in a key. It is a whole SHA-256, because tenants share the cache. */
export function fingerprint(data: string | Uint8Array): string {
  const sha256 = () => createHash('sha256').update(data).digest('base64');
  if (typeof data === 'string') return sha256();
  const known = fingerprints.get(data) ?? sha256();
  fingerprints.set(data, known);
  return known;
}

const ALLOWANCES = ['bytes', 'tokens', 'placeholders', 'mimeParts'] as const;
const UNSPENT = new Budget();

export type Spent = Readonly<Record<(typeof ALLOWANCES)[number], number>>;

export function spentOf(budget: Budget): Spent {
  const spent = (name: keyof Spent) => UNSPENT[name].left - budget[name].left;
  return {
    bytes: spent('bytes'),
    tokens: spent('tokens'),
    placeholders: spent('placeholders'),
    mimeParts: spent('mimeParts'),
  };
}

/**
 * The text is kept as bytes and in several strings, and each token or placeholder leaves part of a tree behind. Small buffers
 * are cut from a pool, all of which stays in memory with them.
 */
export function sizeOf({ bytes, tokens, placeholders, mimeParts }: Spent): number {
  return (
    4096 + Buffer.poolSize + 7 * Math.max(0, bytes) + 100 * tokens + 500 * placeholders + 2048 * mimeParts
  );
}

/** A ContentError as plain data. The error itself has a stack trace, which would keep its whole request in memory. */
export interface StoredError {
  readonly place: Place;
  readonly detail: string;
  readonly reason: ProblemReason;
  readonly offset?: number;
}

export const storeError = ({ place, detail, reason, offset }: StoredError): StoredError => ({
  place,
  detail,
  reason,
  offset,
});
export const restoreError = ({ place, detail, reason, offset }: StoredError) =>
  new ContentError(place, detail, reason, offset);

export type Recording<T> = { readonly spent: Spent } & (
  { readonly result: T } | { readonly error: StoredError }
);

/** Runs a step that has the whole of `budget` to itself, and records how it ended and what it spent. */
export function record<T>(step: () => T, budget: Budget): Recording<T> {
  try {
    const result = step();
    return { result, spent: spentOf(budget) };
  } catch (error) {
    if (!(error instanceof ContentError)) throw error;
    return { error: storeError(error), spent: spentOf(budget) };
  }
}

/** Charges the budget as the step did, and ends as the step did. An overrun is reported at `start`. */
export function replay<T>(recording: Recording<T>, budget: Budget, start: Place): T {
  try {
    for (const name of ALLOWANCES) budget[name].spend(recording.spent[name], () => start);
  } catch (overrun) {
    // The step's own error says more: if it overran by itself, it knows the line.
    if ('result' in recording || recording.error.reason !== 'TooLarge') throw overrun;
  }
  if ('error' in recording) throw restoreError(recording.error);
  return recording.result;
}
