import { inState, type Step } from '../step.js';
import { hasLeftover } from '../successor.js';

/** Waits until the old machine, or a discarded successor, is gone. */
export const cleanUp: Step = {
  states: ({ strategy }) => (strategy === 'CreateFirst' ? ['CleaningUp'] : []),
  pending: ({ ticket, context }) => (hasLeftover(ticket, context) ? inState('CleaningUp') : undefined),
};
