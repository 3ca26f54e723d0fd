// What a worker thread does with a call.
import { LRUCache } from 'lru-cache';
import type { CachedPart, PartCache } from '../../content/index.js';
import type { Content, Recipe } from '../../model/recipe.js';
import { answerCall, type Answer } from '../answer.js';
import { cachePrepare, type CachedContent, type ContentCache } from '../content-cache.js';
import type { Handler } from '../handler.js';
import { CACHE_BYTES } from '../limits.js';
import { TenantCache } from '../tenant-cache.js';

export interface Task {
  readonly request: Uint8Array;
  readonly tenant: string;
  /** Whether to send the content back, so that the event loop can answer the XR's next call by itself. */
  readonly returnsContent: boolean;
}

export interface TaskResult {
  readonly answer: Answer;
  /** Serialised CachedContent, by cache key. */
  readonly contents: ReadonlyMap<string, Uint8Array>;
}

/** Receiving more than this would hold up the event loop. Such an XR is served from the worker's cache. */
const MAX_RETURNED_BYTES = 8 * 2 ** 20;

/** The function that it returns never throws, so no error's message can cross to the main thread. */
export function createTaskRunner(
  handler: Handler,
  prepare: (recipe: Recipe, parts: PartCache) => Content,
): (task: Task) => TaskResult {
  const contentCache = new TenantCache<CachedContent>(CACHE_BYTES.workerContent);
  const partCache = new TenantCache<CachedPart>(CACHE_BYTES.parts);

  return ({ request, tenant, returnsContent }) => {
    const parts = forOneCall(partCache.of(tenant));
    const contents = new ContentForEventLoop(
      contentCache.of(tenant),
      returnsContent ? MAX_RETURNED_BYTES : 0,
    );
    const cachedPrepare = cachePrepare((recipe) => prepare(recipe, parts), contents);
    const answer = answerCall(request, (decoded) => handler(decoded, cachedPrepare));
    return { answer, contents: contents.serialised() };
  };
}

/** Keeps a call's parts until it ends, even those that the lasting cache has no room for. */
function forOneCall(lasting: PartCache): PartCache {
  const own = new LRUCache<string, CachedPart>({
    maxSize: CACHE_BYTES.partsOfOneCall,
    sizeCalculation: ({ size }) => Math.ceil(size),
  });
  return {
    get(key) {
      const used = own.get(key);
      const kept = used ? undefined : lasting.get(key);
      if (kept) own.set(key, kept);
      return used ?? kept;
    },
    set(key, part) {
      own.set(key, part);
      lasting.set(key, part);
    },
  };
}

/**
 * Collects the content that a call uses, for the event loop's cache. Only what the event loop does not get stays
 * with the worker, and past the limit that is all of it, since the event loop could do nothing with a part.
 */
class ContentForEventLoop implements ContentCache {
  readonly #used = new Map<string, CachedContent>();
  #bytes = 0;

  constructor(
    private readonly lasting: ContentCache,
    private readonly maxBytes: number,
  ) {}

  get(key: string): CachedContent | undefined {
    const used = this.#used.get(key);
    const kept = used ? undefined : this.lasting.get(key);
    if (kept) this.set(key, kept);
    return used ?? kept;
  }

  set(key: string, content: CachedContent): void {
    this.#used.set(key, content);
    this.#bytes += content.serialised.length;
    if (this.#bytes <= this.maxBytes) return;
    for (const [usedKey, used] of this.#used) this.lasting.set(usedKey, used);
    this.#used.clear();
  }

  serialised(): TaskResult['contents'] {
    return new Map([...this.#used].map(([key, { serialised }]) => [key, serialised]));
  }
}
