import { once } from '../model/once.js';
import { OMIT, type MachineAction } from './change/action.js';
import type { Planned } from './change/plan.js';
import { failuresOfRemoved, ownFailure } from './fleet/failures.js';
import { firstClosedGate, whyHeld, type Candidate } from './fleet/gates.js';
import { queueForTurn } from './fleet/queue.js';
import { Siblings } from './fleet/siblings.js';
import { groupsOf, type Grouped } from './kept/keep.js';
import { withAllowedContent } from './kept/new-machines.js';
import type { ReconcileContext } from './machine.js';
import { admittedTicket } from './store/own-resources.js';
import { hasStarted, isTurn, settleSecondsOf } from './store/ticket.js';
import { advance } from './turn/advance.js';
import { firstBoot, type FirstBoot } from './turn/first-boot.js';
import { pause } from './turn/interruptions.js';
import { beginRecreation } from './turn/recreation.js';
import type { Decision } from './turn/step.js';
import { handOver } from './turn/steps/hand-over.js';

export interface Scheduled extends Planned {
  readonly next: Decision;
  readonly action: MachineAction;
  /** `Waiting` is at a gate, and `Queueing` past them all. `Changing` is in a turn whose change is not given up. */
  readonly stage?: 'Waiting' | 'Queueing' | 'Changing' | undefined;
  readonly firstBoot: FirstBoot | undefined;
}

/** Moves the turns of one XR's machines on by one step. */
export function schedule(planned: readonly Planned[], context: ReconcileContext): Scheduled[] {
  // Most reconciles have no turn to give, and so need not know how the machines are.
  const siblings = once(() => new Siblings(planned, context.own));
  const groups = groupsOf(planned, context);
  const grouped = new Map(groups.flatMap((group) => group.map((it) => [it, { group, groups }] as const)));
  const failures = failuresOfRemoved(planned, context);
  const joined = new Map<string, number>();

  // Turns that are under way come first, since one may have just failed. Unready machines follow, and then the rest.
  const rank = ({ machine, plan }: Planned) => {
    if (hasStarted(admittedTicket(context.own, machine.name))) return 0;
    return plan.disruption && siblings().isDown(machine) ? 1 : 2;
  };
  return planned
    .toSorted((a, b) => rank(a) - rank(b))
    .map((it) => {
      const { machine, plan } = allowed({ siblings, failures, context, ...it }, grouped.get(it));
      const { next, stage } = decide({ machine, plan, siblings, failures, context }, joined);
      // A machine that is drained, or about to be changed, is out of service though its provider still calls it ready.
      if (next.ticket?.drain ?? next.effects?.machine) siblings().markDown(it.machine);
      if (next.ticket?.failed) failures.push(ownFailure(it, next.ticket, context));
      const action = next.effects?.machine ?? plan.action;
      return { machine, plan, next, stage, action, firstBoot: firstBoot(machine, action, context) };
    });
}

/** Takes from a plan whatever a halt, a failure or an earlier wave holds back. */
function allowed(candidate: Candidate, group: Grouped | undefined): Planned {
  const { machine, plan, context } = candidate;
  const { unchanged, change, approval } = plan;
  if (!unchanged || !change)
    return group ? withAllowedContent(candidate, group, (it) => whyHeld(candidate, it), context) : candidate;
  const status = approval?.granted === false ? undefined : whyHeld(candidate, change);
  return status
    ? { machine, plan: { action: unchanged, status, changed: change.names, change, approval, isHeld: true } }
    : candidate;
}

function decide(candidate: Candidate, joined: Map<string, number>): Pick<Scheduled, 'next' | 'stage'> {
  const { machine, plan, context } = candidate;
  const { live } = machine;
  const observed = context.own.tickets.get(machine.name);

  if (observed?.ticket?.phase === 'Admitted') {
    const turn = { machine, plan, context, ticket: observed.ticket, ticketObject: observed.object };
    if (!isTurn(turn.ticket)) return { next: beginRecreation(turn, context) ?? advance(turn) };
    const wait = plan.disruption && !hasStarted(turn.ticket) ? firstClosedGate(candidate) : undefined;
    const ticket = { ...turn.ticket, settleSeconds: settleSecondsOf(machine.entry) };
    const next = advance({ ...turn, ticket, wait, due: wait ? undefined : plan.disruption });
    return { next, stage: next.ticket && !next.effects?.releases ? 'Changing' : undefined };
  }
  const handingOver = handOver.pending(candidate);
  if (handingOver) return { next: { ...handingOver, ticket: observed?.ticket } };
  if (observed && !observed.ticket) {
    // The ticket may stand for an old object that is still being deleted, so nothing is created.
    const effects = live ? pause({ machine, live, plan }).effects : ({ machine: OMIT, hook: 'All' } as const);
    return { next: { status: { state: 'TicketUnreadable' }, effects } };
  }
  const recreation = beginRecreation(candidate, context);
  if (recreation) return { next: recreation };
  // Most reconciles start with nothing fetched, which is no reason to give up a place in the queue.
  if (machine.desired.status === 'NotFetched' || plan.status.state === 'MayBeHalted')
    return { next: { status: plan.status, ticket: observed?.ticket } };
  if (!plan.disruption || !live) return { next: { status: plan.status }, stage: plan.isHeld && 'Waiting' };
  const wait = firstClosedGate(candidate);
  if (wait) return { stage: 'Waiting', next: { status: wait } };
  return { stage: 'Queueing', next: queueForTurn({ machine, plan, live, joined, context }) };
}
