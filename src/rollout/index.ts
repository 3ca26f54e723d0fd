import { controls } from '../model/composite.js';
import { checkResponseSize } from '../model/limits.js';
import type { Data } from '../model/value.js';
import type { ManagedMachine, ReconcileContext } from './machine.js';
import { publish } from './fleet/publish.js';
import { keep } from './kept/keep.js';
import { planMachine } from './change/plan.js';
import { planRemoved, type RemovedMachines } from './removed.js';
import { blockIfTooLarge, deliveredBytes } from './change/response-size.js';
import { resultOf, type MachineResult } from './result.js';
import { planSecrets } from './secrets/lifecycle.js';
import { schedule } from './scheduler.js';
import { ticketAddress, ticketBody, unchangedTicketBody, type Ticket } from './store/ticket.js';

export { statusLines, type MachineResult } from './result.js';

export interface Rollout {
  readonly machines: readonly MachineResult[];
  readonly removed: RemovedMachines['statuses'];
  /** The function's own resources, by composition resource name. An observed one that is not here is dropped. */
  readonly composed: ReadonlyMap<string, Data>;
  /** The content is too large to keep a copy of, so a new machine would get the newest. */
  readonly keepsTooMuch: boolean;
  readonly hasTickets: boolean;
  /** A ticket is created, dropped or moved on in this response. */
  readonly ticketsChange: boolean;
}

/** Decides what happens to each of one XR's machines in this response. They come sorted by name. */
export function rollOut(machines: readonly ManagedMachine[], context: ReconcileContext): Rollout {
  // 1. What does each machine need, and would the whole rollout fit in Crossplane's responses?
  const plans = machines.map((machine) => ({ machine, plan: planMachine(machine, context) }));
  const planned = blockIfTooLarge(plans, context);

  // 2. May it have that yet, may a turn begin, and what is the next step of one that has?
  const scheduled = schedule(planned, context);
  const written = scheduled.filter(({ action }) => action.type === 'Write');
  checkResponseSize(written.reduce((sum, { machine }) => sum + deliveredBytes(machine), 0));

  // 3. Which Secrets does each machine use, and which may go? A turn composes the new one in advance.
  const results = scheduled.map((it) => {
    const prepares = it.plan.disruption !== undefined && it.stage === 'Changing';
    return resultOf(it, planSecrets(it.machine, it.action, prepares, context), context);
  });

  // 4. What becomes of the resources that the earlier steps no longer compose?
  const removed = planRemoved(results, context);

  // 5. What does the XR keep for its new machines, and what does it tell other XRs?
  const kept = keep(planned, context);
  const report = publish(scheduled, context);

  const tickets = [...results.flatMap(({ ticket }) => ticket ?? []), ...removed.tickets];
  const bodies = new Map(ticketBodies(tickets, context));
  const observedTickets = [...context.own.tickets.values()];
  return {
    machines: results,
    removed: removed.statuses,
    composed: new Map([
      ...results.flatMap((it) => it.composed),
      ...removed.composed,
      ...kept.composed,
      ...report,
      ...bodies,
    ]),
    keepsTooMuch: kept.isTooLarge === true,
    hasTickets: tickets.length + observedTickets.length > 0,
    ticketsChange:
      observedTickets.some(({ key }) => !bodies.has(key)) ||
      tickets.some((it) => positionOf(it) !== positionOf(context.own.tickets.get(it.machine)?.ticket)),
  };
}

const positionOf = (ticket: Ticket | undefined) => ticket && `${ticket.phase} ${ticket.state ?? ''}`;

function* ticketBodies(
  tickets: readonly Ticket[],
  context: ReconcileContext,
): Iterable<[key: string, body: Data]> {
  const unclaimed = new Map(context.own.tickets);
  for (const ticket of tickets) {
    const found = unclaimed.get(ticket.machine);
    // A recreation takes over from a ticket that is only in the queue, and is another object.
    const observed = found?.ticket?.budget === ticket.budget ? found : undefined;
    unclaimed.delete(ticket.machine);
    yield [
      observed?.key ?? ticketAddress(ticket, context).name,
      ticketBody(ticket, observed?.object, context),
    ];
  }
  // An unreadable ticket may stand for a turn. One that the XR does not control would be forgotten, not deleted.
  for (const { key, object, ticket } of unclaimed.values()) {
    if (!ticket || !controls(context.composite, object)) yield [key, unchangedTicketBody(object)];
  }
}
