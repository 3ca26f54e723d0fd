import { readDocuments } from '../documents.js';
import type { ExitCode, Terminal } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { readFleet } from './fleet.js';
import { type FleetReport, reportFleet } from './report.js';
import { statusText } from './text.js';

export interface StatusFlags {
  readonly output: 'text' | 'json';
  readonly all?: boolean;
}

export function status(paths: readonly string[], flags: StatusFlags, terminal: Terminal): ExitCode {
  const fleet = readFleet(readDocuments(paths, terminal).map(({ object }) => object));
  if (fleet.length === 0) {
    throw new UsageError('the files hold no XR, machine or ticket that the function has written to.');
  }
  const report = reportFleet(fleet, flags);
  printStatus(report, flags, terminal);
  return report.ok ? 0 : 1;
}

export function printStatus(report: FleetReport, { output }: StatusFlags, terminal: Terminal): void {
  terminal.print(output === 'json' ? JSON.stringify(report, undefined, 2) : statusText(report, Date.now()));
}
