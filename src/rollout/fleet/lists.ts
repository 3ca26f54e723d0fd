import type * as z from 'zod';
import type { Selector } from '../../model/requirements.js';
import type { Json, Value } from '../../model/value.js';
import type { Fetcher } from '../../sources/index.js';

/** Something that an XR needs to know about other XRs. */
export interface Question<Answer> {
  /** Equal for questions that have the same answer. */
  readonly name: string;
  readonly selectors: readonly Selector[];
  readonly schema: z.ZodType<Answer>;
  /** It gets one list for each selector. They come from Crossplane's cache, so they may be stale. */
  readonly answer: (...lists: (readonly Value[])[]) => Answer;
}

/**
 * Reads other XRs' tickets and reports without watching them. Crossplane watches whatever a step's last response
 * requires, so if waiting XRs kept the lists there, every write to a ticket would wake all of them.
 *
 * Instead the first call of a reconcile requires the lists. The second works the answer out, puts it in the
 * pipeline context, and drops the requirement. The third reads the answer and gives the same response.
 */
export class Lists {
  readonly #answers = new Map<string, Json | undefined>();

  /** `remembered` is what `toRemember` gave in this reconcile's previous call. It is absent in the first. */
  constructor(
    private readonly fetcher: Fetcher,
    private readonly remembered: Value,
  ) {}

  /** Undefined until Crossplane has fetched the lists. */
  ask<Answer extends Json>(question: Question<Answer>): Answer | undefined {
    if (!this.#answers.has(question.name)) this.#answers.set(question.name, this.#find(question));
    return this.#answers.get(question.name) as Answer | undefined;
  }

  toRemember(): Record<string, Json> {
    const known = [...this.#answers].filter((it): it is [string, Json] => it[1] !== undefined);
    return { ...(this.remembered.json() as Record<string, Json> | undefined), ...Object.fromEntries(known) };
  }

  #find<Answer>({ name, selectors, schema, answer }: Question<Answer>): Answer | undefined {
    const lists = selectors.map((selector) => this.fetcher.answerTo(selector));
    if (lists.every((list) => list !== undefined)) return answer(...lists);
    const remembered = schema.safeParse(this.remembered.at([name]).json()).data;
    if (remembered === undefined) for (const selector of selectors) this.fetcher.require(selector);
    return remembered;
  }
}
