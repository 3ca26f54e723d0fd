import type { Place, Text } from '../text/text.js';
import { ContentError, errorAt } from './content-error.js';
import { Budget } from './limits.js';

/**
 * An error stops delivery. A warning says what will go wrong in the guest. A note says what may go wrong, depending
 * on something that cannot be seen from here, such as the guest's version of cloud-init.
 */
export type Severity = 'error' | 'warning' | 'note';

export interface Diagnostic {
  readonly severity: Severity;
  readonly place: Place;
  readonly detail: string;
}

/** Enough for an EKS NodeConfig several times the usual size. */
const SPARE_TOKENS = 2000;

/** Collects what is wrong with one machine's content, and counts the work that reading it takes. */
export class Inspection {
  readonly budget = new Budget();
  /** For documents that are delivered even if they cannot be read. Running out of it ends a check, and is no error. */
  readonly spareBudget = new Budget(SPARE_TOKENS);
  readonly errors: ContentError[] = [];
  readonly warnings: Diagnostic[] = [];
  readonly notes: Diagnostic[] = [];
  /** The sources that any warning involves, even one that is not kept. */
  readonly warnedOrigins = new Set<string>();
  #shellTokens = 0;

  /** Finding a line number takes a pass over the source, so only the first `keep` of each severity are kept. */
  constructor(
    private readonly keep: number,
    private readonly shellAllowance = 0,
  ) {}

  /** The work of the checks that give up, and refuse nothing, when they run out. */
  get spareTokens(): number {
    return SPARE_TOKENS - this.spareBudget.tokens.left + this.#shellTokens;
  }

  /** Whether there is room to parse a script of this cost. */
  spendOnShell(tokens: number): boolean {
    if (this.#shellTokens + tokens > this.shellAllowance) return false;
    this.#shellTokens += tokens;
    return true;
  }

  get takesWarnings(): boolean {
    return this.warnings.length < this.keep;
  }

  /** `others` are the other parts that bring the finding about. */
  report(severity: Severity, text: Text, offset: number, detail: string, others: readonly Text[] = []): void {
    if (severity === 'warning') for (const { origin } of [text, ...others]) this.warnedOrigins.add(origin);
    if (severity !== 'error') this.#add(severity, () => text.locate(offset), detail);
    else if (this.errors.length < this.keep) this.errors.push(errorAt(text, offset, detail));
  }

  error(text: Text, offset: number, detail: string): void {
    this.report('error', text, offset, detail);
  }

  warn(text: Text, offset: number, detail: string, others?: readonly Text[]): void {
    this.report('warning', text, offset, detail, others);
  }

  note(text: Text, offset: number, detail: string): void {
    this.report('note', text, offset, detail);
  }

  /** Reports a parser's error in content that is delivered anyway. `result` says what comes of it. */
  tolerate(error: ContentError, severity: 'warning' | 'note', result: string): void {
    this.#add(severity, () => error.place, `${result}: ${error.detail}`);
  }

  #add(severity: 'warning' | 'note', locate: () => Place, detail: string): void {
    const kept = severity === 'warning' ? this.warnings : this.notes;
    if (kept.length < this.keep) kept.push({ severity, place: locate(), detail });
  }

  /** Takes over what an earlier inspection found. */
  add(errors: readonly ContentError[], warnings: readonly Diagnostic[], notes: readonly Diagnostic[]): void {
    const append = <T>(kept: T[], found: readonly T[]) => {
      for (const item of found) if (kept.length < this.keep) kept.push(item);
    };
    append(this.errors, errors);
    append(this.warnings, warnings);
    append(this.notes, notes);
  }

  /** Runs a step whose failure need not stop the search for others. */
  attempt<T>(step: () => T): T | undefined {
    if (this.errors.length >= this.keep) return undefined;
    try {
      return step();
    } catch (error) {
      if (!(error instanceof ContentError) || error.reason === 'TooLarge') throw error;
      this.errors.push(error);
      return undefined;
    }
  }

  throwFirstError(): void {
    if (this.errors[0]) throw this.errors[0];
  }

  throwFirstWarning(): void {
    const [first] = this.warnings;
    if (first) throw new ContentError(first.place, `${first.detail} ("checks: Strict" refuses warnings)`);
  }

  /** Everything that was found, in the order of its lines. With `strict`, warnings are given as errors. */
  diagnostics(strict: boolean): Diagnostic[] {
    const asError = ({ place, detail }: ContentError | Diagnostic): Diagnostic => ({
      severity: 'error',
      place,
      detail,
    });
    return [
      ...this.errors.map(asError),
      ...(strict ? this.warnings.map(asError) : this.warnings),
      ...this.notes,
    ].sort((a, b) => a.place.line - b.place.line || a.place.column - b.place.column);
  }
}
