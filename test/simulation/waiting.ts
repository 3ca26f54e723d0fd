// What it costs an XR to wait for an earlier wave, beside what it costs to wait in the queue for as long.
import type { Call } from '../fake-cluster/calls.js';
import { EventLoop } from '../fake-cluster/event-loop.js';
import { isTerminating, ownerOf } from '../fake-cluster/objects.js';
import { World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { SOURCE } from './content.js';
import { Random } from './random.js';
import { FIRST_WAVE, MINUTE } from './setup.js';
import { demand } from './violation.js';

export interface WaitingOptions {
  /** How many XRs are in the first wave, and how many after it. Each has one machine. */
  first: number;
  later: number;
  maxUnavailable: number;
}

/** The reconciles of an XR that is still waiting when as many machines as the first wave has have been deleted. */
export function waitingCost(call: Call, options: WaitingOptions) {
  const waves = [{ name: 'first', matchLabels: FIRST_WAVE }];
  return { inQueue: measure(call, options, {}), inWave: measure(call, options, { waves }) };
}

function measure(call: Call, { first, later, maxUnavailable }: WaitingOptions, input: object) {
  const random = new Random(first);
  const machine = machineOf(kindRow('InstanceV2'));
  const machines = [
    { userData: [{ configMapRef: SOURCE }], onChange: 'Replace', maxUnavailable, settle: '5s' },
  ];
  const world = new World({ compose: () => ({ machine }), input: { ...input, machines } });
  const loop = new EventLoop(world, call, () => random.fraction());
  world.providers.delay = () => 20_000;
  world.putSource('ConfigMap', SOURCE, { userdata: '#!/bin/sh\nold\n' });
  for (let n = 0; n < first + later; n++)
    world.addComposite({ metadata: { name: `xr${n}`, labels: n < first ? FIRST_WAVE : {} } });
  loop.runFor(MINUTE / 2);

  const reconciles = new Map<string, number>();
  loop.onRequest = ({ observed, context }) => {
    const { uid } = observed.composite.resource.metadata;
    // Only the first call of a reconcile has no context.
    if (!context) reconciles.set(uid, (reconciles.get(uid) ?? 0) + 1);
  };
  const changed = new Set<string>();
  world.api.watchers.push((_, after) => after && isTerminating(after) && changed.add(ownerOf(after)));
  const start = world.clock.now;
  world.putSource('ConfigMap', SOURCE, { userdata: '#!/bin/sh\nnew\n' });
  demand(
    loop.runFor(first * 2 * MINUTE, () => changed.size >= first),
    'the rollout stood still',
  );

  const counts = [...reconciles].filter(([uid]) => !changed.has(uid)).map(([, count]) => count);
  const minutes = (world.clock.now - start) / MINUTE;
  return { minutes, reconciles: counts.reduce((sum, it) => sum + it, 0) / counts.length };
}
