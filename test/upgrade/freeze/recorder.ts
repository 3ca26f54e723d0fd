import type { Call } from '../../fake-cluster/calls.js';
import { isEqual } from '../../fake-cluster/objects.js';
import { GROUP, type World } from '../../fake-cluster/world.js';
import { rowOf } from '../../support/kinds/machines.js';
import type { Body } from '../../support/wire.js';
import { rounds, runToEnd } from '../outcome.js';
import type { Step } from '../recording.js';
import { emptyWorld, restore, takeSnapshot, type Setup, type Snapshot } from '../snapshot.js';

export const NAMESPACE = 'team-a';

/** A Composition, and what people do to the cluster that runs it. */
export interface History extends Setup {
  play(recorder: Recorder): Promise<void>;
}

/** A cluster in which a history is played, with one XR for each name in the setup's resources. */
export class Recorder {
  readonly world: World;
  readonly snapshots: Snapshot[] = [];

  constructor(
    readonly setup: Setup,
    call: Call,
  ) {
    this.world = emptyWorld(setup, call);
    const isClusterScoped = (it: Body) =>
      it.kind !== 'Object' && rowOf(it)?.apiVersions[it.apiVersion] === 'Cluster';
    for (const [name, resources] of Object.entries(setup.resources)) {
      const namespace = Object.values(resources).some(isClusterScoped) ? null : NAMESPACE;
      this.world.addComposite({ metadata: { name, namespace } });
    }
  }

  /** Writes a Secret or ConfigMap, or deletes it if there is no content. */
  put(kind: string, name: string, userdata?: string): void {
    const metadata = { namespace: NAMESPACE, name };
    if (userdata === undefined) this.world.api.delete({ apiVersion: 'v1', kind, metadata });
    else this.world.putSource(kind, metadata, { userdata });
  }

  /** Sets one of the function's annotations on every XR. */
  annotate(name: string, value: string): void {
    for (const xr of this.world.composites())
      this.world.api.patch(xr, { metadata: { annotations: { [`${GROUP}/${name}`]: value } } });
  }

  /** Runs until `isDone`, or else until nothing more happens, and keeps no snapshot. */
  async skip(isDone?: (world: World) => boolean): Promise<void> {
    for (const each = rounds(this.world); !(await each.next()).done;) if (isDone?.(this.world)) return;
    if (isDone) throw new Error('The history did not reach the point that it waits for.');
  }

  /** Runs until nothing more happens, and keeps a snapshot from before each round that has something new to see. */
  async record(): Promise<void> {
    const stored = (it?: Snapshot) => it && [it.setup, it.objects];
    for (const each = rounds(this.world); !(await each.next()).done;) {
      const snapshot = takeSnapshot(this.world, this.setup);
      if (!isEqual(stored(snapshot), stored(this.snapshots.at(-1)))) this.snapshots.push(snapshot);
    }
  }
}

export async function record({ play, ...setup }: History, call: Call): Promise<Step[]> {
  const recorder = new Recorder(structuredClone(setup), call);
  await play(recorder);
  const steps: Step[] = [];
  for (const snapshot of recorder.snapshots)
    steps.push({ step: steps.length + 1, ...snapshot, outcome: await runToEnd(restore(snapshot, call)) });
  return steps;
}
