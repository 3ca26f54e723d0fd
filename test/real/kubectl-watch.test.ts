// On a cluster of its own, where Crossplane's circuit breaker opens at once and stays open. An XR then misses the
// event of an edit or an approval, and its conditions describe the past until its ttl has passed.
import { afterAll, expect, test } from '@jest/globals';
import { startCluster } from './support/cluster.js';
import { withCommands } from './support/commands.js';
import { loadStandInCrds } from './support/crds.js';
import { Group, run } from './support/processes.js';
import { ownerOf, startScene } from './support/rollout.js';

const running = new Group();
afterAll(() => running.stop());

const openBreaker = [
  '--circuit-breaker-burst=2',
  '--circuit-breaker-refill-rate=0.001',
  '--circuit-breaker-cooldown=2h',
];

test('a script that approves three groups in turn never starts one before the last has finished', async () => {
  const cluster = running.add(await startCluster(2, openBreaker, { loadCrds: loadStandInCrds }));
  await Promise.all([cluster.install('function-go-templating'), cluster.install('function-userdata')]);
  // The budget has room for all three, so only the script keeps them apart.
  const entry = { onChange: 'Replace', approval: 'Manual', maxUnavailable: 3 };
  const scene = running.add(
    await startScene(cluster, { kind: 'XGroup', count: 3, entry, input: { ttl: '5s' } }),
  );
  for (const xr of scene.xrs) await scene.kube.waitFor(xr, 'Responsive', { status: 'False' });

  await scene.publish('second');
  const script = `
    for group in xgroup-c xgroup-a xgroup-b; do
      kubectl userdata approve xgroup -n $group --yes >&2
      kubectl userdata status xgroup -n $group --watch >&2
      echo $group: $(kubectl userdata status xgroup -A | head -1)
    done`;
  expect(await run('bash', ['-euc', script], { env: withCommands(cluster.env) })).toBe(
    'xgroup-c: 1 of 3 current\nxgroup-a: 2 of 3 current\nxgroup-b: 3 of 3 current\n',
  );

  const { deleted, minReady } = scene.provider.history();
  expect(deleted.map((machine) => ownerOf(machine).name)).toEqual(['xgroup-2', 'xgroup-0', 'xgroup-1']);
  expect([scene.mostAdmitted(), minReady]).toEqual([1, 2]);
  for (const xr of scene.xrs) await scene.kube.waitFor(xr, 'Responsive', { status: 'False' });
});
