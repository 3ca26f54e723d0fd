import { OMIT } from '../../change/action.js';
import type { Step, Turn } from '../step.js';
import { observedSuccessor, successorFate } from '../successor.js';

/** It needs no ticket: whatever has become of that, a successor whose machine is gone must not be lost. */
export const handOver: Step<Pick<Turn, 'machine' | 'context'>> = {
  states: ({ strategy }) => (strategy === 'CreateFirst' ? ['HandingOver'] : []),
  pending({ machine, context }) {
    const successor = observedSuccessor(machine, context);
    if (!successor || successorFate(machine, successor, undefined) !== 'HandOver') return undefined;
    return { status: { state: 'HandingOver' }, effects: { machine: OMIT, handsOver: true } };
  },
};
