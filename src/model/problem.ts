/** The reasons for UserDataReady=False. With several machines, the first that applies is reported. */
export const PROBLEM_REASONS = [
  'NamespaceNotAllowed',
  'InvalidSource',
  'Unsupported',
  'SourceNotFound',
  'KeyNotFound',
  'InvalidContent',
  'TooLarge',
  'Unused',
  'Pending',
] as const;

export type ProblemReason = (typeof PROBLEM_REASONS)[number];

/**
 * Why one machine cannot have its user data. The message reaches conditions and events, so it names
 * sources, places and fixes, and never quotes content.
 */
export class Problem extends Error {
  constructor(
    readonly reason: ProblemReason,
    message: string,
  ) {
    // It is an outcome and not a bug, so nobody reads its stack, which is costly to record.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Runs one machine's step, so that its trouble does not stop the others. Bugs still throw. */
export function attempt<T>(step: () => T): T | Problem {
  try {
    return step();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}
