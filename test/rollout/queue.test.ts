// What one XR makes of the other XRs' tickets: whether it joins the queue, claims a turn, and when it looks again.
import { expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { ownerOf } from '../fake-cluster/objects.js';
import { conditionOf, GROUP, START, World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

const ago = (seconds: number) => new Date(START - seconds * 1000).toISOString();

/** A ticket's data, with `age` in seconds and the `kind` of its owner. */
type Other = Body;

/** An XR whose machines need a turn, in a budget that has these other tickets. */
async function queueBeside(others: Other[], entry: Body = {}, machines = ['a']) {
  const machine = machineOf(kindRow('InstanceV2'));
  const world = new World({
    compose: () => Object.fromEntries(machines.map((name) => [name, machine])),
    input: { machines: [{ onChange: 'Replace', settle: '1h', deadline: '10m', ...entry }] },
  });
  world.call = callDirectly;
  const xr = world.addComposite({ spec: { userdata: '#!/bin/sh\nold' } });
  await world.settle();
  const add = ({ age = 5, kind = 'XServer', ...data }: Other, index: number) =>
    world.api.apply({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: `other-${index}`,
        namespace: 'team-b',
        creationTimestamp: ago(age),
        labels: { [`${GROUP}/budget`]: 'a192d998f0e1cc44' },
        ownerReferences: [{ apiVersion: 'example.org/v1', kind, name: 'other', uid: `other-${index}` }],
      },
      data,
    });
  others.forEach(add);
  world.api.patch(xr, { spec: { userdata: '#!/bin/sh\nnew' } });
  const own = () => world.tickets().filter((it) => ownerOf(it) === xr.metadata.uid);
  return {
    world,
    add,
    own,
    step: () => world.reconcile(xr),
    phases: () => own().map(({ data }) => data.phase),
    message: () => conditionOf(world.api.get(xr), 'UserDataCurrent').message,
    ttl: () => world.responses.at(-1).ttlSeconds,
  };
}

const admitted = { phase: 'Admitted' };
const queued = { phase: 'Queued' };

test.each<[string, Other[], string[]]>([
  ['another XR has the turn', [admitted], ['Queued']],
  ['another has claimed it', [{ phase: 'Claimed' }], ['Queued']],
  ['a ticket that cannot be read may have it', [{ phase: 'Later' }], ['Queued']],
  ['a younger ticket has it', [{ ...admitted, age: -5 }], ['Queued']],
  ['an older one is in the queue', [queued], ['Queued']],
  ['a younger one is', [{ ...queued, age: -5 }], ['Admitted']],
  ['an older one has been there for the deadline', [{ ...queued, age: 600 }], ['Queued']],
  ['it has been there for longer', [{ ...queued, age: 601 }], ['Admitted']],
  ['a turn keeps its place however old it is', [{ ...admitted, age: 9000 }], ['Queued']],
  ['the queue is full', [admitted, queued], []],
  [
    'something else than an XR of this kind owns the ticket',
    [{ ...admitted, kind: 'Deployment' }],
    ['Admitted'],
  ],
])('%s', async (_, others, phases) => {
  const queue = await queueBeside(others);
  await queue.world.settle();
  expect(queue.phases()).toEqual(phases);
});

test('a claim is not admitted while a later one is listed, which may have been made from an older list', async () => {
  const queue = await queueBeside([]);
  while (queue.phases()[0] !== 'Claimed') await queue.step();
  const rival = queue.add({ phase: 'Claimed', age: -5 }, 0);
  await queue.world.settle();
  expect(queue.phases()).toEqual(['Claimed']);
  queue.world.api.delete(rival);
  await queue.world.settle();
  expect(queue.phases()).toEqual(['Admitted']);
});

test.each<[string, Other[], number]>([
  ['one XR takes no more places than the budget has turns', [], 3],
  ['and leaves the places behind those to XRs that have none', [admitted, admitted], 1],
  ['but takes one of them itself', [admitted, admitted, admitted, queued, queued], 1],
  ['unless there is none', [admitted, admitted, admitted, queued, queued, queued], 0],
])('%s', async (_, others, count) => {
  const queue = await queueBeside(others, { maxUnavailable: 3 }, ['a', 'b', 'c', 'd', 'e']);
  for (let round = 0; round < 4; round++) {
    await queue.step();
    expect(queue.own()).toHaveLength(count);
  }
});

test('its own ticket leaves the queue after the deadline too, and joins again at the back', async () => {
  const queue = await queueBeside([admitted]);
  await queue.world.settle();
  const uidAfter = async (seconds: number) => {
    queue.world.clock.now += seconds * 1000;
    await queue.world.settle();
    return queue.own()[0].metadata.uid;
  };
  const first = await uidAfter(0);
  expect(await uidAfter(600)).toBe(first);
  expect(await uidAfter(1)).not.toBe(first);
});

test('the message mentions tickets that nobody owns only if there are any', async () => {
  for (const [kind, isMentioned] of [
    ['XServer', false],
    ['Deployment', true],
  ] as const) {
    const queue = await queueBeside([admitted, { ...queued, kind }]);
    await queue.world.settle();
    expect(queue.message().includes('no XR owns')).toBe(isMentioned);
  }
});

const settlingFor = (seconds: number) => ({
  ...admitted,
  since: ago(0),
  readySince: ago(0),
  settleSeconds: `${seconds}`,
});

// Crossplane may call a tenth early, so a TTL is a ninth longer than the wait.
test.each<[string, Other[], number, number]>([
  ['when the first of the turns could end', [settlingFor(6), settlingFor(8)], 2, 6],
  ['at once, but not in a loop, when that time has come', [{ ...admitted, since: ago(0) }], 1, 2],
  ['less often while nothing moves', [{ ...admitted, since: ago(99) }], 1, 2],
  ['soon while a turn is free, since those ahead will take it or leave', [settlingFor(8), queued], 2, 2],
])('a ticket in the queue looks again %s', async (_, others, maxUnavailable, seconds) => {
  const queue = await queueBeside(others, { maxUnavailable });
  await queue.world.settle();
  expect(queue.ttl() * 0.9).toBeCloseTo(seconds, 1);
});

test('it waits a quarter of the time for which nothing has moved', async () => {
  const queue = await queueBeside([{ ...admitted, since: ago(99) }]);
  await queue.world.settle();
  queue.world.clock.now += 20_000;
  await queue.world.settle();
  expect(queue.ttl() * 0.9).toBeCloseTo(5, 1);
});

test.each<[string, number, Other, number]>([
  ['soon at first', 0, admitted, 8],
  ['after about as long as it has waited', 20, admitted, 30],
  ['when a turn could end, if that is later', 0, settlingFor(40), 40],
  ['within ttl', 100, admitted, 60],
])('an XR that finds the queue full tries again %s', async (_, waited, turn, longest) => {
  const queue = await queueBeside([turn, { ...queued, age: 0 }]);
  await queue.world.settle();
  // Each call draws its own share of that time, so that XRs which began together drift apart.
  const waits = [];
  for (let draw = 0; draw < 12; draw++) {
    queue.world.clock.now = START + waited * 1000 + draw;
    await queue.step();
    waits.push(queue.ttl() * 0.9);
  }
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(longest / 2 - 0.1);
  expect(Math.min(...waits)).toBeLessThan(longest * 0.7);
  expect(Math.max(...waits)).toBeGreaterThan(longest * 0.8);
  expect(Math.max(...waits)).toBeLessThanOrEqual(longest + 0.1);
});

test('after two ttl it costs no more than an idle XR', async () => {
  const queue = await queueBeside([admitted, { ...queued, age: 0 }]);
  await queue.world.settle();
  for (let draw = 0; draw < 6; draw++) {
    queue.world.clock.now = START + 120_000 + draw;
    await queue.step();
    expect(queue.ttl()).toBe(60);
  }
});
