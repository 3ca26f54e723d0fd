// An edited source reaches an XR only once it has run in every earlier wave.
import * as z from 'zod';
import type { Input, Wave } from '../../input/index.js';
import { peerOwnerOf, pinsRevision, type Composite } from '../../model/composite.js';
import { digest } from '../../model/names.js';
import { hasLabels } from '../../model/object.js';
import { onceFor } from '../../model/once.js';
import type { Value } from '../../model/value.js';
import { tokenOf, urgentOn } from '../change/approval.js';
import type { Change } from '../change/plan.js';
import { digestOfInput, INPUT, standsFor, type SourceVersion } from '../change/versions.js';
import type { DesiredContent, ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import { readReport, reportsOfWave } from '../store/report.js';

export const matchesAll = ({ namespaces, matchLabels }: Wave) => !namespaces && !matchLabels;

/** The XR's place among the waves. Past the last, it has no `wave`. Undefined when the input has none. */
export const waveOf = onceFor(({ input: { waves }, composite: { home, body } }: ReconcileContext) => {
  if (!waves) return undefined;
  const matches = (wave: Wave) =>
    matchesAll(wave) ||
    wave.namespaces?.includes(home ?? '') ||
    (wave.matchLabels && hasLabels(body, wave.matchLabels));
  const wave = waves.find(matches);
  const index = wave ? waves.indexOf(wave) : waves.length;
  return { wave, index, earlier: waves.slice(0, index) };
});

/**
 * The sources that XRs can have in common, with the version that they compare. An XR that pins a revision is
 * promoted by that, so for the Composition it neither waits nor is waited for.
 */
export function sharedVersions(versions: readonly SourceVersion[], input: Input, composite: Composite) {
  return versions.flatMap(({ id, role, digest }) => {
    if (id === undefined || (role === 'Composition' && pinsRevision(composite))) return [];
    return { id, digest: id === INPUT ? digestOfInput(input) : digest };
  });
}

const progressSchema = z.object({
  /** How many XRs the wave has, how many of them use an edited source, and how many of those run it. */
  xrs: z.number(),
  users: z.number(),
  done: z.number(),
  /** When the last of those began to run it. */
  since: z.number(),
});

export function earlierWave(
  change: Change,
  desired: DesiredContent,
  context: ReconcileContext,
): MachineStatus | undefined {
  const { composite, input, lists, now } = context;
  const earlier = waveOf(context)?.earlier ?? [];
  const edited = earlier.length > 0 ? sharedVersions(change.edited, input, composite) : [];
  const token = tokenOf(change.installed, desired.hash);
  if (edited.length === 0 || urgentOn(composite).has(token)) return undefined;
  if (!context.composesNamespaced()) return { state: 'RequiresVersion2', feature: 'a wave' };

  // Every wave is asked about, so that one more call of the function answers them all.
  const waits = earlier.map(({ name, bake }): MachineStatus | undefined => {
    const progress = lists.ask({
      name: `wave/${digest(name, ...edited.flatMap(({ id, digest }) => [id, digest]))}`,
      selectors: [reportsOfWave(name, composite)],
      schema: progressSchema,
      answer: (reports) => progressOf(edited, reports, composite),
    });
    const { xrs = 0, users = 0, done = 0, since = 0 } = progress ?? {};
    const wait = { state: 'AwaitingWave', wave: name, token, xrs, users, done } as const;
    if (xrs === 0 || done < users) return wait;
    return now < since + bake ? { ...wait, until: since + bake } : undefined;
  });
  return waits.find(Boolean);
}

function progressOf(
  edited: readonly { id: string; digest: string }[],
  secrets: readonly Value[],
  composite: Composite,
) {
  const reports = secrets.filter((it) => peerOwnerOf(composite, it));
  const progress = { xrs: reports.length, users: 0, done: 0, since: 0 };
  for (const secret of reports) {
    const sources = readReport(secret)?.sources;
    // A report that cannot be read may be about any source.
    const used = edited.filter(({ id }) => sources?.some((it) => standsFor(it, id)) ?? true);
    const times = used.map(
      ({ id, digest }) => sources?.find((it) => it.id === id && it.digest === digest)?.since,
    );
    if (used.length > 0) progress.users++;
    if (used.length === 0 || !times.every((time) => time !== undefined)) continue;
    progress.done++;
    progress.since = Math.max(progress.since, ...times);
  }
  return progress;
}
