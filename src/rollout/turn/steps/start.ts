import { isoTime } from '../../../model/time.js';
import { isReady } from '../guards.js';
import { proving, type LiveTurn, type Step } from '../step.js';

export const start: Step = {
  states: () => ['Starting'],
  pending(turn) {
    if (isUp(turn)) return undefined;
    const { ticket, context } = turn;
    const relapsedAt = ticket.relapsedAt ?? (ticket.readySince && isoTime(context.now));
    return { ...proving('Starting'), record: { readySince: undefined, relapsedAt } };
  },
};

/** A status from before the write does not count. A verify hook would ask the system that is about to be wiped. */
export function isUp({ machine, live }: Pick<LiveTurn, 'machine' | 'live'>): boolean {
  const { updatedAt } = machine.kind;
  const before = machine.annotations.state?.updatedBefore;
  const isStale = before !== undefined && before === (updatedAt && live.at(updatedAt).text());
  return isReady(machine, live) && !isStale;
}
