import { Problem, type ProblemReason } from '../model/problem.js';
import type { Place, Text } from './text.js';

/** A problem at one place in a source. `detail` gives the cause and the fix, and never the content. */
export class Flaw extends Problem {
  constructor(
    readonly place: Place,
    readonly detail: string,
    reason: ProblemReason = 'InvalidContent',
  ) {
    super(reason, describe(place, detail));
  }
}

export function flawAt(text: Text, offset: number, detail: string, reason?: ProblemReason): Flaw {
  return new Flaw(text.locate(offset), detail, reason);
}

export function startOf(origin: string): Place {
  return { origin, line: 1, column: 1 };
}

export function describe({ origin, line, column, within }: Place, detail: string): string {
  return `${origin}, line ${line}, column ${column}${within === undefined ? '' : ` (${within})`}: ${detail}`;
}
