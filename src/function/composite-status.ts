import { compareText } from '../model/order.js';
import { isoTime } from '../model/time.js';
import type { Edit, Path, Value } from '../model/value.js';
import type { MachineResult, Rollout } from '../rollout/index.js';
import { reasonOf } from '../rollout/report/messages.js';

/** The summary is stored in every copy of the XR, so it stays small however many machines there are. */
const MAX_LISTED = 20;

/**
 * The summary at `statusFieldPath`. A change to the XR's status causes a reconcile, so nothing in it changes
 * unless a machine's state does.
 */
export function compositeStatus(path: Path, { machines }: Rollout, composite: Value, now: number): Edit {
  const listedBefore = composite.at([...path, 'outdated']).items();
  const outdated = machines
    .filter((result) => !isCurrent(result))
    .sort((a, b) => Number(hasTurn(b)) - Number(hasTurn(a)) || compareText(a.machine.name, b.machine.name));
  const listed = outdated.slice(0, MAX_LISTED).map((result) => {
    const { machine, ticket, changed = [] } = result;
    const state = (hasTurn(result) ? ticket?.state : undefined) ?? stateOutsideTurn(result);
    const before = listedBefore.find((it) => it.at(['name']).text() === machine.name);
    const sinceBefore = before?.at(['state']).text() === state ? before.at(['since']).text() : undefined;
    const { pending } = machine.annotations.state ?? {};
    const since = sinceBefore ?? ticket?.since ?? (pending?.state === state ? pending.since : isoTime(now));
    // Once the machine has been changed, only the earlier summary still knows what the change was.
    const changedBefore = hasTurn(result) && before?.at(['changed']).items();
    return {
      name: machine.name,
      state,
      since,
      changed: changed.length === 0 && changedBefore ? changedBefore : changed,
    };
  });
  const current = machines.length - outdated.length;
  return {
    path,
    value: { machines: machines.length, current, summary: `${current}/${machines.length}`, outdated: listed },
  };
}

const hasTurn = ({ ticket }: MachineResult) => ticket?.phase === 'Admitted';

function isCurrent(result: MachineResult): boolean {
  return result.machine.live !== undefined && !hasTurn(result) && result.statuses[0].state === 'Current';
}

function stateOutsideTurn({ statuses: [status] }: MachineResult): string {
  if (status.state === 'FirstBoot') return 'Verifying';
  return status.state === 'Current' ? 'Creating' : reasonOf(status);
}
