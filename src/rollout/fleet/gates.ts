import { hasInvalidResource } from '../../model/composite.js';
import type { Planned } from '../change/plan.js';
import type { ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../report/status.js';
import { admittedTicket } from '../store/own-resources.js';
import { budgetOf } from '../store/ticket.js';
import type { Siblings } from './siblings.js';

/** A machine that needs a turn. */
export interface Candidate extends Planned {
  readonly siblings: Siblings;
  readonly context: ReconcileContext;
}

/** Says why a turn may not begin yet. A gate never stops a turn that has begun. */
type Gate = (candidate: Candidate) => MachineStatus | undefined;

const version: Gate = ({ context }) =>
  context.composesNamespaced() ? undefined : { state: 'RequiresVersion2' };

/**
 * An XR that is known to be broken must not take up the budget that it shares with others. Other errors do not
 * count here, because they may come from the ticket itself, and withdrawing it would only hide them.
 */
const validComposite: Gate = ({ machine, context }) =>
  !admittedTicket(context.own, machine.name) && hasInvalidResource(context.composite)
    ? { state: 'Preparing', cause: 'NotSynced' }
    : undefined;

const statusField: Gate = ({ context }) =>
  context.statusMayBeFrozen ? { state: 'AwaitingStatusField' } : undefined;

const window: Gate = ({ machine: { entry }, context: { now } }) => {
  const opens = entry.window?.openingAfter(now - entry.window.duration) ?? now;
  return opens > now ? { state: 'AwaitingWindow', opens } : undefined;
};

const order: Gate = ({ machine, siblings }) => siblings.earlierEntry(machine.entry);

const unreadySiblings: Gate = ({ machine, siblings }) =>
  !siblings.isDown(machine) && siblings.downFor(machine.entry) >= machine.entry.maxUnavailable
    ? { state: 'AwaitingOthers' }
    : undefined;

/** The entry may have moved to another budget, in which the ticket was never admitted. */
const sameBudget: Gate = ({ machine: { name, entry }, context }) => {
  const ticket = admittedTicket(context.own, name);
  if (!ticket) return undefined;
  const budget = budgetOf(entry, context.composite);
  const { maxUnavailable } = entry;
  return ticket.budget === budget ? undefined : { state: 'AwaitingTurn', maxUnavailable, budget, orphans: 0 };
};

const GATES = [version, validComposite, statusField, window, order, unreadySiblings, sameBudget];

export function firstClosedGate(candidate: Candidate): MachineStatus | undefined {
  for (const gate of GATES) {
    const wait = gate(candidate);
    if (wait) return wait;
  }
  return undefined;
}
