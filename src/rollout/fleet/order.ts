import type { Entry } from '../../input/index.js';
import type { ReconcileContext } from '../machine.js';
import { disruptionBy } from '../change/policy.js';
import type { MachineStatus } from '../report/status.js';
import type { Planned } from '../turn/scheduler.js';

/** The first entry in `after` whose machines are not all done, if there is one. */
export function waitForEarlierEntries(
  { after = [] }: Entry,
  planned: readonly Planned[],
  context: ReconcileContext,
): MachineStatus | undefined {
  for (const entry of after) {
    const machines = planned.filter(({ machine }) => machine.entry.name === entry);
    const done = machines.filter((it) => isDone(it, context)).length;
    if (done < machines.length) return { state: 'AwaitingEntry', entry, done, total: machines.length };
  }
  return undefined;
}

/** A machine whose change is blocked, unapproved or unknown will still have its turn, so it is not done. */
function isDone({ machine, plan }: Planned, { own }: ReconcileContext): boolean {
  if (!machine.live || own.tickets.has(machine.name)) return false;
  if (!disruptionBy(machine.entry.onChange, machine.kind)) return true;
  return plan.status.state === 'Current' || plan.status.state === 'Written';
}
