import { nameOf, uidOf } from '../../../model/object.js';
import { successorName } from '../../store/successor.js';
import { nextAttempt } from '../records.js';
import { inState, proving, type Step } from '../step.js';
import { observedSuccessor } from '../successor.js';
import { prepare } from './prepare.js';

/** The ticket gets the successor's name before it is created, and its UID once it is observed. */
export const createSuccessor: Step = {
  states: () => ['Preparing', 'CreatingSuccessor'],
  pending(turn) {
    const { machine, ticket, context } = turn;
    if (ticket.successor === undefined) {
      const attempt = nextAttempt(ticket);
      const successor = successorName({ ...ticket, ...attempt }, context.composite);
      const record = { ...attempt, successor, leaving: undefined };
      return prepare.pending(turn) ?? { ...inState('CreatingSuccessor'), record };
    }
    const successor = observedSuccessor(machine, context);
    if (!successor) return { ...proving('CreatingSuccessor'), effects: { createsSuccessor: true } };
    // That of an earlier attempt still has the temporary composition resource name.
    if (nameOf(successor) !== ticket.successor) return inState('CleaningUp');
    if (ticket.successorUid !== undefined) return undefined;
    return {
      state: 'StartingSuccessor',
      status: { state: 'Starting', ofSuccessor: true },
      record: { successorUid: uidOf(successor), readySince: undefined },
    };
  },
};
