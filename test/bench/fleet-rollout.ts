// One rollout of single-machine XRs on a new cluster with Crossplane 2.4, its default circuit breaker and the default ttl.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Cluster, startCluster } from '../real/support/cluster.js';
import { defineComposite, strictSpec } from '../real/support/composites.js';
import { eventually } from '../real/support/eventually.js';
import { condition, configMap, configMapType, namespace } from '../real/support/manifests.js';
import { Group } from '../real/support/processes.js';
import { startProvider } from '../real/support/provider.js';
import { composeStep, userdataStep } from '../real/support/steps.js';
import { isAdmitted, mostAtOnce } from '../real/support/tickets.js';
import { record } from '../real/support/watch.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { metric } from './metric.js';

export const MAX_UNAVAILABLE = 10;
/** The provider takes a second to delete and a second to boot, and `settle` is a second. */
export const UNAVOIDABLE_SECONDS = 3;

const HOME = 'fleet';
const SOURCE = { name: 'boot', namespace: HOME };
/** A rollout in which no machine is created for this long has starved an XR. */
const STALL_MS = 600_000;

const content = (release: string) => `#cloud-config\nruncmd: [echo ${release}]\n`;

/** Creates the XRs, and waits until they are all ready. */
async function startFleet(running: Group, { kube }: Cluster, size: number) {
  const { apiVersion, kind, spec } = machineOf(kindRow('InstanceV2'));
  const provider = running.add(
    await startProvider(kube, [{ apiVersion, kind }], { readyAfter: 1000, deleteAfter: 1000 }),
  );
  const publish = (release: string) => kube.apply(configMap(SOURCE, { userdata: content(release) }));
  await kube.apply(namespace(HOME));
  await publish('first');

  const entry = {
    userData: [{ configMapRef: SOURCE }],
    onChange: 'Replace',
    maxUnavailable: MAX_UNAVAILABLE,
    settle: '1s',
  };
  const pipeline = [
    composeStep({ machine: { apiVersion, kind, spec } }),
    userdataStep({ machines: [entry] }),
  ];
  const composite = await defineComposite(kube, {
    kind: 'XFleet',
    scope: 'Namespaced',
    pipeline,
    specSchema: strictSpec,
  });
  for (let index = 0; index < size; index++)
    await kube.apply(composite.xr({ name: `web-${index}`, namespace: HOME }));

  const xrs = running.add(await record(kube, composite.type));
  const isSettled = (xr) =>
    condition(xr, 'Ready')?.status === 'True' && condition(xr, 'Responsive')?.status !== 'False';
  await eventually(
    () => {
      const latest = new Map(xrs.changes().map(({ object }) => [object.metadata.uid, object]));
      return [...latest.values()].filter(isSettled).length === size;
    },
    { timeout: 1_800_000 },
  );
  return { provider, publish, xrs };
}

export type Rollout = Awaited<ReturnType<typeof measureRollout>>;

/** Edits the fleet's ConfigMap, and measures from then until every machine is replaced and no ticket is left. */
export async function measureRollout(size: number) {
  const running = new Group();
  try {
    const cluster = running.add(await startCluster(2));
    const userdata = await cluster.install('function-userdata');
    await cluster.install('function-go-templating');
    const { provider, publish, xrs } = await startFleet(running, cluster, size);
    const tickets = running.add(
      await record(cluster.kube, configMapType, { labelSelector: 'userdata.fn.crossplane.io/budget' }),
    );
    const counters = () =>
      Promise.all([
        metric(
          cluster.crossplane.metricsUrl,
          /^controller_runtime_reconcile_total\{controller="composite\/xfleets/,
        ),
        metric(userdata.processes()[0].metricsUrl, /^function_userdata_calls_total/),
        metric(cluster.crossplane.metricsUrl, /^process_cpu_seconds_total/),
      ]);
    // The reconciles that making the fleet caused must not count towards the rollout.
    await sleep(3000);

    provider.reset();
    const earlierChanges = xrs.changes().length;
    const before = await counters();
    const start = performance.now();
    await publish('second');

    const count = (change: string) => tickets.changes().filter((it) => it.change === change).length;
    const isDone = () =>
      provider.ready().filter(({ spec }) => spec.forProvider.userData === content('second')).length ===
        size && count('ADDED') === count('DELETED');
    let progress = { created: 0, at: start };
    while (!isDone()) {
      const created = provider.history().created.length;
      if (created > progress.created) progress = { created, at: performance.now() };
      assert(
        performance.now() - progress.at < STALL_MS,
        `The rollout stalled after ${created} of ${size} machines.`,
      );
      await sleep(100);
    }
    const seconds = (performance.now() - start) / 1000;
    const [reconciles, calls, crossplaneCpu] = (await counters()).map(
      (value, index) => value - before[index],
    );

    const { created, deleted, overlaps, minReady } = provider.history();
    const changes = tickets.changes();
    const mostAdmitted = mostAtOnce(changes, isAdmitted);
    assert.deepEqual(
      [created.length, deleted.length, overlaps.length],
      [size, size, 0],
      'Each machine is replaced once.',
    );
    assert(Math.max(mostAdmitted, size - minReady) <= MAX_UNAVAILABLE, 'The budget was exceeded.');

    // The first rush is over once as many turns have ended as the budget allows at once.
    const turnEnds = changes.flatMap(({ change, object }, index) =>
      change === 'DELETED' && isAdmitted(object) ? index : [],
    );
    const openBreakers = xrs
      .changes()
      .slice(earlierChanges)
      .filter(({ object }) => condition(object, 'Responsive')?.status === 'False');
    return {
      size,
      seconds,
      reconciles,
      calls,
      crossplaneCpu,
      mostAdmitted,
      // A request lists the budget's tickets, so it holds no more of them than exist.
      ticketsAtPeak: mostAtOnce(changes, () => true),
      ticketsAfterRush: mostAtOnce(changes, () => true, turnEnds[Math.min(size, MAX_UNAVAILABLE) - 1]),
      openBreakers: new Set(openBreakers.map(({ object }) => object.metadata.uid)).size,
    };
  } finally {
    await running.stop();
  }
}
