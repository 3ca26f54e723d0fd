import { withoutImage } from '../../change/action.js';
import { lacksImage } from '../guards.js';
import { unsettled } from '../records.js';
import { inState, type Step } from '../step.js';

export const write: Step = {
  states: () => ['Writing'],
  pending({ machine, live, plan, ticket }) {
    const action = plan.disruption?.action;
    // While the new Secret is missing, putting the image back would provision the old content.
    const staysWiped = action?.type === 'Write' && lacksImage(machine, live);
    return {
      ...inState('Writing'),
      record: unsettled(ticket),
      effects: { machine: staysWiped ? { ...action, fallback: withoutImage(action.fallback) } : action },
      outOfService: true,
    };
  },
};
