import { attempt, Problem, PROBLEM_REASONS } from '../model/problem.js';
import type { SourceBytes } from '../model/recipe.js';

/** A source that does not exist. This is the only problem that `optional` or a `default` excuses. */
export class Missing extends Problem {
  constructor(
    reason: 'SourceNotFound' | 'KeyNotFound',
    readonly fact: string,
    fix: string,
  ) {
    super(reason, `${fact}. ${fix}.`);
  }
}

/** A source that exists and holds nothing. A machine can do without network data, but not without user data. */
export class Empty extends Missing {
  constructor(fact: string) {
    super('KeyNotFound', fact, 'Give it a value');
  }
}

/** Crossplane has not answered the requirement for a source yet. That is normal in the first call of a reconcile. */
export interface NotFetched {
  /** Says so, for the user. */
  readonly notFetched: string;
}

/** Which of a machine's optional parts and values exist. Their IDs are stored on the machine, so they are frozen. */
export interface OptionalSources {
  /** The IDs of those that exist. */
  readonly had: readonly string[];
  /** One sentence for each that is missing, which says what was done instead. */
  readonly notes: readonly string[];
  /** Whether any source in an earlier `had` is missing now. */
  lostAnyOf(had: readonly string[]): boolean;
}

const MAX_PROBLEMS_REPORTED = 3;

/**
 * Records how each read of one machine's sources went. A failed read does not stop the later ones, so that
 * Crossplane is asked for all of the objects in one call.
 */
export class ReadLog implements OptionalSources {
  readonly had: string[] = [];
  readonly notes: string[] = [];
  readonly #present = new Set<string>();
  readonly #absent = new Set<string>();
  readonly #notFetched: string[] = [];
  readonly #problems: Problem[] = [];

  /**
   * Returns undefined if the source is missing or faulty. `ifMissing` is given for an optional source, and says what
   * happens without it. `ifEmpty` is the same for a source that must exist, but may hold nothing.
   */
  read<T extends SourceBytes>(
    id: string,
    ifMissing: string | undefined,
    source: () => T | NotFetched | undefined,
    ifEmpty?: string,
  ): T | undefined {
    const read = attempt(source);
    const instead = read instanceof Empty ? (ifEmpty ?? ifMissing) : ifMissing;
    if (instead !== undefined && read instanceof Missing) {
      this.#absent.add(id);
      this.notes.push(`${read.fact}, so ${instead}.`);
    } else if (read instanceof Problem) {
      this.fail(read);
    } else if (read && 'notFetched' in read) {
      this.#notFetched.push(read.notFetched);
    } else if (read) {
      this.#present.add(id);
      if ((ifMissing ?? ifEmpty) !== undefined) this.recordOptional(id);
      return read;
    }
    return undefined;
  }

  /** Whether an optional source turned out not to exist. */
  isAbsent(id: string): boolean {
    return this.#absent.has(id);
  }

  /** A value that nothing uses is not read. An earlier `had` may list it, and that must not count as a loss. */
  recordUnused(id: string): void {
    this.#present.add(id);
  }

  get awaitsFetch(): boolean {
    return this.#notFetched.length > 0;
  }

  recordOptional(id: string): void {
    if (!this.had.includes(id)) this.had.push(id);
  }

  /** For a channel that nothing declares. That is normal, so it gets no note. */
  recordUndeclared(id: string): void {
    this.#absent.add(id);
  }

  fail(problem: Problem): void {
    this.#problems.push(problem);
  }

  /** True if no source was asked for at all. */
  get isEmpty(): boolean {
    return this.#present.size + this.notes.length + this.#problems.length === 0 && !this.awaitsFetch;
  }

  // An ID holds the object's name. If an optional reference to "extra" is mistyped as "extar", the old ID is neither
  // present nor absent. That counts as a loss too, as long as something is missing.
  lostAnyOf(had: readonly string[]): boolean {
    return had.some((id) => this.#absent.has(id) || (this.notes.length > 0 && !this.#present.has(id)));
  }

  /** The most serious problems, joined into one. */
  problem(): Problem | undefined {
    if (this.#problems.length === 0 && !this.awaitsFetch) return undefined;
    const rank = (problem: Problem) => PROBLEM_REASONS.indexOf(problem.reason);
    const problems = this.#problems.toSorted((a, b) => rank(a) - rank(b));
    const messages = [...new Set([...problems.map((problem) => problem.message), ...this.#notFetched])];
    return new Problem(problems[0]?.reason ?? 'Pending', messages.slice(0, MAX_PROBLEMS_REPORTED).join(' '));
  }
}
