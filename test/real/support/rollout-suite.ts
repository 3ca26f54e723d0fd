import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { type Cluster, noCircuitBreaker, startCluster, startupTimeout } from './cluster.js';
import type { InstalledFunction } from './packages.js';
import { projectRoot } from './programs.js';
import { mark, type Scene, type SceneOptions, startScene } from './rollout.js';

const testTimeout = 1_800_000;

/**
 * Gives a test file one cluster, and a way to declare cases that run on it side by side. Crossplane's circuit
 * breaker is off unless asked for, because the reconciles that the cases force would open it.
 */
export function rolloutSuite({ circuitBreaker = false } = {}) {
  let cluster: Cluster;
  let userdata: InstalledFunction;
  beforeAll(async () => {
    cluster = await startCluster(2, circuitBreaker ? [] : noCircuitBreaker);
    [userdata] = await Promise.all([
      cluster.install('function-userdata'),
      cluster.install('function-go-templating'),
    ]);
  }, startupTimeout);
  afterAll(() => cluster?.stop());

  return (
    title: string,
    options: SceneOptions,
    play: (scene: Scene, userdata: InstalledFunction) => Promise<void>,
  ) => {
    test.concurrent(
      title,
      async () => {
        const scene = await startScene(cluster, options);
        try {
          await play(scene, userdata);
          // An open breaker would make each forced reconcile wait for the TTL.
          if (!circuitBreaker) await scene.quiet();
          await expectNothingAmiss(scene);
        } finally {
          await scene.stop();
        }
      },
      testTimeout,
    );
  };
}

/** What must hold at the end of every case: nothing is left over, and no apply ever failed. */
async function expectNothingAmiss(scene: Scene) {
  expect(await scene.tickets()).toEqual([]);
  expect(scene.provider.history().overlaps).toEqual([]);
  for (const machine of scene.provider.machines()) {
    expect(mark(machine, 'reinstall')).toBeUndefined();
    expect(mark(machine, 'state') ?? '').not.toContain('released');
  }
  const failures = scene.conditions('Synced').filter(({ reason }) => reason === 'ReconcileError');
  // Neither is the function's doing: a case may stop it, and Crossplane takes a moment to check a new revision.
  const excused = /code = (Unavailable|DeadlineExceeded)|pipeline status unknown/;
  expect(failures.filter(({ message }) => !excused.test(message))).toEqual([]);
}

/** The command that a condition's message prints after these words. */
export function printedCommand(message: string, lead: string) {
  const [, rest] = message.split(`${lead}: `);
  if (!rest) throw new Error(`There is no "${lead}" in: ${message}`);
  return rest.split('\n')[0];
}

/** The blocks of shell commands under one heading of the manual's page on changes. */
export function documentedCommands(heading: string) {
  const sections = readFileSync(join(projectRoot, 'docs/changes.md'), 'utf8').split(/^#+ /m);
  const section = sections.find((it) => it.startsWith(`${heading}\n`));
  if (!section) throw new Error(`docs/changes.md has no heading "${heading}".`);
  return [...section.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands);
}
