import { type FleetReport, reportFleet } from '../status/report.js';
import { printStatus, type StatusFlags } from '../status/status.js';
import type { ExitCode } from '../terminal.js';
import { isPaused } from '../xr.js';
import { QueueFetcher } from './queue.js';
import { describeSilence, Refresh } from './refresh.js';
import type { Selection, View } from './selection.js';

interface Flags extends StatusFlags {
  readonly watch?: boolean;
  readonly timeout?: number;
}

export async function status(selection: Selection, flags: Flags): Promise<ExitCode> {
  const { terminal, kubectl } = selection;
  const queues = new QueueFetcher(kubectl, terminal);
  let shown: string | undefined;
  const show = ({ fleet }: View): FleetReport => {
    const report = reportFleet(fleet, { ...flags, tickets: queues.ticketsAhead(fleet) });
    if (JSON.stringify(report) === shown) return report;
    if (shown && flags.output === 'text') terminal.print('');
    printStatus(report, flags, terminal);
    shown = JSON.stringify(report);
    return report;
  };
  if (flags.watch) return watch(selection, show, Date.now() + (flags.timeout ?? Infinity));
  return show(selection.read()).ok ? 0 : 1;
}

/** A report that nothing is under way may be from before an approval or an edit, so the XRs must confirm it. */
async function watch(
  selection: Selection,
  show: (view: View) => FleetReport,
  deadline: number,
): Promise<ExitCode> {
  const { terminal, kubectl } = selection;
  let refresh: Refresh | undefined;
  for (let view = selection.read(); ; view = await selection.readAgain()) {
    const { progressing, finished, ok } = show(view);
    // Progress outdates the answers so far: an XR that waits may not have noticed yet what the others have done.
    refresh = progressing ? undefined : (refresh ?? new Refresh(kubectl));
    const silent = refresh?.poll(view.xrs);
    if (silent) {
      if (silent.length > 0) terminal.remark(describeSilence(silent));
      if (!ok || !silent.every(isPaused)) return 1;
      return finished && silent.length === 0 ? 0 : 3;
    }
    if (Date.now() >= deadline) {
      terminal.remark('The rollout has not ended within --timeout.');
      return 1;
    }
  }
}
