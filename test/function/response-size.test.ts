// A rollout must not begin if one of its later responses would be too large for Crossplane.
import { expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { conditionOf, World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { requestOf, secretOf } from './requests.js';

const KB = 1000;

/** Creates a fleet, changes its content, and lets that go as far as it can with the clock stopped. */
async function change(kind: string, count: number, onChange: string, from: number, to: number) {
  const machines = Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`m${n}`, machineOf(kindRow(kind))]),
  );
  const world = new World({ compose: () => machines, input: { machines: [{ onChange, format: 'Opaque' }] } });
  world.call = callDirectly;
  const xr = world.addComposite({ spec: { userdataSecretRef: { name: 'boot' } } });
  for (const [mark, size] of [
    ['#', from],
    ['!', to],
  ] as const) {
    world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata: mark.repeat(size) });
    await world.settle();
  }
  const changed = world.providers.machines().filter((it) => world.providers.contentOf(it).startsWith('!'));
  const { reason, message } = conditionOf(world.api.get(xr), 'UserDataCurrent');
  return { reason, message, machines: world.providers.machines().length, changed: changed.length };
}

const blocked = {
  reason: 'Blocked',
  message: expect.stringContaining('Crossplane accepts 4 MiB'),
  changed: 0,
};

test('machines that would outgrow the response one by one are not replaced', async () => {
  expect(await change('GCP Instance', 20, 'Replace', 200 * KB, 250 * KB)).toEqual({
    ...blocked,
    machines: 20,
  });
});

test('an Update is not begun if the old and new Secrets would not fit together', async () => {
  expect(await change('KubeVirt', 100, 'Update', 16 * KB, 16 * KB)).toEqual({ ...blocked, machines: 100 });
});

test('a rollout that comes close to the limit goes ahead', async () => {
  expect(await change('GCP Instance', 20, 'Replace', 190 * KB, 205 * KB)).toMatchObject({
    reason: 'Replacing',
    changed: 1,
  });
  expect(await change('KubeVirt', 5, 'Update', 300 * KB, 300 * KB)).toMatchObject({ changed: 5 });
});

test('content that no response could hold is refused before a response is put together', () => {
  const machine = machineOf(kindRow('KubeVirt'));
  const request = requestOf({
    input: { machines: [{ format: 'Opaque' }] },
    spec: { userdataSecretRef: { name: 'boot' } },
    machines: Object.fromEntries(Array.from({ length: 5 }, (_, n) => [`m${n}`, machine])),
    secrets: [secretOf('boot', '#'.repeat(900 * KB))],
  });
  expect(() => callDirectly(request, 0)).toThrow('past the limit of 4 MiB');
});
