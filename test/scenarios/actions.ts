// What a scenario's step can do.
import { sourceToken } from '../../src/content/index.js';
import { GROUP, markOf } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { CLUSTER_ACTIONS } from './cluster-actions.js';
import { RECORD_ACTIONS } from './records.js';
import type { Stage } from './stage.js';

const tokenOf = (content: string) => sourceToken({ origin: 'a file', bytes: Buffer.from(content) });

export const ACTIONS = {
  ...CLUSTER_ACTIONS,
  ...RECORD_ACTIONS,
  /** `Secret boot` or `ConfigMap other/boot`: its data, the text of its key `userdata`, or null to delete it. */
  put({ world }: Stage, sources: Record<string, Body | string | null>) {
    for (const [address, given] of Object.entries(sources)) {
      const [kind, name, namespace = 'team-a'] = address.replace(/(\S+)\/(\S+)/, '$2 $1').split(' ');
      if (given === null) world.api.delete({ apiVersion: 'v1', kind, metadata: { namespace, name } });
      else {
        const {
          $labels: labels,
          $fields,
          ...data
        } = typeof given === 'string' ? ({ userdata: given } as Body) : given;
        world.putSource(kind, { namespace, name, labels }, data, $fields);
      }
    }
  },
  input(stage: Stage, input: Body | null) {
    stage.world.composition.input = input ?? undefined;
  },
  machines(stage: Stage, machines: Record<string, Body>) {
    stage.machines = machines;
  },
  /** Whether the pipeline has the function's step. */
  step(stage: Stage, isThere: boolean) {
    stage.world.composition.lacksStep = !isThere;
  },
  /** A merge patch. */
  xr(stage: Stage, patch: Body) {
    stage.world.api.patch(stage.xr, patch);
  },
  /** Merge patches of composed resources. */
  patch(stage: Stage, patches: Record<string, Body>) {
    for (const [name, patch] of Object.entries(patches)) stage.world.api.patch(stage.find(name), patch);
  },
  delete(stage: Stage, name: string) {
    stage.world.api.delete(stage.find(name));
  },
  /** Takes a resource out of the XR's resourceRefs, as a reconcile of a stale XR does. */
  forget(stage: Stage, name: string) {
    const { references } = stage.world.crossplane;
    const forgotten = stage.find(name).metadata.name;
    const { uid } = stage.xr.metadata;
    references.set(
      uid,
      references.get(uid).filter(({ metadata }) => metadata.name !== forgotten),
    );
  },
  /** Runs the command that the condition prints. */
  approve(stage: Stage) {
    if (!stage.world.approve(stage.xr)) throw new Error('The condition prints no command.');
  },
  /** What `kubectl userdata approve --skip-waves` does for a machine. */
  skipWaves(stage: Stage, name: string) {
    ACTIONS.annotate(stage, {
      'skip-waves': JSON.parse(markOf(stage.find(name), 'state')).pending.waveToken,
    });
  },
  /** Puts other content in place of every source in the XR's kept copy. */
  tamperWithKept(stage: Stage, content: string) {
    const kept = stage.find('kept');
    const keys = Object.keys(kept.data).filter((key) => key !== 'record.json');
    const data = Object.fromEntries(keys.map((key) => [key, Buffer.from(content).toString('base64')]));
    stage.world.api.patch(kept, { data });
  },
  /** What a person does after reinstalling a machine by hand. */
  stamp(stage: Stage, name: string) {
    const machine = stage.find(name);
    stage.world.api.patch(machine, {
      metadata: { annotations: { [`${GROUP}/hash`]: markOf(machine, 'reinstall') } },
    });
  },
  /** Sets one of the function's annotations on the XR. Null removes it. */
  annotate(stage: Stage, values: Record<string, string | null>) {
    const annotations = Object.fromEntries(
      Object.entries(values).map(([key, it]) => [`${GROUP}/${key}`, it]),
    );
    stage.world.api.patch(stage.xr, { metadata: { annotations } });
  },
  /** Approves with the source token of this content, as `check --token` prints it. */
  approveSource(stage: Stage, content: string) {
    ACTIONS.annotate(stage, { approve: tokenOf(content) });
  },
  /** The same, in the first entry's `approve`. */
  approveInInput({ world: { composition } }: Stage, content: string) {
    composition.input = { machines: [{ ...composition.input.machines[0], approve: [tokenOf(content)] }] };
  },
  /** Cuts the last character from a machine's hash, as a careless copy does. */
  cutHash(stage: Stage, name: string) {
    const machine = stage.find(name);
    const annotations = { [`${GROUP}/hash`]: markOf(machine, 'hash').slice(0, -1) };
    stage.world.api.patch(machine, { metadata: { annotations } });
  },
  /** The kind whose applies the API server calls invalid from now on. */
  invalidKind({ world }: Stage, kind: string | null) {
    world.api.validations.set('That kind is refused.', (object) => object.kind !== kind);
  },
  /** Moves the clock on. */
  async seconds({ world }: Stage, seconds: number) {
    await world.pass(seconds * 1000);
    world.runControllers();
  },
};
