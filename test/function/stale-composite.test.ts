// Under load Crossplane reads an XR that is several reconciles old, with the resourceRefs and conditions of that time.
import { describe, expect, test } from '@jest/globals';
import { conditionOf, isTicket, World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

const [OLD, NEW] = ['old', 'new'].map((word) => `#!/bin/sh\necho ${word}\n`);
const publish = (world: World, userdata: string) =>
  world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata });

/** XRs of one machine each, whose source has just been edited. */
async function startRollout(kind: string, names: string[]) {
  const input = { machines: [{ onChange: 'Replace', settle: '1m' }] };
  const world = new World({ compose: () => ({ server: machineOf(kindRow(kind)) }), input });
  const spec = { userdataSecretRef: { name: 'boot' } };
  const xrs = names.map((name) => world.addComposite({ metadata: { name }, spec }));
  publish(world, OLD);
  await world.settle();
  publish(world, NEW);
  return { world, xrs };
}

describe.each(['InstanceV2', 'ORC'])('a turn of an %s ends', (kind) => {
  test.each([
    ['its new machine', 'Settling', (object: Body) => !['Secret', 'ConfigMap'].includes(object.kind)],
    ['its admitted ticket', 'Preparing', isTicket],
  ])('though the references lose %s', async (_, state, isLost) => {
    const { world, xrs } = await startRollout(kind, ['web']);
    const [xr] = xrs;
    while (world.tickets()[0]?.data.state !== state) {
      await world.reconcile(xr);
      world.runControllers();
    }
    const { references } = world.crossplane;
    const kept = references.get(xr.metadata.uid).filter((object) => !isLost(object));
    expect(kept).toHaveLength(references.get(xr.metadata.uid).length - 1);
    references.set(xr.metadata.uid, kept);

    await world.settle();
    await world.pass(60_000);
    await world.settle();
    expect(world.tickets()).toEqual([]);
    expect(conditionOf(world.composites()[0], 'UserDataCurrent').reason).toBe('UpToDate');
    expect([...world.providers.servers.values()].map(({ runs, boots }) => [runs, boots])).toEqual([
      [OLD, 1],
      [NEW, 1],
    ]);
  });
});

test('only an XR that waits for a turn is pinned to its resourceVersion', async () => {
  const { world, xrs } = await startRollout('InstanceV2', ['a', 'b', 'c']);
  const pinnedByReason = new Set<string>();
  for (let turn = 0; turn < xrs.length; turn++, world.clock.now += 60_000) {
    await world.settle();
    for (const xr of xrs) {
      const { request, response } = await world.reconcile(xr);
      const observed = request.observed.composite.resource;
      const pin = response.desired.composite?.resource.metadata.resourceVersion;
      expect([undefined, observed.metadata.resourceVersion]).toContain(pin);
      pinnedByReason.add(`${conditionOf(observed, 'UserDataCurrent').reason}: ${pin !== undefined}`);
    }
  }
  expect([...pinnedByReason].sort()).toEqual(['AwaitingTurn: true', 'Replacing: false', 'UpToDate: false']);
});
