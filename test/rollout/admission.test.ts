// There is no lock on a budget. Each row is one thing that a list of its tickets, which may be stale, can show.
import { expect, test } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { nextPhase } from '../../src/rollout/fleet/admission.js';

const ticket = jsonValue({
  metadata: { namespace: 'team-a', name: 'ticket', uid: 'u1', resourceVersion: '7' },
});

test.each([
  ['the first in the queue claims the turn', 'Queued', {}, 0, 'Claimed'],
  ['a claim that the list shows, with room for it, is admitted', 'Claimed', {}, 1, 'Admitted'],
  ['two XRs saw one free turn and both claimed it, so neither is admitted yet', 'Claimed', {}, 2, 'Claimed'],
  ['the later of those two goes back to the queue', 'Claimed', { rank: 1 }, 2, 'Queued'],
  ['a ticket behind the budget waits', 'Queued', { rank: 1 }, 1, 'Queued'],
  ['many XRs joined an empty queue at once, so those at the back leave', 'Queued', { rank: 2 }, 0, undefined],
  [
    'the list shows an earlier claim, and may miss an admission since',
    'Claimed',
    { resourceVersion: '3' },
    1,
    'Claimed',
  ],
  [
    'the list shows a ticket of that name which has been deleted since',
    'Claimed',
    { uid: 'u0' },
    1,
    'Claimed',
  ],
  ['the list does not show the ticket yet', 'Claimed', { address: 'team-a/other' }, 0, 'Claimed'],
  [
    'a restored ticket is listed with a phase that it has not won',
    'Queued',
    { phase: 'Admitted' },
    1,
    'Queued',
  ],
] as const)('%s', (_, phase, listed, claims, expected) => {
  const own = { address: 'team-a/ticket', uid: 'u1', resourceVersion: '7', phase, rank: 0, ...listed };
  const view = { size: 3, claims, orphans: 0, opensAt: 0, movedAt: 0, own: [own] };
  expect(nextPhase(ticket, phase, view, 1)).toBe(expected);
});
