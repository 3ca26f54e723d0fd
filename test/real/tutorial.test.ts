// Runs the tutorial's own commands on real Crossplane, and holds their output to what the page shows.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { blocksOf } from '../docs/pages.js';
import { startCluster } from './support/cluster.js';
import { withCommands } from './support/commands.js';
import type { Kube } from './support/kube.js';
import { ref } from './support/manifests.js';
import { attempt, Group } from './support/processes.js';
import { scratchFolder } from './support/sandbox.js';
import { startScriptPods } from './support/script-pods.js';

const PAGE = 'docs/tutorial.md';
const functionType = { apiVersion: 'pkg.crossplane.io/v1', kind: 'Function' };

const withoutAges = (output: string) => output.replaceAll(/ +(\d+[sm])+ +/g, ' ').replaceAll(/ +/g, ' ');

const running = new Group();
afterAll(() => running.stop());

/** A clone's tutorial folder, in which function-go-templating is the package that the cluster can reach. */
async function cloneFor(kube: Kube) {
  const clone = scratchFolder('clone');
  cpSync('examples/tutorial', join(clone, 'examples/tutorial'), { recursive: true });
  const setup = join(clone, 'examples/tutorial/setup.yaml');
  const { spec } = await kube.get(ref(functionType, 'function-go-templating'));
  writeFileSync(setup, readFileSync(setup, 'utf8').replace(/(?<=package: ).*/, spec.package));
  return clone;
}

test('the tutorial delivers, rolls out an edit, halts a bad one at one machine, and reverts it', async () => {
  // A cluster of its own, with no machine CRDs and Crossplane's default flags, is what a reader has.
  const cluster = running.add(await startCluster(2, [], { loadCrds: async () => undefined }));
  await Promise.all([cluster.install('function-userdata'), cluster.install('function-go-templating')]);
  const pods = running.add(await startScriptPods(cluster.kube, 'tutorial'));
  const options = { env: withCommands(cluster.env), cwd: await cloneFor(cluster.kube) };

  const [prepare, deliver, edit, spoil, look, revert, cleanUp, ...unrun] = blocksOf(PAGE, 'sh');
  const [delivered, edited, halted, untouched, reverted, ...unseen] = blocksOf(PAGE, 'text');
  expect([...unrun, ...unseen]).toEqual([]);

  async function follow(commands: string, shown = '', status = 0) {
    const result = await attempt(
      'bash',
      ['--norc', '-o', 'pipefail', '-ec', `exec 2>&1\n${commands}`],
      options,
    );
    expect({ status: result.status, output: withoutAges(result.stdout) }).toEqual({
      status,
      output: expect.stringContaining(withoutAges(shown)),
    });
  }

  await follow(prepare);
  await follow(deliver, delivered);
  await follow(edit, edited);
  expect(pods.started().slice(3)).toEqual(['web-0', 'web-1', 'web-2']);

  // `status` exits 1 when a turn is stalled.
  await follow(spoil, halted, 1);
  await follow(look, untouched);
  await follow(revert, reverted);
  expect(pods.started().slice(6)).toEqual(['web-0', 'web-0']);

  await follow(cleanUp);
  expect(await cluster.kube.list({ apiVersion: 'v1', kind: 'Pod' })).toEqual([]);
});
