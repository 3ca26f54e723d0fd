import { OMIT, type MachineAction } from './change/action.js';
import type { Planned } from './change/plan.js';
import { firstClosedGate, type Candidate } from './fleet/gates.js';
import { queueForTurn } from './fleet/queue.js';
import { Siblings } from './fleet/siblings.js';
import type { ReconcileContext } from './machine.js';
import { enter, isTurn, settleSecondsOf } from './store/ticket.js';
import { nextStep } from './turn/methods.js';
import { beginRecreation } from './turn/recreation.js';
import type { Decision, Turn } from './turn/step.js';
import { handOver } from './turn/steps/hand-over.js';

export interface Scheduled extends Planned {
  readonly next: Decision;
  readonly action: MachineAction;
  /** `Waiting` is at a gate, and `Queueing` past them all. `Changing` is in a turn whose change is not given up. */
  readonly stage?: 'Waiting' | 'Queueing' | 'Changing' | undefined;
}

/** Moves the turns of one XR's machines on by one step. Unready machines go first, and then by name. */
export function schedule(planned: readonly Planned[], context: ReconcileContext): Scheduled[] {
  const { tickets, successors } = context.own;
  if (tickets.size + successors.size === 0 && !planned.some(({ plan }) => plan.disruption)) {
    return planned.map(({ machine, plan }) => {
      const next = beginRecreation({ machine, plan }, context) ?? { status: plan.status };
      return { machine, plan, next, action: next.effects?.machine ?? plan.action };
    });
  }

  const siblings = new Siblings(planned, context.own);
  const joined = new Map<string, number>();
  const goesLater = ({ machine }: Planned) => Number(!siblings.isDown(machine));
  return planned
    .toSorted((a, b) => goesLater(a) - goesLater(b))
    .map(({ machine, plan }) => {
      const { next, stage } = decide({ machine, plan, siblings, context }, joined);
      if (next.outOfService) siblings.markDown(machine);
      return { machine, plan, next, stage, action: next.effects?.machine ?? plan.action };
    });
}

function decide(candidate: Candidate, joined: Map<string, number>): Pick<Scheduled, 'next' | 'stage'> {
  const { machine, plan, context } = candidate;
  const { live } = machine;
  const observed = context.own.tickets.get(machine.name);
  const wait = plan.disruption && firstClosedGate(candidate);

  if (observed?.ticket?.phase === 'Admitted') {
    const ticket = { ...observed.ticket, settleSeconds: settleSecondsOf(machine.entry) };
    if (!isTurn(ticket))
      return { next: advance({ ...candidate, ticket: observed.ticket, ticketObject: observed.object }) };
    const hasStarted = ticket.begun !== undefined || ticket.attempt !== undefined;
    const due = wait && !hasStarted ? undefined : plan.disruption;
    const next = advance({ machine, plan, context, wait, due, ticket, ticketObject: observed.object });
    return { next, stage: next.ticket && !next.effects?.releases ? 'Changing' : undefined };
  }
  const handingOver = handOver.pending(candidate);
  if (handingOver) return { next: { ...handingOver, ticket: observed?.ticket } };
  if (observed && !observed.ticket) {
    // The ticket may stand for an old object that is still being deleted, so nothing is created.
    const effects = { machine: live ? undefined : OMIT, hook: 'All' } as const;
    return { next: { status: { state: 'TicketUnreadable' }, effects } };
  }
  const recreation = beginRecreation(candidate, context);
  if (recreation) return { next: recreation };
  // Most reconciles start with no sources fetched, which is no reason to give up a place in the queue.
  if (machine.desired.status === 'NotFetched')
    return { next: { status: plan.status, ticket: observed?.ticket } };
  if (!plan.disruption || !live) return { next: { status: plan.status } };
  if (wait) return { stage: 'Waiting', next: { status: wait } };
  return { stage: 'Queueing', next: queueForTurn({ machine, live, joined, context }) };
}

function advance(turn: Turn): Decision {
  const { state, record, ...pending } = nextStep(turn);
  if (pending.effects?.dropsTicket) return pending;
  // A turn that was ending and has found more to do is no longer ending.
  const ticket = { ...turn.ticket, ...(state && { ending: undefined }), ...record };
  return { ...pending, ticket: state ? enter(state, ticket, turn.context.now) : ticket };
}
