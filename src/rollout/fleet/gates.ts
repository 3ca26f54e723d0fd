import { hasInvalidResource } from '../../model/composite.js';
import { isHashOf } from '../change/identity.js';
import type { Change, Planned } from '../change/plan.js';
import { disruptionBy } from '../change/policy.js';
import type { ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import { admittedTicket } from '../store/own-resources.js';
import { budgetOf, hasStarted } from '../store/ticket.js';
import { failureBefore, type ownFailure } from './failures.js';
import { haltOf } from './halt.js';
import type { Siblings } from './siblings.js';
import { earlierWave } from './waves.js';

/** A machine that is to get other content. */
export interface Candidate extends Planned {
  readonly siblings: () => Siblings;
  /** The XR's own failed turns. */
  readonly failures: readonly ReturnType<typeof ownFailure>[];
  readonly context: ReconcileContext;
}

/** Says why a change may not reach a machine yet, whether by a turn, a write or a creation. */
type Hold = (candidate: Candidate, change: Change) => MachineStatus | undefined;

const isUnderWay = ({ machine, context }: Candidate) => hasStarted(admittedTicket(context.own, machine.name));

const halt: Hold = (candidate) => (isUnderWay(candidate) ? undefined : haltOf(candidate.context));

const failure: Hold = (candidate, change) => {
  const { machine, failures, context } = candidate;
  const takesTurn = disruptionBy(machine.entry.onChange, machine.kind);
  return takesTurn && !isUnderWay(candidate) && context.composesNamespaced()
    ? failureBefore(candidate, change, failures, context)
    : undefined;
};

/** A turn that is under way may finish what it began. After a failure, the earlier waves wait for its correction. */
const waves: Hold = ({ machine, context }, change) => {
  const { desired, name } = machine;
  const ticket = admittedTicket(context.own, name);
  if (desired.status !== 'Resolved' || ticket?.failed) return undefined;
  const isAllowed = hasStarted(ticket) && isHashOf(desired, ticket?.prepared, machine);
  return isAllowed ? undefined : earlierWave(change, desired, context);
};

const HOLDS = [halt, failure, waves];

/** Every one is asked, so that one more call of the function answers them all. */
export function whyHeld(candidate: Candidate, change: Change): MachineStatus | undefined {
  return HOLDS.map((hold) => hold(candidate, change)).find(Boolean);
}

/** Says why a turn may not begin yet. A gate never stops a turn that has begun. */
type Gate = (candidate: Candidate) => MachineStatus | undefined;

const version: Gate = ({ context }) =>
  context.composesNamespaced() ? undefined : { state: 'RequiresVersion2', feature: 'a turn' };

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

const order: Gate = ({ machine, siblings }) => siblings().earlierEntry(machine.entry);

const unreadySiblings: Gate = ({ machine, siblings }) =>
  !siblings().isDown(machine) && siblings().downFor(machine.entry) >= machine.entry.maxUnavailable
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
