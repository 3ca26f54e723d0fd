// What an XR tells the others: which sources it runs, and which content has failed.
import type { Data } from '../../model/value.js';
import { needsReportForKey } from '../change/identity.js';
import { versionsOf } from '../change/versions.js';
import type { ReconcileContext } from '../machine.js';
import type { Scheduled } from '../scheduler.js';
import { readReport, reportSecret, type Report } from '../store/report.js';
import { isInService } from '../turn/guards.js';
import { ownFailure } from './failures.js';
import { matchesAll, sharedVersions, waveOf } from './waves.js';

/** The XR's report, if it needs one. */
export function publish(scheduled: readonly Scheduled[], context: ReconcileContext): [string, Data][] {
  const { wave } = waveOf(context) ?? {};
  const observed = context.own.report;
  const earlier = (observed && readReport(observed))?.sources ?? [];
  // No XR comes after a wave that matches them all.
  const sources = wave && !matchesAll(wave) ? sourcesRun(scheduled, earlier, wave.bake, context) : undefined;
  const failed = scheduled.flatMap((it) => {
    const { ticket } = it.next;
    const failure =
      ticket?.failed && it.machine.entry.budget === 'Fleet' ? ownFailure(it, ticket, context) : undefined;
    return failure?.contents ? [[failure.uid, [...failure.contents]] as [string, string[]]] : [];
  });
  const isNeeded =
    sources !== undefined ||
    failed.length > 0 ||
    scheduled.some(
      ({ machine }) => needsReportForKey(machine.kind, machine.entry) && !context.composite.local,
    );
  if (!isNeeded || !context.composesNamespaced()) return [];
  const report = { sources: sources ?? [], failed: Object.fromEntries(failed) };
  return [reportSecret(report, sources && wave?.name, observed, context)];
}

/** Undefined for an XR that has no machine, or has never known its sources. It would vouch for every edit. */
function sourcesRun(
  scheduled: readonly Scheduled[],
  earlier: Report['sources'],
  bake: number,
  context: ReconcileContext,
): Report['sources'] | undefined {
  const { input, composite, now } = context;
  // Trouble after a version has baked is no reason to bake it again.
  const isBaked = (since: number | undefined) => since !== undefined && since + bake <= now;
  const machines = scheduled.filter(({ machine }) => machine.entry.onChange !== 'Ignore');
  if (machines.length === 0) return undefined;
  const statuses = new Set(machines.map(({ machine }) => machine.desired.status));
  if (statuses.has('NotFetched') || statuses.has('Failed')) {
    const isKnown = (since: number | undefined) => isBaked(since) || statuses.has('NotFetched');
    return earlier.length > 0
      ? earlier.map((it) => (isKnown(it.since) ? it : { ...it, since: undefined }))
      : undefined;
  }

  const sources = new Map<string, { id: string; digest: string; isRun: boolean }>();
  for (const { machine, plan } of machines) {
    // A machine that is built from an older copy is told apart by `plan.change`, like a live one.
    const wanted = plan.wanted ?? machine.desired;
    if (wanted.status !== 'Resolved') continue;
    const isServing =
      isInService(machine, context) && (plan.change !== undefined || plan.status.state === 'Current');
    const edited = new Set(plan.change?.edited.map(({ id }) => id));
    for (const { id, digest } of sharedVersions(versionsOf(wanted), input, composite)) {
      const isRun = isServing && !edited.has(id) && sources.get(`${id} ${digest}`)?.isRun !== false;
      sources.set(`${id} ${digest}`, { id, digest, isRun });
    }
  }
  const sinceOf = new Map(earlier.map(({ id, digest, since }) => [`${id} ${digest}`, since]));
  return [...sources].map(([key, { id, digest, isRun }]) => {
    const since = sinceOf.get(key);
    return { id, digest, since: isRun || isBaked(since) ? (since ?? now) : undefined };
  });
}
