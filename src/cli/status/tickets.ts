// The tickets of other XRs that hold up those in the report.
import { nameOf, namespaceOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { typeOf } from '../composed.js';
import { isPaused } from '../xr.js';
import { type ObjectName, objectName } from './fleet.js';
import { type Advice, kubectlCommand, problemsOf } from './problems.js';

/** A ticket with its XR. That is `Unknown` if the user may not read it. */
export interface OwnedTicket {
  readonly ticket: Value;
  readonly owner: Value | 'Deleted' | 'Unknown';
}

export interface TicketAhead {
  readonly ticket: ObjectName;
  readonly xr: string | undefined;
  readonly xrState: 'Active' | 'Paused' | 'Deleted' | 'Unknown';
  readonly machine: string | undefined;
  /** The state of its turn or, before that begins, its phase. */
  readonly state: string | undefined;
  readonly since: string | undefined;
  /** Its turn has failed. It then takes no place from other XRs, but halts the same change. */
  readonly failed: boolean;
  readonly commands: readonly Advice[];
}

export const hasFailed = (ticket: Value) => ticket.at(['data', 'failed']).text() === 'true';

export function describeTicket({ ticket, owner }: OwnedTicket): TicketAhead {
  const text = (...path: (string | number)[]) => ticket.at(path).text();
  const remove = kubectlCommand(['delete', 'configmap', nameOf(ticket)], namespaceOf(ticket));
  const facts = {
    ticket: objectName(ticket),
    xr: text('metadata', 'ownerReferences', 0, 'name'),
    machine: text('data', 'machine'),
    state: text('data', 'state') ?? text('data', 'phase'),
    since: text('data', 'since') ?? text('metadata', 'creationTimestamp'),
    failed: hasFailed(ticket),
  };
  const gain = facts.failed ? 'let the change go on' : 'free its place';
  if (owner === 'Deleted')
    return { ...facts, xrState: owner, commands: [{ purpose: gain, command: remove }] };

  const force = { purpose: `${gain}, whatever state its machine is in`, command: remove };
  if (owner === 'Unknown') return { ...facts, xrState: owner, commands: [force] };
  const look = ['userdata', 'status', typeOf(owner).toLowerCase(), nameOf(owner)];
  return {
    ...facts,
    xrState: isPaused(owner) ? 'Paused' : 'Active',
    commands: [
      { purpose: 'see what it waits for', command: kubectlCommand(look, namespaceOf(owner)) },
      ...problemsOf(owner).flatMap(({ commands }) => commands),
      force,
    ],
  };
}
