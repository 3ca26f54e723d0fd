import { isReady } from '../guards.js';
import { inState, type LiveTurn, type Step } from '../step.js';

export const start: Step<Pick<LiveTurn, 'machine' | 'live'>> = {
  states: () => ['Starting'],
  pending: ({ machine, live }) =>
    isReady(machine, live) ? undefined : { ...inState('Starting'), record: { readySince: undefined } },
};
