import type { Composite } from '../../model/composite.js';
import { composedName, digest } from '../../model/names.js';
import { nameOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { isAnnotated } from './annotations.js';
import type { Ticket } from './ticket.js';

// Under CreateFirst a machine's successor is composed beside it, under a temporary composition resource name.

export function successorKey(machine: string): string {
  return composedName(`next-${machine}`, digest('successor', machine));
}

/** The annotations tell a successor from the Secret of a machine whose own name starts with `next`. */
export function isSuccessor(key: string, object: Value): boolean {
  return key.startsWith('userdata-next-') && isAnnotated(object);
}

/** An object name that no other attempt has, in the style of the names that Crossplane generates. */
export function successorName({ ticketUid = '', attempt = '' }: Ticket, composite: Composite): string {
  const prefix = nameOf(composite.body)
    .slice(0, 50)
    .replace(/[.-]+$/, '');
  return `${prefix}-${digest('successor', ticketUid, attempt).slice(0, 12)}`;
}
