// What a scenario's step can do to the cluster around the function, and ask of it.
import { expect } from '@jest/globals';
import { isAttachment } from '../fake-cluster/attachments.js';
import type { JobOutcome } from '../fake-cluster/jobs.js';
import { resourceName } from '../fake-cluster/objects.js';
import type { Version } from '../fake-cluster/pipeline.js';
import { cloudIdOf } from '../fake-cluster/providers.js';
import { conditionOf, GROUP, stepOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { expectSome } from './records.js';
import type { Stage } from './stage.js';

export const CLUSTER_ACTIONS = {
  /** How the Jobs of each step end from now on, such as `{drain: Hang}`. The default is `Succeed`. */
  jobs(stage: Stage, outcomes: Record<string, JobOutcome>) {
    stage.world.jobs.outcome = (job) => outcomes[stepOf(job)] ?? stage.verdictOn(job);
  },
  /** Marks the hooks of a step as done, which is how a person opens a gate. */
  open(stage: Stage, step: string) {
    for (const hook of hooksOf(stage, step))
      stage.world.api.patch(hook, { metadata: { annotations: { [`${GROUP}/done`]: 'true' } } });
  },
  deleteHook(stage: Stage, step: string) {
    for (const hook of hooksOf(stage, step)) stage.world.api.delete(hook);
  },
  /** Which of `xrs` the rest of the scenario is about. */
  focus(stage: Stage, name: string) {
    stage.xr = stage.composite(name);
  },
  addXr(stage: Stage, name: string) {
    stage.addComposite(name, { spec: stage.xr.spec });
  },
  /** The XRD lacks the field that the functions write, so the XR never gets it. */
  statusIsRefused({ world }: Stage) {
    const { call } = world;
    world.call = async (request, now) => {
      const response = await call(request, now);
      return { ...response, desired: { ...response.desired, composite: undefined } };
    };
  },
  /** From now on, Crossplane answers no requirement that has this text in its name. Null ends that. */
  unanswered(stage: Stage, text: string | null) {
    stage.unanswered = text;
  },
  crossplane({ world }: Stage, version: Version) {
    world.crossplane.engine.version = version;
  },
  /** Creates any object as it is given. */
  apply({ world }: Stage, object: Body) {
    world.api.apply(object);
  },
  /** Machines that the cloud has already: the user data that each runs, by external name. */
  cloud({ world }: Stage, machines: Record<string, string>) {
    for (const [name, runs] of Object.entries(machines)) world.providers.existing.set(name, runs);
  },
  /** Objects that somebody creates outside Crossplane, written like `machines`. */
  create(stage: Stage, objects: Body[]) {
    for (const object of objects) stage.world.api.apply(stage.resourceOf(object));
    stage.world.runControllers();
  },
  /** Merges this into the status of a step's hooks. */
  hookStatus(stage: Stage, statuses: Record<string, Body>) {
    for (const [step, status] of Object.entries(statuses))
      for (const hook of hooksOf(stage, step)) stage.world.api.patch(hook, { status });
  },
  /** A machine goes, finalizers and all, between two reconciles. */
  vanish(stage: Stage, name: string) {
    stage.world.api.finalize(stage.find(name));
  },
  /** A machine goes after Crossplane has observed it, and before it applies it. */
  async vanishDuringReconcile(stage: Stage, name: string) {
    const { world } = stage;
    const { call } = world;
    const object = stage.find(name);
    world.call = (request, now) => {
      world.api.finalize(object);
      return call(request, now);
    };
    await world.reconcile(stage.xr);
    world.call = call;
  },
  /** Deletes objects, and creates them again as a backup tool does. They get new UIDs. */
  restore(stage: Stage, names: string[]) {
    const { api, providers } = stage.world;
    for (const object of names.map((name) => stage.find(name))) {
      api.finalize(object);
      const { uid, ...metadata } = object.metadata;
      const copy = api.apply(
        { ...object, metadata: { ...metadata, creationTimestamp: api.timestamp() } },
        'velero',
      );
      if (providers.servers.has(uid)) providers.servers.set(copy.metadata.uid, providers.servers.get(uid));
    }
  },
  restart(stage: Stage, name: string) {
    stage.world.providers.restart(stage.find(name));
  },
  /** The most Secrets that a namespace may hold, sources included. Null lifts the quota. */
  secretQuota({ world }: Stage, count: number | null) {
    world.api.secretQuota = count ?? Infinity;
  },
  /** Crossplane applies in random order, which decides what is written before an apply is refused. */
  reverseApplies({ world }: Stage) {
    world.crossplane.engine.order = (items) => items.toReversed();
  },
  missingNamespaces({ world }: Stage, namespaces: string[]) {
    world.api.missingNamespaces.clear();
    for (const namespace of namespaces) world.api.missingNamespaces.add(namespace);
  },
  /** The composed resources whose applies the API server calls invalid from now on. */
  invalid({ world }: Stage, names: string[]) {
    world.api.validations.set('The scenario says so.', (object) => !names.includes(resourceName(object)));
  },
  /** The inputs of more userdata steps, which follow the first. */
  laterInputs({ world }: Stage, inputs: (Body | null)[]) {
    world.composition.laterInputs = inputs.map((input) => input ?? undefined);
  },
  /** Deletes the XR with `--cascade=orphan`, and makes another of this name, which the later steps are about. */
  orphanFor(stage: Stage, name: string) {
    const { xr, world } = stage;
    world.deleteComposite(xr, 'orphan');
    stage.xr = world.addComposite({
      metadata: { name, namespace: xr.metadata.namespace ?? null },
      spec: xr.spec,
    });
  },
};

export const CLUSTER_EXPECTATIONS = {
  /** The status of the XR's Synced condition. */
  synced(stage: Stage, status: boolean) {
    expect(conditionOf(stage.xr, 'Synced').status).toBe(status ? 'True' : 'False');
  },
  /** The reason of UserDataStalled if it is true, false if it is false, and null if it is absent. */
  stalled(stage: Stage, expected: string | false | null) {
    const condition = conditionOf(stage.xr, 'UserDataStalled');
    expect(condition ? condition.status === 'True' && condition.reason : null).toBe(expected);
  },
  /** Some of the XR's status. */
  status(stage: Stage, status: Body) {
    expect(stage.xr.status).toMatchObject(status);
  },
  /** By XR: its `current` reason, a text that it `says`, its `stalled` reason, and what each machine `runs`. */
  xrs(stage: Stage, expected: Record<string, Body>) {
    const { world } = stage;
    const describe = (xr: Body) => {
      const machines = world.composedBy(xr).filter((it) => world.providers.servers.has(it.metadata.uid));
      const stalled = conditionOf(xr, 'UserDataStalled');
      return {
        current: conditionOf(xr, 'UserDataCurrent').reason,
        stalled: stalled?.status === 'True' && stalled.reason,
        says: xr.status.conditions.map(({ message }) => message).join('\n'),
        runs: machines
          .sort((a, b) => resourceName(a).localeCompare(resourceName(b)))
          .map((it) => world.providers.servers.get(it.metadata.uid).runs),
      };
    };
    const each = (map: (name: string, fields: Body) => Body) =>
      Object.fromEntries(Object.entries(expected).map(([name, fields]) => [name, map(name, fields)]));
    expect(each((name) => describe(stage.composite(name)))).toMatchObject(
      each((_, { says = '', ...fields }) => ({ ...fields, says: expect.stringContaining(says) })),
    );
  },
  /** Some of the one hook. */
  hook({ world }: Stage, fields: Body) {
    expectSome(world.hooks(), [fields]);
  },
  /** As `machine step`. */
  hooks({ world }: Stage, hooks: string[]) {
    const described = world.hooks().map((it) => `${it.metadata.labels[`${GROUP}/machine`]} ${stepOf(it)}`);
    expect(described.sort()).toEqual(hooks);
  },
  /** For each attachment that exists, the machine whose ID it holds, or `nothing` if no machine has that ID. */
  attached({ world, xr }: Stage, expected: Record<string, string>) {
    const machineOf = ({ status }: Body) =>
      world.providers.machines().find((it) => cloudIdOf(it) === status?.atProvider.instanceId);
    const attached = world
      .composedBy(xr)
      .filter(isAttachment)
      .map((it) => [resourceName(it), machineOf(it) ? resourceName(machineOf(it)) : 'nothing']);
    expect(Object.fromEntries(attached)).toEqual(expected);
  },
};

function hooksOf({ world }: Stage, step: string): Body[] {
  const hooks = world.hooks().filter((it) => stepOf(it) === step);
  if (hooks.length === 0) throw new Error(`There is no ${step} hook.`);
  return hooks;
}
