import { peerOwnerOf, type Composite } from '../../model/composite.js';
import { createdAt, isTerminating, nameOf, namespaceOf, uidOf } from '../../model/object.js';
import type { Selector } from '../../model/requirements.js';
import type { Value } from '../../model/value.js';
import { BUDGET_LABEL, PHASES, readTicket } from './ticket.js';

export const addressOf = (ticket: Value) => `${namespaceOf(ticket) ?? ''}/${nameOf(ticket)}`;

export const ticketsOf = (budget: string): Selector => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  match: { labels: { [BUDGET_LABEL]: budget } },
});

/** What the queue needs to know of any XR's ticket. It never fails, so that one damaged ticket stops nobody. */
export function placeOf(ticket: Value, composite: Composite, now: number) {
  const text = (...path: string[]) => ticket.at(path).text();
  const time = (key: string) => Date.parse(text('data', key) ?? '') || undefined;
  const stated = text('data', 'phase');
  const settle = (Number(text('data', 'settleSeconds')) || 0) * 1000;
  const isEnding = isTerminating(ticket) || (text('data', 'ending') && !text('data', 'begun'));
  const created = createdAt(ticket) || now;
  return {
    address: addressOf(ticket),
    uid: uidOf(ticket),
    resourceVersion: text('metadata', 'resourceVersion') ?? '',
    /** Undefined for a ConfigMap that only looks like a ticket, and for one whose XR was deleted without it. */
    owner: peerOwnerOf(composite, ticket)?.at(['uid']).text(),
    // A ticket that cannot be read may well have a turn.
    phase: PHASES.find((phase) => phase === stated) ?? 'Admitted',
    hasFailed: text('data', 'failed') === 'true',
    created,
    movedAt: time('since') ?? created,
    endsAt: isEnding ? now : (time('readySince') ?? now) + Math.min(settle, Number.MAX_SAFE_INTEGER),
  };
}

/** What other XRs need to know of a turn that has failed. Undefined for any other ticket. */
export function failureOf(ticket: Value, composite: Composite) {
  const owner = ticket.at(['data', 'failed']).text() === 'true' ? peerOwnerOf(composite, ticket) : undefined;
  if (!owner) return undefined;
  const xr = [namespaceOf(ticket) && composite.namespace && namespaceOf(ticket), owner.at(['name']).text()];
  // Another tenant may have written the name, and it goes into this XR's conditions.
  const machine =
    ticket
      .at(['data', 'machine'])
      .text()
      ?.replace(/[^\w.-]/g, '?')
      .slice(0, 63) ?? '';
  return {
    owner: owner.at(['uid']).text(),
    uid: uidOf(ticket),
    name: `${machine} of ${xr.filter(Boolean).join('/')}`,
    change: readTicket('', ticket).ticket?.change,
  };
}
