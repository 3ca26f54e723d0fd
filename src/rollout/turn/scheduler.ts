import { hasInvalidResource } from '../../model/composite.js';
import type { MachineAction } from '../change/action.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { admittedTicket } from '../store/own-resources.js';
import type { MachinePlan } from '../change/plan.js';
import type { MachineStatus } from '../report/status.js';
import { isReady, windowClosedUntil } from './guards.js';
import { waitForEarlierEntries } from '../fleet/order.js';
import { enter } from './progress.js';
import { classify, type TurnStateName } from './state.js';
import { budgetOf } from '../store/ticket.js';
import { transition, type Transition } from './transitions.js';

export interface Planned {
  readonly machine: ManagedMachine;
  readonly plan: MachinePlan;
}

export interface Scheduled extends Planned {
  readonly state: TurnStateName;
  readonly next: Transition & { readonly action: MachineAction };
}

/** The states in which a machine is out of service, though its provider may still call it ready. */
const GOING_DOWN: readonly TurnStateName[] = [
  'Draining',
  'Detaching',
  'Deleting',
  'Deprovisioning',
  'Writing',
];

/** Moves the turns of one XR's machines on by one step. Unready machines go first, and then by name. */
export function schedule(planned: readonly Planned[], context: ReconcileContext): Scheduled[] {
  const { tickets, successors } = context.own;
  if (tickets.size + successors.size === 0 && !planned.some(({ plan }) => plan.disruption)) {
    return planned.map(({ machine, plan }) => ({ machine, plan, state: 'Idle', next: plan }));
  }
  const unready = new Set(
    planned
      .map(({ machine }) => machine)
      .filter(
        (machine) => machine.kind.role === 'Machine' && !(machine.live && isReady(machine, machine.live)),
      ),
  );
  const joined: string[] = [];
  const goesLater = ({ machine }: Planned) => Number(!unready.has(machine));
  return planned
    .toSorted((a, b) => goesLater(a) - goesLater(b))
    .map(({ machine, plan }) => {
      const wait = plan.disruption && whyNotNow(machine, planned, unready, context);
      const turn = { machine, plan, observedTicket: tickets.get(machine.name), wait, joined, context };
      const state = classify(turn);
      if (GOING_DOWN.includes(state.name)) unready.add(machine);
      const next = transition(state, turn);
      const ticket =
        next.ticket?.phase === 'Admitted' ? withState(state.name, next.ticket, context) : next.ticket;
      return {
        machine,
        plan,
        state: state.name,
        next: { ...next, action: next.action ?? plan.action, ticket },
      };
    });
}

/** Whether the ticket is observed as admitted, and is not being given up. */
export function isUnderWay({ state, next }: Scheduled): boolean {
  return state !== 'Queueing' && next.ticket?.phase === 'Admitted' && !next.releases;
}

/** A state that lasts for one reconcile is recorded as the state that follows it, which saves a write. */
function withState(
  state: TurnStateName,
  ticket: NonNullable<Transition['ticket']>,
  { now }: ReconcileContext,
) {
  if (state === 'Paused' || state === 'HandingOver') return ticket;
  if (state === 'Queueing') return enter('Preparing', ticket, now);
  return enter(state === 'Changed' ? 'Starting' : state, ticket, now);
}

/** Why a machine that needs a turn may not begin one now. */
function whyNotNow(
  machine: ManagedMachine,
  planned: readonly Planned[],
  unready: ReadonlySet<ManagedMachine>,
  context: ReconcileContext,
): MachineStatus | undefined {
  const { entry } = machine;
  const { maxUnavailable } = entry;
  const ticket = admittedTicket(context.own, machine.name);
  if (!context.composesNamespaced) return { state: 'RequiresVersion2' };
  // An XR that is known to be broken must not take up the budget that it shares with others. Other errors do not
  // count here, because they may come from the ticket itself, and withdrawing it would only hide them.
  if (!ticket && hasInvalidResource(context.composite)) return { state: 'Preparing', cause: 'NotSynced' };
  if (context.statusMayBeFrozen) return { state: 'AwaitingStatusField' };
  const opens = windowClosedUntil(entry, context.now);
  if (opens !== undefined) return { state: 'AwaitingWindow', opens };
  const earlier = waitForEarlierEntries(entry, planned, context);
  if (earlier) return earlier;
  // An unready machine that waits for this one's entry cannot go first, so waiting for it would never end.
  const waitsForThis = (other: ManagedMachine) =>
    entry.name !== undefined &&
    !context.own.tickets.has(other.name) &&
    waitForEarlierEntries(other.entry, planned, context) !== undefined;
  const down =
    unready.size < maxUnavailable ? 0 : [...unready].filter((other) => !waitsForThis(other)).length;
  if (!unready.has(machine) && down >= maxUnavailable) return { state: 'AwaitingOthers' };
  const budget = budgetOf(entry, context.composite);
  // The entry has moved to another budget, in which this ticket was never admitted.
  if (ticket && ticket.budget !== budget)
    return { state: 'AwaitingTurn', maxUnavailable, budget, orphans: 0 };
  return undefined;
}
