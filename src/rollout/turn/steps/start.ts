import { isReady } from '../guards.js';
import { inState, type LiveTurn, type Step } from '../step.js';

type Subject = Pick<LiveTurn, 'machine' | 'live'>;

export const start: Step<Subject> = {
  states: () => ['Starting'],
  pending: (turn) =>
    isReady(turn.machine, turn.live) && !hasEarlierStatus(turn)
      ? undefined
      : { ...inState('Starting'), record: { readySince: undefined } },
};

/** The status is still from before the write. A verify hook would then ask the system that is about to be wiped. */
function hasEarlierStatus({ machine: { kind, annotations }, live }: Subject): boolean {
  const before = annotations.state?.updatedBefore;
  return before !== undefined && before === (kind.updatedAt && live.at(kind.updatedAt).text());
}
