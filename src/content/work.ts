import { Problem } from '../model/problem.js';
import { type Content, type Recipe, Refusal, type Work } from '../model/recipe.js';
import type { Spent } from './cache.js';

// Work is counted in tokens and not in time, so that a response is the same on every replica, cached or not.

/** More than the ordinary YAML that fits in Crossplane's largest response, which is about a million tokens. */
const MAX_TOKENS_PER_CALL = 2_000_000;
/** Decoding, hashing and compressing this many bytes takes about as long as parsing one token. */
const BYTES_PER_TOKEN = 64;
/** How much faster it is to fill in and check a parsed template than to parse it. */
const FILL_SPEEDUP = 8;

/** Adds up the work of preparing one machine's content. */
export class WorkMeter {
  private readonly shared: [part: string, tokens: number][] = [];
  private own = 0;
  /** What the parts so far have spent on checks that no machine repeats. */
  checkTokens = 0;

  addPart(
    id: string,
    { tokens, bytes }: Pick<Spent, 'tokens' | 'bytes'>,
    checkTokens: number,
    isTemplate: boolean,
  ): void {
    this.checkTokens += checkTokens;
    this.shared.push([id, Math.ceil(tokens + checkTokens + bytes / BYTES_PER_TOKEN)]);
    if (isTemplate) this.own += Math.ceil(tokens / FILL_SPEEDUP + bytes / BYTES_PER_TOKEN);
  }

  /** For a template that is parsed again once it is filled in. */
  addReparsing({ tokens }: Spent): void {
    this.own += tokens;
  }

  /** For merging, hashing and compressing the machine's parts. */
  addJoining({ tokens, bytes }: Spent): void {
    this.own += Math.ceil((tokens + bytes) / BYTES_PER_TOKEN);
  }

  total(): Work {
    return { shared: this.shared, own: this.own };
  }
}

/** Wraps `prepare` for one call. Once the call's machines have used up the limit, the remaining ones are refused. */
export function limitWork(prepare: (recipe: Recipe) => Content): (recipe: Recipe) => Content {
  const counted = new Set<string>();
  let total = 0;
  const count = ({ shared, own }: Work) => {
    total += own;
    for (const [part, tokens] of shared) {
      if (!counted.has(part)) total += tokens;
      counted.add(part);
    }
  };
  return (recipe) => {
    if (total >= MAX_TOKENS_PER_CALL) {
      throw new Problem(
        'TooLarge',
        "checking the XR's other machines has used up the limit of 2,000,000 tokens for one call. Let the machines share their large parts, or compose fewer in one XR.",
      );
    }
    try {
      const content = prepare(recipe);
      count(content.work);
      return content;
    } catch (error) {
      if (error instanceof Refusal) count(error.work);
      throw error;
    }
  };
}
