import { expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { rollOutFleet } from './fleet.js';
import { waitingCost } from './waiting.js';

test('a rollout uses its whole budget, and costs no more per machine in a fleet four times as large', () => {
  const [small, large] = [4, 16].map((xrs) => rollOutFleet(callDirectly, { xrs, maxUnavailable: 1 }));

  expect(large).toMatchObject({ mostUnavailable: 1, openedBreakers: 0 });
  expect(large.mostTicketsInSecondHalf).toBeLessThanOrEqual(3);
  expect(large.reconcilesPerMachineBeyondTtl).toBeLessThanOrEqual(1.25 * small.reconcilesPerMachineBeyondTtl);
  expect(large.watchEventsPerMachine).toBeLessThanOrEqual(1.25 * small.watchEventsPerMachine);
});

test('an XR that waits for a wave costs no more reconciles than one that waits in the queue', () => {
  const { inQueue, inWave } = waitingCost(callDirectly, { first: 3, later: 8, maxUnavailable: 1 });
  expect(inWave.reconciles).toBeLessThanOrEqual(inQueue.reconciles);
});
