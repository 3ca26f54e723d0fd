// A ticket's `state` and a machine's `pending` are for people to read. Whatever they say, the same things are done.
import { expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { GROUP, isTicket } from '../fake-cluster/world.js';
import type { Body, PlainRequest, PlainResource } from '../support/wire.js';
import { runToEnd } from '../upgrade/outcome.js';
import { recordingsOf } from '../upgrade/recording.js';
import { restore } from '../upgrade/snapshot.js';

const STATE = `${GROUP}/state`;
/** If one of these were believed, a turn would delete a machine, or end, too soon. */
const LIES = ['Deleting', 'Releasing'];

function showing(state: string, resources: Record<string, PlainResource> = {}) {
  const since = '2026-01-05T12:00:00Z';
  const edit = (object: Body) => {
    if (object.metadata && isTicket(object)) return { ...object, data: { ...object.data, state, since } };
    const { annotations } = object.metadata ?? {};
    if (!annotations?.[STATE]) return object;
    const text = JSON.stringify({
      ...JSON.parse(annotations[STATE]),
      pending: { state, since, changed: [] },
    });
    return { ...object, metadata: { ...object.metadata, annotations: { ...annotations, [STATE]: text } } };
  };
  return Object.fromEntries(
    Object.entries(resources).map(([key, it]) => [key, { resource: edit(it.resource) }]),
  );
}

function effectsOf(request: PlainRequest, now: number) {
  const { desired, requirements } = callDirectly(request, now);
  return { desired: showing('', desired.resources), requirements };
}

test.each(recordingsOf('turns'))('no call of $path acts on them', async ({ steps: [first] }) => {
  const world = restore(first);
  // `deadline` counts from the moment that the state changed, so a lie would move it.
  const { input } = first.setup;
  world.composition.input = {
    ...input,
    machines: input.machines.map((it: Body) => ({ ...it, deadline: '99h' })),
  };
  const calls: [PlainRequest, number][] = [];
  world.call = (request, now) => {
    calls.push([request, now]);
    return callDirectly(request, now);
  };
  await runToEnd(world);

  expect(calls.length).toBeGreaterThan(0);
  for (const [request, now] of calls) {
    for (const lie of LIES) {
      const observed = { ...request.observed, resources: showing(lie, request.observed.resources) };
      expect(effectsOf({ ...request, observed }, now)).toEqual(effectsOf(request, now));
    }
  }
});
