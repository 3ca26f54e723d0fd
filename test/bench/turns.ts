// npm run bench -- turns [MACHINES...]: how long a turn takes on real Crossplane, beyond what it has to wait for.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Cluster, startCluster } from '../real/support/cluster.js';
import { defineComposite, strictSpec } from '../real/support/composites.js';
import { eventually } from '../real/support/eventually.js';
import { finishJob, jobType } from '../real/support/jobs.js';
import type { Kube } from '../real/support/kube.js';
import { condition, configMap, configMapType, namespace } from '../real/support/manifests.js';
import { Group } from '../real/support/processes.js';
import { startProvider } from '../real/support/provider.js';
import { composeStep, userdataStep } from '../real/support/steps.js';
import { watch } from '../real/support/watch.js';
import { median, tableWriter, target } from './measure.js';
import { metric } from './metric.js';
import { MACHINE, namesOf } from './workload.js';

const TARGET_SECONDS = 10;
const ROLLOUTS = 3;
const STEP_MS = 1000;
/** Draining, deleting, booting, verifying and settling each take one step. */
const UNAVOIDABLE_SECONDS = (5 * STEP_MS) / 1000;
const TURN_TIMEOUT_MS = 300_000;

const content = (release: number) => `#cloud-config\nruncmd: [echo ${release}]\n`;

const pod = { restartPolicy: 'Never', containers: [{ name: 'hook', image: 'hook' }] };
const HOOK = { manifest: { ...jobType, spec: { template: { spec: pod } } } };

/** Each machine has a ConfigMap as its attachment, which takes no time to delete or to create. */
async function startComposite(kube: Kube, home: string, size: number) {
  const { apiVersion, kind, spec } = MACHINE;
  const resources = namesOf(size).flatMap((name) => [
    [name, { apiVersion, kind, spec }],
    [`disk-${name}`, { ...configMapType, data: { machine: name } }],
  ]);
  const entry = {
    userData: [{ configMapRef: { name: 'boot', namespace: home } }],
    onChange: 'Replace',
    maxUnavailable: Math.ceil(size / 10),
    settle: `${STEP_MS}ms`,
    replaceWith: ['disk-((machine.name))'],
    hooks: { drain: HOOK, verify: HOOK },
  };
  const composite = await defineComposite(kube, {
    kind: `XTurns${size}`,
    scope: 'Namespaced',
    pipeline: [composeStep(Object.fromEntries(resources)), userdataStep({ machines: [entry] })],
    specSchema: strictSpec,
  });
  return kube.apply(composite.xr({ name: 'web', namespace: home }));
}

/** Lets each hook succeed after one step, and notes how many seconds each turn lasts from its ticket's creation. */
async function watchTurns(running: Group, kube: Kube, home: string) {
  const seconds: number[] = [];
  const starts = new Map<string, number>();
  const onTicket = (change, { metadata: { uid }, data }) => {
    if (change === 'ADDED') starts.set(uid, performance.now());
    if (change === 'DELETED' && data.begun) seconds.push((performance.now() - starts.get(uid)) / 1000);
  };
  const onJob = (change, job) => {
    if (change === 'ADDED') void sleep(STEP_MS).then(() => finishJob(kube, job, true));
  };
  const tickets = { namespace: home, labelSelector: 'userdata.fn.crossplane.io/budget' };
  running.add(await watch(kube, configMapType, onTicket, tickets));
  running.add(await watch(kube, jobType, onJob, { namespace: home }));
  return seconds;
}

async function* rollouts(running: Group, { kube, crossplane }: Cluster, size: number) {
  const home = `turns-${size}`;
  const publish = (release: number) =>
    kube.apply(configMap({ name: 'boot', namespace: home }, { userdata: content(release) }));
  await kube.apply(namespace(home));
  await publish(0);
  const delays = { readyAfter: STEP_MS, deleteAfter: STEP_MS };
  const provider = running.add(await startProvider(kube, [MACHINE], { namespace: home, ...delays }));
  const turns = await watchTurns(running, kube, home);
  const xr = await startComposite(kube, home, size);
  await eventually(() => provider.ready().length === size, { timeout: TURN_TIMEOUT_MS });
  const ofComposite = `controller="composite/xturns${size}s\\.`;
  const reconciles = () =>
    metric(crossplane.metricsUrl, new RegExp(`^controller_runtime_reconcile_total\\{${ofComposite}`));

  for (let release = 1; release <= ROLLOUTS; release++) {
    provider.reset();
    const before = await reconciles();
    await publish(release);
    for (let done = 1; done <= size; done++)
      await eventually(() => turns.length >= done, { timeout: TURN_TIMEOUT_MS });
    assert.equal(provider.history().deleted.length, size, 'Each machine is replaced once.');
    yield {
      release,
      added: turns.splice(0).map((seconds) => seconds - UNAVOIDABLE_SECONDS),
      reconciles: (await reconciles()) - before,
      isOpen: condition(await kube.get(xr), 'Responsive')?.status === 'False',
    };
  }
  await kube.patch(xr, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
}

export async function measureTurns(sizes: string[]): Promise<void> {
  const running = new Group();
  try {
    const cluster = running.add(await startCluster(2));
    await cluster.install('function-userdata');
    await cluster.install('function-go-templating');
    const writeRow = tableWriter('Seconds that a turn takes beyond its provider, its hooks and settle', [
      'Machines in the XR',
      'Rollout',
      'Median',
      'Longest',
      'Reconciles per machine',
      'Breaker',
    ]);
    for (const size of sizes.length > 0 ? sizes.map(Number) : [3, 30]) {
      for await (const { release, added, reconciles, isOpen } of rollouts(running, cluster, size)) {
        const usual = median(added);
        writeRow([size, release, usual, Math.max(...added), reconciles / size, isOpen ? 'open' : 'closed']);
        target(usual <= TARGET_SECONDS, `${TARGET_SECONDS} s in rollout ${release} of ${size} machines`);
      }
    }
  } finally {
    await running.stop();
  }
}
