// The function is stateless, so replicas are how it scales.
import { expect, test } from '@jest/globals';
import { callOverWire } from '../fake-cluster/calls.js';
import { conditionOf, World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { startFunction } from '../support/server.js';

/** Every write of a rollout, when this many servers take the calls in turn. With none, this process takes them. */
async function rollOut(replicas: number) {
  const servers = await Promise.all(Array.from({ length: replicas }, () => startFunction()));
  const clients = servers.map((server) => server.connect());
  const machines = { inline: machineOf(kindRow('InstanceV2')), referred: machineOf(kindRow('ORC')) };
  const input = { machines: [{ onChange: 'Replace', maxUnavailable: 2, settle: '0s' }] };
  const world = new World({ compose: () => machines, input });
  // The servers read the real clock, by which a ticket from the cluster's usual start would be past its deadline.
  world.clock.now = Date.now();
  let calls = 0;
  world.call = (request) =>
    replicas > 0 ? clients[calls++ % replicas].run(request) : callOverWire(request, Date.now());
  const writes: string[] = [];
  world.api.watchers.push((_, after) => writes.push(JSON.stringify(after ?? null, withoutServersClock)));

  try {
    for (const name of ['a', 'b', 'c']) {
      world.addComposite({ metadata: { name }, spec: { userdataSecretRef: { name: 'boot' } } });
    }
    for (const userdata of ['#!/bin/sh\nold', '#!/bin/sh\nnew']) {
      world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata });
      await world.settle();
    }
  } finally {
    for (const client of clients) client.close();
    await Promise.all(servers.map((server) => server.stop()));
  }
  const runs = [...world.providers.servers.values()].map((server) => server.runs.split('\n')[1]);
  return { writes, runs, reasons: world.composites().map((xr) => conditionOf(xr, 'UserDataCurrent').reason) };
}

const withoutServersClock = (_: string, value: unknown) =>
  typeof value === 'string' ? value.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME') : value;

test('two processes that take calls in turn give the same rollout as one', async () => {
  const alone = await rollOut(0);
  expect(alone.runs).toEqual([...Array(6).fill('old'), ...Array(6).fill('new')]);
  expect(alone.reasons).toEqual(Array(3).fill('UpToDate'));
  expect(await rollOut(2)).toEqual(alone);
});
