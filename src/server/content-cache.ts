import { createHash } from 'node:crypto';
import { attempt, Problem } from '../model/problem.js';
import type { Content, Recipe } from '../model/recipe.js';

type Prepare = (recipe: Recipe) => Content;

export interface CacheLimits {
  readonly bytes: number;
  readonly entries: number;
}

const DEFAULT_LIMITS: CacheLimits = { bytes: 32 * 1024 * 1024, entries: 4096 };

/** Not the Problem itself, whose stack trace would keep its whole request alive. */
type Failure = Pick<Problem, 'reason' | 'message'>;

interface Entry {
  readonly result: Content | Failure;
  readonly bytes: number;
}

/** Remembers what `prepare` gave or refused, and forgets the least recently used first. Bugs are not kept. */
export function cachePrepare(prepare: Prepare, limits = DEFAULT_LIMITS): Prepare {
  const entries = new Map<string, Entry>();
  let bytes = 0;

  const forget = (key: string, entry: Entry) => {
    entries.delete(key);
    bytes -= entry.bytes;
  };
  const remember = (key: string, entry: Entry) => {
    if (entry.bytes > limits.bytes) return;
    entries.set(key, entry);
    bytes += entry.bytes;
    for (const [oldestKey, oldest] of entries) {
      if (bytes <= limits.bytes && entries.size <= limits.entries) break;
      forget(oldestKey, oldest);
    }
  };

  return (recipe) => {
    const key = sha256(spelledOut(recipe));
    const known = entries.get(key);
    if (known) forget(key, known);
    const entry = known ?? entryOf(attempt(() => prepare(recipe)));
    remember(key, entry);
    if ('reason' in entry.result) throw new Problem(entry.result.reason, entry.result.message);
    return entry.result;
  };
}

function entryOf(result: Content | Problem): Entry {
  if (result instanceof Problem) {
    return { result: { reason: result.reason, message: result.message }, bytes: result.message.length };
  }
  // A view keeps all of its buffer alive, so it is the buffers that count.
  const buffers = new Set(Object.values(result.payloads).flatMap((it) => [it.bytes.buffer, it.plain.buffer]));
  const sizes = [...buffers].map(({ byteLength }) => byteLength);
  return { result, bytes: sizes.reduce((sum, size) => sum + size, result.warnings.join('').length) };
}

/** The machines of one request share their parts' bytes, which are then read only once. */
const digests = new WeakMap<Uint8Array, string>();

/** Walks whatever the recipe holds, so that a field added to it cannot be missed. */
function spelledOut(value: unknown): string {
  if (typeof value === 'string') return `${value.length}:${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (ArrayBuffer.isView(value)) return digestOf(value as Uint8Array);
  let text = '';
  if (Symbol.iterator in value) for (const item of value as Iterable<unknown>) text += `${spelledOut(item)},`;
  else for (const key in value) text += `${key}=${spelledOut(value[key as keyof object])},`;
  return `(${text})`;
}

function digestOf(bytes: Uint8Array): string {
  const digest = digests.get(bytes) ?? sha256(bytes);
  digests.set(bytes, digest);
  return digest;
}

function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('base64');
}
