import { digest } from '../../model/names.js';
import { createdAt } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { nextPhase, queueCapacity } from './admission.js';
import { forgottenTicket } from '../turn/forgotten.js';
import type { Planned } from '../change/plan.js';
import type { ReconcileContext } from '../machine.js';
import {
  budgetOf,
  enter,
  machineFields,
  settleSecondsOf,
  ticketAddress,
  type Ticket,
} from '../store/ticket.js';
import type { Decision } from '../turn/step.js';
import { recordForSuccessor } from '../turn/steps/prepare.js';
import { ownPlaces, queueView, type QueueView } from './queue-view.js';

/** A machine that needs a turn, and has passed every gate. */
interface Queueing extends Planned {
  readonly live: Value;
  /** How many of this XR's other machines have just joined the queue, by budget. */
  readonly joined: Map<string, number>;
  readonly context: ReconcileContext;
}

const SECOND = 1000;

/** Takes a machine one step towards admission: it joins the queue, claims a turn, or is admitted. */
export function queueForTurn(turn: Queueing): Decision {
  const { machine, live, context } = turn;
  const observedTicket = context.own.tickets.get(machine.name);
  const { maxUnavailable, deadline } = machine.entry;
  const budget = budgetOf(machine.entry, context.composite);
  const view = queueView(budget, deadline, context);
  const status = { state: 'AwaitingTurn', maxUnavailable, budget, orphans: view?.orphans ?? 0 } as const;
  const ticket: Ticket = {
    version: '1',
    phase: 'Queued',
    budget,
    machine: machine.name,
    ...machineFields(live, machine.annotations),
    settleSeconds: settleSecondsOf(machine.entry),
  };

  const current = observedTicket?.ticket;
  if (current && current.budget !== budget) return { status };
  if (!view) return { status, ticket: current && { ...ticket, phase: current.phase } };
  // The others no longer count its place, so it must not claim a turn from there.
  if (current && current.phase === 'Queued' && context.now - createdAt(observedTicket.object) > deadline)
    return { status, wakeAt: retryAt(turn, view) };
  if (!current) {
    // Crossplane forgets a new ticket when it reconciles a stale XR, so one that is listed is taken up again.
    const { namespace, name } = ticketAddress(ticket, context);
    const listed = ownPlaces(view).get(`${namespace}/${name}`);
    if (listed?.phase === 'Admitted')
      return {
        status,
        effects: { forgotten: forgottenTicket(ticket, context) },
        wakeAt: retryAt(turn, view),
      };
    if (listed) return { status, ticket };
  }
  const phase = current
    ? nextPhase(observedTicket.object, current.phase, view, maxUnavailable)
    : join(turn, budget, view);
  if (phase === undefined) return { status, wakeAt: retryAt(turn, view) };
  if (phase === 'Admitted') {
    const admitted = { ...ticket, ...recordForSuccessor(turn), phase };
    return { status, ticket: enter('Preparing', admitted, context.now) };
  }
  // A write to the ticket wakes its XR anyway, and Crossplane would not cancel a timer that is set as well.
  const wakeAt = phase === current?.phase ? pollAt(turn, view) : undefined;
  return { status, ticket: { ...ticket, phase }, wakeAt };
}

/** XRs that join at the same moment may overfill the queue. That admits no more of them. */
function join({ machine, context, joined }: Queueing, budget: string, view: QueueView): 'Queued' | undefined {
  const justJoined = joined.get(budget) ?? 0;
  const mine = Math.max(context.own.ticketCounts.get(budget) ?? 0, view.own.length) + justJoined;
  const size = view.size - view.own.length + mine;
  // The places behind the budget go to XRs that have none yet, so that a large XR cannot keep the others out.
  const { maxUnavailable } = machine.entry;
  if (size >= (mine > 0 ? maxUnavailable : queueCapacity(maxUnavailable))) return undefined;
  joined.set(budget, justJoined + 1);
  return 'Queued';
}

/** A ticket in the queue looks again when a turn could end, and less often while nothing moves. */
function pollAt({ machine, context: { now } }: Queueing, view: QueueView): number {
  const opensAt = view.claims === machine.entry.maxUnavailable ? view.opensAt : now;
  return Math.max(opensAt, now + 2 * SECOND, now + (now - view.movedAt) / 4);
}

/**
 * An XR that finds the queue full waits about as long again as it has waited so far, and at most `ttl`. The
 * spread keeps XRs that began to wait together from all coming back together. After two `ttl` they are well apart,
 * and a waiting XR costs no more reconciles than an idle one.
 */
function retryAt({ machine, context: { now, composite, input } }: Queueing, view: QueueView): number {
  const { ttl } = input;
  const waited = now - (Date.parse(machine.annotations.state?.queueingSince ?? '') || now);
  if (waited >= 2 * ttl) return now + ttl;
  const longest = Math.min(ttl, Math.max(8 * SECOND, 1.5 * waited, view.opensAt - now));
  const spread = parseInt(digest(composite.uid, String(now)).slice(0, 4), 16) / 0xffff;
  return now + (longest * (1 + spread)) / 2;
}
