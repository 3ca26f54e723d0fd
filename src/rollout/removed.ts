import { DEFAULT_ENTRY } from '../input/match.js';
import { controls } from '../model/composite.js';
import { asLastApplied } from '../model/last-applied.js';
import { createdAt, isTerminating } from '../model/object.js';
import { once } from '../model/once.js';
import type { Data, Value } from '../model/value.js';
import { isAnnotated, readAnnotations } from './store/annotations.js';
import type { ReconcileContext } from './machine.js';
import type { MachineResult } from './result.js';
import { keptSecretBody } from './secrets/manifest.js';
import type { MachineStatus } from './status.js';
import { isGone, isReady } from './turn/guards.js';
import { overdue, type Stall } from './report/stall.js';
import { admittedTicket } from './store/own-resources.js';
import { successorKey } from './store/successor.js';
import { enter, identityOf, settlesAt, type Ticket } from './store/ticket.js';

/** What is left of the resources that the earlier steps no longer compose. */
export interface RemovedMachines {
  readonly statuses: readonly {
    readonly name: string;
    readonly status: MachineStatus;
    readonly stall?: Stall | undefined;
  }[];
  readonly tickets: readonly Ticket[];
  /** Resources that have to stay for now, by composition resource name. */
  readonly composed: ReadonlyMap<string, Data>;
}

export function planRemoved(results: readonly MachineResult[], context: ReconcileContext): RemovedMachines {
  const { own, observed, composite } = context;
  const managed = new Set(results.map(({ machine }) => machine.name));
  const statuses: RemovedMachines['statuses'][number][] = [];
  const tickets: Ticket[] = [];
  const composed = new Map<string, Data>();

  for (const [name, object] of dependants(results, context)) {
    // A machine that was changing may have new content by now: see `pinning.ts`.
    const pin = own.tickets.has(name) || readAnnotations(object).state?.changing === true;
    composed.set(name, asLastApplied(object, { pin }));
    if (isAnnotated(object)) statuses.push({ name, status: { state: 'Kept' } });
  }
  for (const [name, { ticket }] of own.tickets) {
    const next = ticket && !managed.has(name) ? nextTicket(ticket, observed.get(name), context) : undefined;
    if (!next) continue;
    const entered = enter('Removed', next, context.now);
    const status = { state: 'Removed' } as const;
    // The machine no longer has an entry, so the default deadline applies.
    const stall = entered.goneSince ? undefined : overdue(entered, DEFAULT_ENTRY, status, context.now);
    tickets.push(entered);
    statuses.push({ name, status, stall });
  }
  for (const [name, secrets] of own.secrets) {
    if (managed.has(name)) continue;
    // The machine and its successor go before their Secrets, because a deletion may yet be denied.
    const users = [observed.get(name), own.successors.get(successorKey(name))];
    const isLive = users.some((it) => it && !isTerminating(it));
    for (const secret of secrets) {
      if (isLive || secret.retained || !controls(composite, secret.object))
        composed.set(secret.key, keptSecretBody(secret));
    }
  }
  return { statuses, tickets, composed };
}

/**
 * While a machine is absent or being changed, nothing else is deleted. An earlier step may compose a volume only
 * while it observes the machine, or sees it ready. And a rename looks like one machine leaving while another appears,
 * so if the new one cannot be created, deleting the old one would leave neither.
 */
function dependants(
  results: readonly MachineResult[],
  { others, observed, desired, own, now }: ReconcileContext,
): [string, Value][] {
  const omitted = new Set(results.flatMap((it) => it.omitted));
  const isAway = ({ machine: { name, live, annotations } }: MachineResult) =>
    !live ||
    !observed.has(name) ||
    annotations.state?.importing === true ||
    admittedTicket(own, name) !== undefined;
  // A machine that went between two reconciles has no ticket, and shows only as one that has yet to come up.
  const isComingUp = ({ machine }: MachineResult) => {
    const { live, kind, entry } = machine;
    if (!live || isReady(machine, live)) return false;
    return now - createdAt(live) <= entry.deadline || (kind.cloudIdOf !== undefined && !kind.cloudIdOf(live));
  };
  const oneIsAway = once(() => results.some(isAway));
  const oneIsComingUp = once(() => results.some(isComingUp));
  return (
    [...others]
      .filter(([name, object]) => !desired.has(name) && !omitted.has(name) && !isTerminating(object))
      // A renamed machine may hold an address or a port that the new one needs to come up.
      .filter(([, object]) => oneIsAway() || (oneIsComingUp() && !isAnnotated(object)))
  );
}

/** A removed machine's turn ends `settle` after its object is gone. Undefined drops the ticket. */
function nextTicket(
  ticket: Ticket,
  observed: Value | undefined,
  { fetcher, now }: ReconcileContext,
): Ticket | undefined {
  if (ticket.phase !== 'Admitted') return undefined;
  const begun: Ticket = { ...ticket, begun: 'true', readySince: undefined, ending: undefined };
  if (observed) return { ...begun, ...identityOf(observed), written: '', goneSince: undefined };
  if (!isGone(ticket, fetcher)) return begun;
  const goneSince = ticket.goneSince ?? new Date(now).toISOString();
  return now >= settlesAt(goneSince, ticket) ? undefined : { ...begun, goneSince };
}
