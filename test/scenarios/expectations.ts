// What a scenario's `then` can ask.
import { expect } from '@jest/globals';
import { isTerminating, resourceName } from '../fake-cluster/objects.js';
import { conditionOf, isRecreation, isTicket, markOf, stepOf } from '../fake-cluster/world.js';
import { unwrapped } from '../support/kinds/decoding.js';
import { guestOf, rowOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { CLUSTER_EXPECTATIONS } from './cluster-actions.js';
import { RECORD_EXPECTATIONS } from './records.js';
import type { Stage } from './stage.js';

const last = ({ world }: Stage) => world.responses.at(-1);
const messages = (stage: Stage) =>
  last(stage)
    .conditions.map(({ message }) => message)
    .join('\n');

export const EXPECTATIONS = {
  ...CLUSTER_EXPECTATIONS,
  ...RECORD_EXPECTATIONS,
  /** The reason of UserDataReady, or null if the XR has no such condition. */
  ready(stage: Stage, reason: string | null) {
    expect(conditionOf(stage.xr, 'UserDataReady') ?? { reason: null }).toMatchObject({ reason });
  },
  /** Its whole message. */
  readyMessage(stage: Stage, message: string) {
    expect(conditionOf(stage.xr, 'UserDataReady').message).toBe(message);
  },
  current(stage: Stage, reason: string) {
    expect(conditionOf(stage.xr, 'UserDataCurrent')).toMatchObject({ reason });
  },
  /** Text in either condition's message. */
  says(stage: Stage, texts: string | string[]) {
    for (const text of [texts].flat()) expect(messages(stage)).toContain(text);
  },
  fatal(stage: Stage, text: string) {
    expect(last(stage).results).toMatchObject([
      { severity: 'Fatal', message: expect.stringContaining(text) },
    ]);
  },
  /** Of the last pass of each reconcile, which is the one that Crossplane reports. */
  events({ world }: Stage, events: string[]) {
    expect(world.events.map(({ severity, reason }) => `${severity} ${reason}`)).toEqual(events);
  },
  /** Every object that was asked for by name during the step. */
  asks({ world }: Stage, objects: string[]) {
    const asked = world.responses
      .flatMap(({ requirements }) =>
        Object.values({ ...requirements.resources, ...requirements.extraResources }),
      )
      .map((it) => `${it.kind} ${it.namespace}/${it.matchName ?? JSON.stringify(it.matchLabels)}`);
    expect([...new Set(asked)].sort()).toEqual(objects);
  },
  /** Text that nothing which was asked for during the step has. */
  neverAsks({ world }: Stage, text: string) {
    expect(JSON.stringify(world.responses.map(({ requirements }) => requirements))).not.toContain(text);
  },
  holdsXrUnready(stage: Stage, holds: boolean) {
    expect(last(stage).desired.composite?.ready).toBe(holds ? false : undefined);
  },
  ttl(stage: Stage, seconds: number) {
    expect(last(stage).ttlSeconds).toBe(seconds);
  },
  /** As `machine phase`. */
  tickets({ world }: Stage, tickets: string[]) {
    expect(
      world
        .tickets()
        .map(({ data }) => `${data.machine} ${data.phase}`)
        .sort(),
    ).toEqual(tickets);
  },
  /** How many tickets were created during the step. */
  createdTickets({ writes }: Stage, count: number) {
    expect(writes.filter(({ before, after }) => !before && isTicket(after))).toHaveLength(count);
  },
  /** How many Secrets were composed during the step. */
  createdSecrets({ writes }: Stage, count: number) {
    expect(writes.filter(({ before, after }) => !before && markOf(after, 'content-hash'))).toHaveLength(
      count,
    );
  },
  /** The state of each admitted ticket, by machine. */
  turns({ world }: Stage, turns: Record<string, string>) {
    const admitted = world.tickets().filter(({ data }) => data.phase === 'Admitted');
    expect(Object.fromEntries(admitted.map(({ data }) => [data.machine, data.state]))).toEqual(turns);
  },
  /** The machines, attachments and hooks that were created or deleted during the step, in order. */
  happened({ writes }: Stage, expected: string[]) {
    const happened = writes.flatMap(({ before, after }) => {
      const object = after ?? before;
      const name = stepOf(object) ? `${markOf(object, 'machine')} ${stepOf(object)}` : resourceName(object);
      if (!name || isTicket(object) || isRecreation(object) || object.kind === 'Secret') return [];
      const subject = name.startsWith('userdata-next-') ? 'successor' : name;
      if (!before) return `+${subject}`;
      const isDeleted = !isTerminating(before) && (!after || isTerminating(after));
      return isDeleted && !stepOf(object) ? `-${subject}` : [];
    });
    expect(happened).toEqual(expected);
  },
  /** For a ConfigMap of `addressOf`: how often its address changed during the step. It may never be blank. */
  readdressed({ writes }: Stage, counts: Record<string, number>) {
    for (const [name, count] of Object.entries(counts)) {
      const own = writes.filter(({ before, after }) => resourceName(after ?? before) === name);
      for (const { after } of own) expect(after.data.address).not.toBe('');
      expect(own.filter(({ before, after }) => before.data.address !== after.data.address)).toHaveLength(
        count,
      );
    }
  },
  /** The resources of earlier steps that the last response applies with a resourceVersion. */
  pinned(stage: Stage, names: string[]) {
    const desired = Object.entries(last(stage).desired.resources);
    const pinned = desired.filter(
      ([name, it]) => !name.startsWith('userdata-') && it.resource.metadata?.resourceVersion,
    );
    expect(pinned.map(([name]) => name).sort()).toEqual(names);
  },
  pinsTicket(stage: Stage, pins: boolean) {
    const ticket = last(stage).desired.resources[resourceName(stage.find('ticket'))];
    expect(ticket.resource.metadata.resourceVersion !== undefined).toBe(pins);
  },
  /** Whether the last response applies the XR with a resourceVersion. */
  pinsXr(stage: Stage, pins: boolean) {
    expect(last(stage).desired.composite?.resource?.metadata?.resourceVersion !== undefined).toBe(pins);
  },
  /** The data of the one hook, which is a ConfigMap. */
  hookData({ world }: Stage, data: Body) {
    expect(world.hooks().map((hook) => hook.data)).toEqual([data]);
  },
  hookSpec({ world }: Stage, spec: Body) {
    expect(world.hooks().map((hook) => hook.spec)).toEqual([spec]);
  },
  /** How many writes the step caused. */
  writes({ writes }: Stage, count: number) {
    expect(writes).toHaveLength(count);
  },
  /** Text in the user data that a machine booted with. */
  contains(stage: Stage, texts: Record<string, string>) {
    for (const [name, text] of Object.entries(texts))
      expect(stage.world.providers.servers.get(stage.find(name).metadata.uid).runs).toContain(text);
  },
  /** Text that no condition's message has. */
  saysNot(stage: Stage, text: string) {
    expect(messages(stage)).not.toContain(text);
  },
  /** The namespace of each composed Secret. */
  secrets(stage: Stage, namespaces: string[]) {
    expect(stage.secrets().map(({ metadata }) => metadata.namespace)).toEqual(namespaces);
  },
  /** By name: `absent`, or some of what `describe` tells. */
  machines(stage: Stage, machines: Record<string, Body | 'absent'>) {
    const described = Object.keys(machines).map((name) => [name, describe(stage, name)]);
    expect(Object.fromEntries(described)).toMatchObject(machines);
  },
};

function describe(stage: Stage, name: string) {
  const object = stage.find(name);
  if (!object) return 'absent';
  const { api, providers } = stage.world;
  const guest = rowOf(object) ? guestOf(object, api.all()) : {};
  const server = providers.servers.get(object.metadata.uid);
  return {
    ...object,
    forProvider: Object.keys(object.spec?.forProvider ?? object.spec ?? {}).sort(),
    has: guest.userData ? unwrapped(guest.userData) : null,
    customData: guest.customData?.toString() ?? null,
    networkData: guest.networkData?.toString() ?? null,
    runs: server?.runs,
    boots: server?.boots,
    created: stage.created.get(name),
    hashVersion: markOf(object, 'hash')?.slice(0, 2),
    stamped: markOf(object, 'hash') !== undefined,
    outdated: object.metadata.labels?.['userdata.fn.crossplane.io/outdated'] === 'true',
    marked: markOf(object, 'reinstall') !== undefined,
  };
}
