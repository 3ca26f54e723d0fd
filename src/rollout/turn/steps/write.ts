import { withoutImage } from '../../change/action.js';
import { unsettled } from '../records.js';
import { inState, type Step } from '../step.js';

export const write: Step = {
  states: () => ['Writing'],
  pending({ plan, ticket }) {
    const action = plan.disruption?.write();
    // While the new Secret is missing, a wiped machine stays so: its image would provision the old content.
    const machine = action && { ...action, fallback: withoutImage(action.fallback) };
    return {
      ...inState('Writing'),
      record: unsettled(ticket),
      effects: { machine },
    };
  },
};
