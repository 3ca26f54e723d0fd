import { OMIT } from '../../change/action.js';
import { unsettled } from '../records.js';
import { inState, type Step } from '../step.js';

export const remove: Step = {
  states: () => ['Deleting'],
  pending: ({ ticket }) => ({
    ...inState('Deleting'),
    record: unsettled(ticket),
    effects: { machine: OMIT },
  }),
};
