import { attempt, Problem } from './problem.js';

/** Works each result out once. A Problem is a result too: it is thrown again to everyone who asks. */
export class Memo<Key, Result> {
  readonly #results = new Map<Key, Result | Problem>();

  get(key: Key, compute: () => Result): Result {
    if (!this.#results.has(key)) this.#results.set(key, attempt(compute));
    const result = this.#results.get(key) as Result | Problem;
    if (result instanceof Problem) throw result;
    return result;
  }
}
