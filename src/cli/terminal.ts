import { readFileSync } from 'node:fs';

/** What a command uses of its process. Tests pass their own, and so run commands without starting one. */
export interface Terminal {
  /** Prints a line of the result, on standard output. */
  print(line: string): void;
  /** Prints a line that is no part of the result, on standard error. */
  remark(line: string): void;
  readStdin(): Uint8Array;
  setExitCode(code: ExitCode): void;
}

/**
 * 0: all is well. 1: the command found something wrong. 2: it could not do its work, as with a wrong flag.
 * 3: nothing is wrong, but the work is not finished, and waits for a person.
 */
export type ExitCode = 0 | 1 | 2 | 3;

export function processTerminal(): Terminal {
  // A reader such as `head` may stop early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  return {
    print: (line) => process.stdout.write(`${line}\n`),
    remark: (line) => process.stderr.write(`${line}\n`),
    readStdin: () => readFileSync(0),
    setExitCode: (code) => (process.exitCode = code),
  };
}
