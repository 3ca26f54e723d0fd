import { beforeAll, expect, test } from '@jest/globals';
import type { InstalledFunction } from './packages.js';
import { mark, type Scene, type SceneOptions, startScene } from './rollout.js';
import { type SharedCluster, sharedCluster } from './shared.js';

export { documentedCommands } from '../../docs/pages.js';

/** Gives a test file a way to declare cases that run side by side on the shared cluster. */
export function rolloutSuite() {
  let cluster: SharedCluster;
  beforeAll(async () => {
    cluster = await sharedCluster(2);
  });

  return (
    title: string,
    options: SceneOptions,
    play: (scene: Scene, ownFunction?: InstalledFunction) => Promise<void>,
  ) => {
    test.concurrent(title, async () => {
      const ownFunction = options.ownFunction ? await cluster.ownFunction() : undefined;
      const scene = await startScene(cluster, options, ownFunction?.name);
      try {
        await play(scene, ownFunction);
        if (!options.deletesXrs) await scene.quiet();
        await expectNothingAmiss(scene);
      } finally {
        await scene.stop();
        await ownFunction?.stop();
      }
    });
  };
}

/** What must hold at the end of every case: nothing is left over, and no apply ever failed. */
export async function expectNothingAmiss(scene: Scene) {
  expect(await scene.tickets()).toEqual([]);
  expect(scene.provider.history().overlaps).toEqual([]);
  for (const machine of scene.provider.machines()) {
    expect(mark(machine, 'reinstall')).toBeUndefined();
    expect(mark(machine, 'state') ?? '').not.toContain('released');
  }
  const failures = scene.conditions('Synced').filter(({ reason }) => reason === 'ReconcileError');
  // Neither is the function's doing: a case may stop it, and Crossplane takes a moment to check a new revision.
  const excused = /code = (Unavailable|DeadlineExceeded)|pipeline status unknown/;
  expect(
    failures.filter(({ message }) => !excused.test(message) && !scene.expectedErrors?.test(message)),
  ).toEqual([]);
}

/** The command that a condition's message prints after these words. */
export function printedCommand(message: string, lead: string) {
  const [, rest] = message.split(`${lead}: `);
  if (!rest) throw new Error(`There is no "${lead}" in: ${message}`);
  return rest.split('\n')[0];
}
