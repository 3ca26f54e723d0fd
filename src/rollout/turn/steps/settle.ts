import { settlesAt } from '../../store/ticket.js';
import type { Step } from '../step.js';

export const settle: Step = {
  states: (entry) => (entry.settle > 0 ? ['Settling'] : []),
  pending({ ticket, context: { now } }) {
    const readySince = ticket.readySince ?? new Date(now).toISOString();
    const until = settlesAt(readySince, ticket, now);
    if (now >= until) return undefined;
    return { state: 'Settling', status: { state: 'Settling', until }, record: { readySince }, wakeAt: until };
  },
};
