import { globMatcher } from '../model/glob.js';
import { onceFor } from '../model/once.js';
import { entrySchema, type Entry } from './entry.js';
import type { Input } from './schema.js';

/** What an input without `machines` means for every machine. */
export const DEFAULT_ENTRY: Entry = entrySchema.parse({});

export interface Candidate {
  readonly name: string;
  isKind(name: string): boolean;
  hasLabels(labels: Readonly<Record<string, string>>): boolean;
}

const matchersOf = onceFor((patterns: readonly string[]) => patterns.map(globMatcher));

export function entryFor(input: Input, machine: Candidate): Entry | undefined {
  if (input.machines === undefined) return DEFAULT_ENTRY;
  return input.machines.find(
    ({ match }) =>
      (!match?.names || matchersOf(match.names).some((matches) => matches(machine.name))) &&
      (match?.kinds?.some((kind) => machine.isKind(kind)) ?? true) &&
      machine.hasLabels(match?.labels ?? {}),
  );
}
