import { digest } from '../../model/names.js';
import type { Value } from '../../model/value.js';
import { nextPhase, queueCapacity } from './admission.js';
import { forgottenTicket } from '../turn/forgotten.js';
import { recordForSuccessor } from '../turn/prepare.js';
import type { QueueView } from './queue-reader.js';
import type { Turn } from '../turn/state.js';
import { budgetOf, machineFields, settleSecondsOf, ticketAddress, type Ticket } from '../store/ticket.js';
import type { Transition } from '../turn/transitions.js';

const SECOND = 1000;

/** Takes a machine one step towards admission: it joins the queue, claims a turn, or is admitted. */
export function queueForTurn(turn: Turn, live: Value): Transition {
  const { machine, observedTicket, context } = turn;
  const { maxUnavailable } = machine.entry;
  const budget = budgetOf(machine.entry, context.composite);
  const view = context.queues.view(budget);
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
  if (!current) {
    // Crossplane forgets a new ticket when it reconciles a stale XR, so one that is listed is taken up again.
    const { namespace, name } = ticketAddress(machine.name, context);
    const listed = view.own.find(({ address }) => address === `${namespace}/${name}`);
    if (listed?.phase === 'Admitted')
      return { status, forgotten: forgottenTicket(machine, context), wakeAt: retryAt(turn, view) };
    if (listed) return { status, ticket };
  }
  const phase = current
    ? nextPhase(observedTicket.object, current.phase, view, maxUnavailable)
    : join(turn, budget, view);
  if (phase === undefined) return { status, wakeAt: retryAt(turn, view) };
  if (phase === 'Admitted')
    return { status, ticket: { ...ticket, ...recordForSuccessor(machine, context), phase } };
  // A write to the ticket wakes its XR anyway, and Crossplane would not cancel a timer that is set as well.
  const wakeAt = phase === current?.phase ? pollAt(turn, view) : undefined;
  return { status, ticket: { ...ticket, phase }, wakeAt };
}

/** XRs that join at the same moment may overfill the queue. That admits no more of them. */
function join({ machine, context, joined }: Turn, budget: string, view: QueueView): 'Queued' | undefined {
  const observed = [...context.own.tickets.values()].filter(({ ticket }) => ticket?.budget === budget);
  const mine = Math.max(observed.length, view.own.length) + joined.filter((it) => it === budget).length;
  const size = view.size - view.own.length + mine;
  // The places behind the budget go to XRs that have none yet, so that a large XR cannot keep the others out.
  const { maxUnavailable } = machine.entry;
  if (size >= (mine > 0 ? maxUnavailable : queueCapacity(maxUnavailable))) return undefined;
  joined.push(budget);
  return 'Queued';
}

/** A ticket in the queue looks again when a turn could end, and less often while nothing moves. */
function pollAt({ machine, context: { now } }: Turn, view: QueueView): number {
  const opensAt = view.claims === machine.entry.maxUnavailable ? view.opensAt : now;
  return Math.max(opensAt, now + 2 * SECOND, now + (now - view.movedAt) / 4);
}

/**
 * An XR that finds the queue full waits about as long again as it has waited so far, and at most `ttl`. The
 * spread keeps XRs that began to wait together from all coming back together. After two `ttl` they are well apart,
 * and a waiting XR costs no more reconciles than an idle one.
 */
function retryAt({ machine, context: { now, composite, ttl } }: Turn, view: QueueView): number {
  const waited = now - (Date.parse(machine.annotations.state?.pending?.since ?? '') || now);
  if (waited >= 2 * ttl) return now + ttl;
  const longest = Math.min(ttl, Math.max(8 * SECOND, 1.5 * waited, view.opensAt - now));
  const spread = parseInt(digest(composite.uid, String(now)).slice(0, 4), 16) / 0xffff;
  return now + (longest * (1 + spread)) / 2;
}
