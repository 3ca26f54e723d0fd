import { attachmentsOf } from '../../change/bound-resources.js';
import { isDetached, withListed } from '../attachments.js';
import { outOfService } from '../records.js';
import { inState, type Step } from '../step.js';

export const detach: Step = {
  states: ({ replaceWith }) => (replaceWith ? ['Detaching'] : []),
  pending({ machine, ticket, context }) {
    if (isDetached(machine, ticket, context)) return undefined;
    return {
      ...inState('Detaching'),
      record: {
        ...outOfService(ticket, 'Succeeded'),
        attachments: withListed(ticket.attachments, attachmentsOf(machine, context), context),
      },
      effects: { detaches: true },
    };
  },
};
