import { isTerminating, kindOf } from '../../model/object.js';
import { sortedByKey } from '../../model/order.js';
import type { Value } from '../../model/value.js';
import { machineOfHook } from './hook.js';
import { isRecord, type RecordSort } from './record.js';
import { readSecret, type ObservedSecret } from './secret.js';
import { isSuccessor } from './successor.js';
import { isTicket, readTicket, type ObservedTicket, type Ticket } from './ticket.js';

/** The observed resources that the function composed itself. The maps' keys are the machines that they serve. */
export interface OwnResources {
  readonly tickets: ReadonlyMap<string, ObservedTicket>;
  /** How many of those each budget has. */
  readonly ticketCounts: ReadonlyMap<string, number>;
  readonly secrets: ReadonlyMap<string, readonly ObservedSecret[]>;
  /** Each machine's hooks, by composition resource name. */
  readonly hooks: ReadonlyMap<string, ReadonlyMap<string, Value>>;
  /** These alone are by composition resource name, which `successorKey` gives for a machine. */
  readonly successors: ReadonlyMap<string, Value>;
  readonly report: Value | undefined;
  readonly kept: Value | undefined;
  /** The composition resource names of them all. */
  readonly names: ReadonlySet<string>;
  /** One of them is a Secret or a ConfigMap, which only Crossplane 2.0 and later can compose. */
  readonly provesVersion2: boolean;
}

export function readOwnResources(
  observed: ReadonlyMap<string, Value>,
  desired: ReadonlyMap<string, Value>,
): OwnResources {
  const tickets = new Map<string, ObservedTicket>();
  const secrets = new Map<string, ObservedSecret[]>();
  const hooks = new Map<string, Map<string, Value>>();
  const successors = new Map<string, Value>();
  const records: Partial<Record<RecordSort, Value>> = {};
  let provesVersion2 = false;
  const candidates = sortedByKey(
    [...observed].filter(([key]) => key.startsWith('userdata-') && !desired.has(key)),
  );
  const names = new Set(candidates.map(([key]) => key));
  for (const [key, object] of candidates) {
    const hooked = machineOfHook(object);
    const secret = readSecret(key, object);
    const sort = (['report', 'kept'] as const).find((it) => key === `userdata-${it}` && isRecord(object, it));
    if (sort) {
      if (!isTerminating(object)) records[sort] = object;
      provesVersion2 = true;
    } else if (isSuccessor(key, object)) successors.set(key, object);
    else if (hooked !== undefined) hooks.set(hooked, new Map(hooks.get(hooked)).set(key, object));
    else if (secret) {
      secrets.set(secret.machine, [...(secrets.get(secret.machine) ?? []), secret]);
      provesVersion2 ||= kindOf(object) === 'Secret';
    } else if (isTicket(object)) {
      // Deleting a ticket ends its turn.
      if (!isTerminating(object))
        tickets.set(object.at(['data', 'machine']).text() ?? key, readTicket(key, object));
      provesVersion2 = true;
    } else names.delete(key);
  }
  const ticketCounts = new Map<string, number>();
  for (const { ticket } of tickets.values())
    if (ticket?.budget) ticketCounts.set(ticket.budget, (ticketCounts.get(ticket.budget) ?? 0) + 1);
  return {
    tickets,
    ticketCounts,
    secrets,
    hooks,
    successors,
    report: records.report,
    kept: records.kept,
    names,
    provesVersion2,
  };
}

/** The record of the machine's turn, if it has one now. */
export function admittedTicket({ tickets }: OwnResources, machine: string): Ticket | undefined {
  const ticket = tickets.get(machine)?.ticket;
  return ticket?.phase === 'Admitted' ? ticket : undefined;
}
