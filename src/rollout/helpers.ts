import { isTerminating, kindOf } from '../model/object.js';
import type { Value } from '../model/value.js';
import { readSecret, type ObservedSecret } from './secret.js';
import type { Subject } from './subject.js';
import { disruptionBy } from './support.js';
import { isTicket, readTicket, type ObservedTicket } from './ticket.js';

/** The observed resources that the function composed itself, by the machine that they serve. */
export interface Helpers {
  readonly tickets: ReadonlyMap<string, ObservedTicket>;
  readonly secrets: ReadonlyMap<string, readonly ObservedSecret[]>;
  /** One of them is a plain namespaced object, which only Crossplane 2.0 and later can compose. */
  readonly provesVersion2: boolean;
}

export function readHelpers(
  observed: ReadonlyMap<string, Value>,
  desired: ReadonlyMap<string, Value>,
): Helpers {
  const tickets = new Map<string, ObservedTicket>();
  const secrets = new Map<string, ObservedSecret[]>();
  let provesVersion2 = false;
  const keys = [...observed.keys()].filter((key) => key.startsWith('userdata-') && !desired.has(key));
  for (const key of keys.sort()) {
    const object = observed.get(key);
    if (object === undefined) continue;
    const secret = readSecret(key, object);
    if (secret) {
      secrets.set(secret.machine, [...(secrets.get(secret.machine) ?? []), secret]);
      provesVersion2 ||= kindOf(object) === 'Secret';
    } else if (isTicket(object)) {
      // Deleting a ticket releases its turn.
      if (!isTerminating(object))
        tickets.set(object.at(['data', 'machine']).text() ?? key, readTicket(key, object));
      provesVersion2 = true;
    }
  }
  return { tickets, secrets, provesVersion2 };
}

/** Whether the machine may come to need a composed Secret or a ticket. */
export function needsHelpers({ machine: { kind }, entry }: Subject): boolean {
  return kind.secretKeys !== undefined || disruptionBy(entry.onChange, kind) !== undefined;
}
