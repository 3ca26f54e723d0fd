import { isReady } from '../guards.js';
import { inState, type Step } from '../step.js';

export const start: Step = {
  states: () => ['Starting'],
  pending: ({ machine, live }) =>
    isReady(machine, live) ? undefined : { ...inState('Starting'), record: { readySince: undefined } },
};
