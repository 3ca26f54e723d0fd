// What a scenario's step can do to the function's own records, and ask of them.
import { expect } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { releaseNote } from '../../src/rollout/store/annotations.js';
import { merge } from '../fake-cluster/api-server.js';
import { resourceName } from '../fake-cluster/objects.js';
import { GROUP, isRecreation, isTicket, markOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import type { Stage } from './stage.js';

const stateOf = (machine: Body) => JSON.parse(markOf(machine, 'state') ?? '{}');
const decoded = (base64: string) => Buffer.from(base64, 'base64').toString();

export const RECORD_ACTIONS = {
  /** Merge patches of machines' state annotations. */
  state(stage: Stage, patches: Record<string, Body>) {
    for (const [name, patch] of Object.entries(patches)) {
      const machine = stage.find(name);
      const state = JSON.stringify(merge(stateOf(machine), undefined, patch));
      stage.world.api.patch(machine, { metadata: { annotations: { [`${GROUP}/state`]: state } } });
    }
  },
  /** Gives `server` the note that it no longer needs this object, as a reconcile from another view may. */
  release(stage: Stage, name: string) {
    const [object, machine] = [name, 'server'].map((it) => jsonValue(stage.find(it)));
    RECORD_ACTIONS.state(stage, { server: { released: [releaseNote(object, machine)] } });
  },
};

export const RECORD_EXPECTATIONS = {
  /** Some of the data of the XR's first ticket. */
  ticket(stage: Stage, data: Body) {
    expectSome(stage.find('ticket').data, data);
  },
  /** The Metal3 hosts whose spec has no image. */
  lacksImage(stage: Stage, names: string[]) {
    const hosts = stage.world.providers.machines().filter(({ spec }) => !spec.image);
    expect(hosts.map(resourceName)).toEqual(names);
  },
  /** The names of the tickets that belong to no budget. */
  recreations({ world }: Stage, names: string[]) {
    const recreations = world.api.all().filter(isRecreation);
    expectSome(
      recreations.map(({ metadata }) => metadata.name),
      names,
    );
  },
  /** Every state that a ticket entered during the step, in order. */
  states({ writes }: Stage, states: string[]) {
    const entered = writes
      .filter(({ after }) => after && (isTicket(after) || isRecreation(after)))
      .flatMap(({ before, after }) => (before?.data.state === after.data.state ? [] : after.data.state));
    expect(entered).toEqual(states);
  },
  /** Some of each machine's state annotation. */
  state(stage: Stage, states: Record<string, Body>) {
    for (const [name, state] of Object.entries(states)) expectSome(stateOf(stage.find(name)), state);
  },
  /** Some of what the XR's `kept` or `report` Secret records. */
  record(stage: Stage, records: Record<string, Body>) {
    for (const [name, record] of Object.entries(records))
      expectSome(JSON.parse(decoded(stage.find(name).data['record.json'])), record);
  },
  /** How many keys of `v2` hashes the XR's newest composed Secret holds. */
  keys(stage: Stage, count: number) {
    expect(markOf(stage.find('newest'), 'keys').split(',')).toHaveLength(count);
  },
  /** Some of the XR's first composed Secret. */
  secret(stage: Stage, fields: Body) {
    expectSome(stage.find('secret'), fields);
  },
  /** All the sources of which the XR keeps a copy. */
  keeps(stage: Stage, contents: string[]) {
    const sources = Object.entries<string>(stage.find('kept').data).filter(([key]) => key !== 'record.json');
    expect(sources.map(([, it]) => decoded(it)).sort()).toEqual(contents);
  },
};

/** Like `toMatchObject`. Null stands for a field that is absent, and text between slashes is a pattern. */
export function expectSome(actual: Body, expected: Body): void {
  const matcherOf = (it: Body) => {
    if (typeof it === 'string' && /^\/.+\/$/.test(it)) return expect.stringMatching(it.slice(1, -1));
    return mapFields(it, matcherOf);
  };
  expect(only(actual, expected)).toEqual(matcherOf(expected));
}

/** The parts of a value that the expectation speaks of. */
function only(actual: Body, expected: Body): Body {
  if (Array.isArray(expected)) return actual?.map((item: Body, index: number) => only(item, expected[index]));
  return isObject(expected) ? mapFields(expected, (it, key) => only(actual?.[key], it)) : (actual ?? null);
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null;

function mapFields(value: Body, map: (field: Body, key: string | number) => Body): Body {
  if (Array.isArray(value)) return value.map(map);
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key, map(it, key)]))
    : value;
}
