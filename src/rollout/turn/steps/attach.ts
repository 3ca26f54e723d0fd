import { strandedAttachments } from '../../change/bound-resources.js';
import { allAreGone, withListed } from '../attachments.js';
import { inState, type Step } from '../step.js';
import { cleanUp } from './clean-up.js';

export const attach: Step = {
  states: (entry) => (entry.replaceWith ? [...cleanUp.states(entry), 'Attaching'] : []),
  pending(turn) {
    const { machine, ticket, context } = turn;
    const attachments = withListed(ticket.attachments, strandedAttachments(machine, context), context);
    if (!attachments) return undefined;
    // An attachment's selector could still pick the old machine while that is being deleted.
    return (
      cleanUp.pending(turn) ?? {
        ...inState('Attaching'),
        // Composing an attachment again while the old one is still being deleted would land on that one.
        record: { attachments: allAreGone(attachments, context) ? undefined : attachments },
        effects: { detaches: true },
      }
    );
  },
};
