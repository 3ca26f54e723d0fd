// Reads and writes the files in frozen/, which hold what a release stored.
//
// A recording is a list of steps, in JSON Lines. Each line is a merge patch of the step before it, with one line
// for each object that has changed. The line that has `step` completes a step.
import { readdirSync, readFileSync } from 'node:fs';
import { merge } from '../fake-cluster/api-server.js';
import type { Body } from '../support/wire.js';
import { diff } from './merge-patch.js';
import type { Outcome } from './outcome.js';
import type { Snapshot } from './snapshot.js';

export const FROZEN = 'test/upgrade/frozen';
export const RELEASES = readdirSync(FROZEN);

/** The cluster just before a reconcile, and how the release went on from there when nobody interfered. */
export interface Step extends Snapshot {
  step: number;
  outcome: Outcome;
}

export interface Recording {
  /** Its path in frozen/. */
  path: string;
  steps: Step[];
}

export function readLines(path: string): Body[] {
  const lines = readFileSync(`${FROZEN}/${path}`, 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** Those of every release. */
export function recordingsOf(folder: 'kinds' | 'settings' | 'turns'): Recording[] {
  return RELEASES.flatMap((release) =>
    readdirSync(`${FROZEN}/${release}/${folder}`).map((file) => {
      const path = `${release}/${folder}/${file}`;
      return { path, steps: fromLines(readLines(path)) };
    }),
  );
}

export function fromLines(lines: Body[]): Step[] {
  let state: Body = {};
  return lines.flatMap((line) => {
    state = merge(state, undefined, line);
    return 'step' in line ? [state as Step] : [];
  });
}

export function toLines(steps: Step[]): Body[] {
  return steps.flatMap((step, index) => {
    const { setup, objects = {}, ...rest } = diff(steps[index - 1] ?? {}, step);
    const changed = Object.entries(objects).map(([address, patch]) => ({ objects: { [address]: patch } }));
    return [...(setup ? [{ setup }] : []), ...changed, rest];
  });
}
