import { OMIT } from '../../change/action.js';
import { approvalFor } from '../../change/approval.js';
import { attachmentsOf } from '../../change/bound-resources.js';
import { machineFields } from '../../store/ticket.js';
import { withListed } from '../attachments.js';
import { forgottenMachine } from '../forgotten.js';
import { isGone } from '../guards.js';
import { unsettled } from '../records.js';
import { inState, proving, type Pending, type Step, type Turn } from '../step.js';
import { hasLeftover } from '../successor.js';

/** Creates a machine that the turn, or a person, has deleted. */
export const create: Step<Turn> = {
  states: ({ onChange, strategy }) =>
    onChange === 'Replace' && strategy === 'DeleteFirst' ? ['AwaitingDeletion', 'Creating'] : [],
  pending(turn) {
    const { machine, ticket, context } = turn;
    if (machine.live) return undefined;
    const allGone = !machine.observed && isGone(ticket, context.fetcher) && !hasLeftover(ticket, context);
    return allGone ? creating(turn) : awaitingDeletion(turn);
  },
};

function awaitingDeletion({ machine, ticket, context }: Turn): Pending {
  const dying = machine.observed && {
    ...machineFields(machine.observed, machine.annotations),
    attachments: withListed(ticket.attachments, attachmentsOf(machine, context), context),
  };
  return {
    ...inState('AwaitingDeletion'),
    record: { ...unsettled(ticket), ...dying, begun: 'true', goneSince: undefined },
    effects: { machine: OMIT, detaches: true, forgotten: forgottenMachine(machine, ticket, context) },
  };
}

/** The successor of a deleted machine needs approval for a lost optional part, as the machine would have. */
function creating({ machine: { desired, entry }, ticket, context }: Turn): Pending {
  const record = { begun: 'true', readySince: undefined, goneSince: undefined } as const;
  // An attachment that has outlasted the old machine could bind to the new one, and would then be taken from it.
  const pending = { ...proving('Creating'), record, effects: { detaches: true } };
  if (desired.status !== 'Resolved' || !desired.presence.lostAnyOf(ticket.had ?? [])) return pending;
  const approval = approvalFor({ installed: ticket.hash, desired }, entry, context.composite);
  if (approval.granted) return { ...pending, approval };
  const status = { state: 'AwaitingApproval', cause: 'LostPart', approval } as const;
  return { ...pending, status, approval, effects: { machine: OMIT } };
}
