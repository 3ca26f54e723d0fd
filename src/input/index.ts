import { attempt, Problem } from '../model/problem.js';
import { isSet, type Value } from '../model/value.js';
import { describeIssues } from './issues.js';
import { inputSchema, type Input } from './schema.js';

export type { CustomKind } from './custom-kind.js';
export type { Entry } from './entry.js';
export type { CloudInitHook, Hook, HookStep } from './hooks.js';
export type { Part, TemplateValue } from './part.js';
export type { Input } from './schema.js';
export type { Wave } from './wave.js';

/** The Composition is wrong, so no machine can be judged: the only fault of a user's that is fatal. */
export class InvalidInput extends Error {
  constructor(details: string) {
    super(`invalid function input: ${details}`);
  }
}

const NO_INPUT = inputSchema.parse({});

export function parseInput(input: Value): Input {
  if (!isSet(input)) return NO_INPUT;
  const json = attempt(() => input.json());
  if (json instanceof Problem) throw new InvalidInput(json.message);
  const parsed = inputSchema.safeParse(json, { reportInput: true });
  if (!parsed.success) throw new InvalidInput(describeIssues(parsed.error, []));
  return parsed.data;
}
