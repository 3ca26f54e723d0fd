import { deserialize, serialize } from 'node:v8';
import { Refusal, type Content, type Recipe } from '../model/recipe.js';
import { CACHE_BYTES } from './limits.js';
import { keyOf } from './recipe-key.js';
import { TenantCache } from './tenant-cache.js';

export type Prepare = (recipe: Recipe) => Content;

/** Only a Refusal's fields are kept, because its stack trace would keep the whole request alive. */
type Prepared =
  { readonly content: Content } | { readonly refusal: Pick<Refusal, 'reason' | 'message' | 'work'> };

/** What `replay` keeps beside the serialised bytes: the objects and short strings of a Content. */
const DECODED_BYTES = 4096;

/**
 * What `prepare` returned or refused for one recipe. It is kept serialised, so that its size is known, it holds
 * on to no part of a request, and it can be sent to another thread.
 */
export class CachedContent {
  #prepared: Prepared | undefined;

  constructor(readonly serialised: Uint8Array) {}

  static of(prepared: Prepared): CachedContent {
    return new CachedContent(serialize(prepared));
  }

  get size(): number {
    return this.serialised.length + DECODED_BYTES;
  }

  /** Returns or throws as `prepare` did. The payloads are views of the serialised bytes, not copies. */
  replay(): Content {
    const prepared = (this.#prepared ??= deserialize(this.serialised) as Prepared);
    if ('content' in prepared) return prepared.content;
    const { reason, message, work } = prepared.refusal;
    throw new Refusal(reason, message, work);
  }
}

export interface ContentCache {
  get(key: string): CachedContent | undefined;
  set(key: string, content: CachedContent): void;
}

/** Makes `prepare` run only for recipes that are not in the cache. A refusal is cached too, but a bug is not. */
export function cachePrepare(
  prepare: Prepare,
  cache: ContentCache = new TenantCache<CachedContent>(CACHE_BYTES.content).of(''),
): Prepare {
  return (recipe) => {
    const key = keyOf(recipe);
    const cached = cache.get(key);
    if (cached) return cached.replay();
    try {
      const content = prepare(recipe);
      cache.set(key, CachedContent.of({ content }));
      return content;
    } catch (error) {
      if (error instanceof Refusal) {
        const { reason, message, work } = error;
        cache.set(key, CachedContent.of({ refusal: { reason, message, work } }));
      }
      throw error;
    }
  };
}
