// How many reconciles a rollout takes, and how long, when only watches and TTLs wake an XR.
import { expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { EventLoop } from '../fake-cluster/event-loop.js';
import { World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';

const SOURCE = { namespace: 'team-a', name: 'boot' };
/** A deletion, a boot and `settle` each take this long on the cluster's own clock. */
const STEP_MS = 1000;

/** One XR, whose source has just been edited. */
function startRollout(size: number) {
  const machine = machineOf(kindRow('InstanceV2'));
  const composed = Object.fromEntries(Array.from({ length: size }, (_, n) => [`machine-${n}`, machine]));
  const entry = { userData: [{ configMapRef: SOURCE }], onChange: 'Replace', settle: `${STEP_MS}ms` };
  const world = new World({ compose: () => composed, input: { machines: [entry] } });
  const loop = new EventLoop(world, callDirectly, () => 0.5);
  world.providers.delay = () => STEP_MS;
  world.putSource('ConfigMap', SOURCE, { userdata: '#!/bin/sh\necho old\n' });
  world.addComposite();
  loop.runFor(5000);
  world.putSource('ConfigMap', SOURCE, { userdata: '#!/bin/sh\necho new\n' });
  const isDone = () => world.providers.servers.size === 2 * size && world.tickets().length === 0;
  return { loop, isDone };
}

test('a turn costs no reconcile but those that a write or the end of settle causes', () => {
  const { loop, isDone } = startRollout(1);
  const before = loop.counts.reconciles;
  loop.runFor(30_000);
  expect(isDone()).toBe(true);
  expect(loop.counts.reconciles - before).toBe(14);
});

test('turns keep their pace once the circuit breaker has opened', () => {
  const { loop, isDone } = startRollout(6);
  expect(loop.runFor(6 * (3 * STEP_MS + 2500), isDone)).toBe(true);
  expect(loop.openedBreakers).toBe(1);
});

test('with the breaker open, a reconcile that moves a ticket on is followed at once, and one that waits a little later', async () => {
  const input = { machines: [{ onChange: 'Replace', settle: '0s' }] };
  const world = new World({ compose: () => ({ server: machineOf(kindRow('InstanceV2')) }), input });
  const status = { conditions: [{ type: 'Responsive', status: 'False' }] };
  const xr = world.addComposite({ spec: { userdata: '#!/bin/sh\nold' }, status });
  await world.settle();
  world.api.patch(xr, { spec: { userdata: '#!/bin/sh\nnew' } });
  const ttls = async (count: number) => {
    const found = [];
    while (found.length < count) found.push((await world.reconcile(xr)).response.ttlSeconds);
    world.runControllers();
    return found;
  };

  // Queued, Claimed, Preparing, Deleting, AwaitingDeletion, and then the provider takes its time.
  expect(await ttls(6)).toEqual([0.1, 0.1, 0.1, 0.1, 0.1, 0.25]);
  expect(await ttls(3)).toEqual([0.1, 0.1, 0.25]);
  world.runControllers();
  // Releasing, and the ticket goes.
  expect(await ttls(3)).toEqual([0.1, 0.1, 60]);
});
