import { withoutImage } from '../../change/action.js';
import { lacksImage } from '../guards.js';
import { outOfService } from '../records.js';
import { inState, type Step } from '../step.js';

export const deprovision: Step = {
  states: () => ['Deprovisioning'],
  pending({ machine, live, plan, ticket }) {
    if (lacksImage(machine, live) && machine.kind.reprovision?.isDeprovisioned(live)) return undefined;
    return {
      ...inState('Deprovisioning'),
      record: outOfService(ticket, 'Succeeded'),
      effects: { machine: withoutImage(plan.action) },
    };
  },
};
