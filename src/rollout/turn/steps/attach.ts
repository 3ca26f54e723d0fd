import { listedAreGone } from '../attachments.js';
import { inState, type Step } from '../step.js';
import { cleanUp } from './clean-up.js';

export const attach: Step = {
  states: (entry) => (entry.replaceWith ? [...cleanUp.states(entry), 'Attaching'] : []),
  pending(turn) {
    const { ticket, context } = turn;
    if (!ticket.attachments) return undefined;
    // An attachment's selector could still pick the old machine while that is being deleted.
    return (
      cleanUp.pending(turn) ?? {
        ...inState('Attaching'),
        // Composing an attachment again while the old one is still being deleted would land on that one.
        record: listedAreGone(ticket, context) ? { attachments: undefined } : {},
        // If the machine was deleted by hand during Detaching, some of the old attachments are still there.
        effects: { detaches: true },
      }
    );
  },
};
