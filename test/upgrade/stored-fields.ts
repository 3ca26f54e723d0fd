import { isTicket, markOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';

/** A ticket's keys as `ticket.KEY`, or the fields of a machine's state annotation as `state.FIELD`. */
export function storedFields(object: Body): Record<string, unknown> {
  const [prefix, fields] = isTicket(object)
    ? ['ticket', object.data]
    : ['state', JSON.parse(markOf(object, 'state') ?? '{}')];
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [`${prefix}.${key}`, value]));
}
