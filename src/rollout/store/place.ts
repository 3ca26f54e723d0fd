import { isTerminating, nameOf, namespaceOf, uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { PHASES } from './ticket.js';

export const addressOf = (ticket: Value) => `${namespaceOf(ticket) ?? ''}/${nameOf(ticket)}`;

/** What the queue needs to know of any XR's ticket. It never fails, so that one damaged ticket stops nobody. */
export function placeOf(ticket: Value, now: number) {
  const text = (...path: (string | number)[]) => ticket.at(path).text();
  const time = (...path: string[]) => Date.parse(text(...path) ?? '') || undefined;
  const stated = text('data', 'phase');
  const settle = (Number(text('data', 'settleSeconds')) || 0) * 1000;
  const isEnding = isTerminating(ticket) || (text('data', 'ending') && !text('data', 'begun'));
  return {
    address: addressOf(ticket),
    uid: uidOf(ticket),
    resourceVersion: text('metadata', 'resourceVersion') ?? '',
    owner: text('metadata', 'ownerReferences', 0, 'uid'),
    // A ticket that cannot be read may well have a turn.
    phase: PHASES.find((phase) => phase === stated) ?? 'Admitted',
    created: text('metadata', 'creationTimestamp') ?? '',
    movedAt: time('data', 'since') ?? time('metadata', 'creationTimestamp') ?? now,
    endsAt: isEnding ? now : (time('data', 'readySince') ?? now) + Math.min(settle, Number.MAX_SAFE_INTEGER),
  };
}
