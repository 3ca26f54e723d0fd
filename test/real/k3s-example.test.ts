// examples/k3s-cluster under Crossplane 2. One API server plays both Crossplane's cluster and the k3s cluster.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from '@jest/globals';
import { readYaml } from '../support/examples.js';
import { unwrapped } from '../support/kinds/decoding.js';
import { guestOf } from '../support/kinds/machines.js';
import { applyComposition } from './support/composites.js';
import { eventually } from './support/eventually.js';
import { jobType, startJobRunner } from './support/jobs.js';
import type { Kube } from './support/kube.js';
import {
  condition,
  configMapType,
  type Manifest,
  namespace,
  ref,
  resourceName,
} from './support/manifests.js';
import { Group, run } from './support/processes.js';
import { addressOf, startProvider } from './support/provider.js';
import { restartAtEachStep } from './support/restarts.js';
import { sharedCluster } from './support/shared.js';
import { record } from './support/watch.js';

const FOLDER = 'examples/k3s-cluster';
const HOME = 'k3s';
const NODES = ['server-0', 'server-1', 'server-2', 'worker-0', 'worker-1'];
/** Its first machine never joins the cluster, and its successor joins only while the verify Job is waiting. */
const LATE = 'worker-1';
const ownSelector = 'crossplane.io/composite=k3s';

const machineType = { apiVersion: 'compute.openstack.m.crossplane.io/v1alpha1', kind: 'InstanceV2' };
const nodeType = { apiVersion: 'v1', kind: 'Node' };
const podType = { apiVersion: 'v1', kind: 'Pod' };

const read = (file: string) => readFileSync(`${FOLDER}/${file}`, 'utf8').replaceAll('team-a', HOME);
const userDataOf = (machine: Manifest) => unwrapped(guestOf(machine, []).userData);
const hookOf = ({ metadata: { labels } }: Manifest) =>
  ['step', 'machine'].map((name) => labels[`userdata.fn.crossplane.io/${name}`]).join(' ');

const running = new Group();
afterAll(() => running.stop());

/** Registers a machine's Node, or takes over its predecessor's, as its kubelet would. */
async function join(kube: Kube, machine: Manifest) {
  const name = /K3S_NODE_NAME='?([\w-]+)/.exec(userDataOf(machine))[1];
  const node = await kube.apply({
    ...nodeType,
    metadata: { name, labels: { 'kubernetes.io/hostname': name } },
  });
  const status = {
    nodeInfo: { systemUUID: machine.metadata.uid },
    conditions: [{ type: 'Ready', status: 'True' }],
  };
  await kube.patch(node, { status }, 'status');
  return true;
}

/** A pod for the drain to evict. It has no grace period, because no kubelet would end it. */
const podOn = (nodeName: string, owner: Manifest) => ({
  ...podType,
  metadata: {
    name: `app-on-${nodeName}`,
    namespace: HOME,
    // kubectl refuses to evict a pod that has no controller.
    ownerReferences: [
      { ...configMapType, name: owner.metadata.name, uid: owner.metadata.uid, controller: true },
    ],
  },
  spec: {
    nodeName,
    terminationGracePeriodSeconds: 0,
    containers: [{ name: 'app', image: 'example.org/app' }],
  },
});

test('it rolls servers first through restarts of the function, drains each node once, and can be deleted in a turn', async () => {
  const cluster = await sharedCluster(2);
  const { kube, env } = cluster;
  const userdata = running.add(await cluster.ownFunction());
  const becomesReady = (machine) => resourceName(machine) === LATE || join(kube, machine);
  await kube.apply(namespace(HOME));
  const provider = running.add(await startProvider(kube, [machineType], { namespace: HOME, becomesReady }));
  const jobs = running.add(await startJobRunner(kube, HOME));

  // kubectl reads the Composition, as it would for a user, because that has YAML's merge keys.
  const composition = JSON.parse(
    await cluster.kubectl(
      ['patch', '--local', '-f', '-', '--type=merge', '-p', '{}', '-o', 'json'],
      read('composition.yaml'),
    ),
  );
  const step = composition.spec.pipeline.at(-1);
  step.functionRef.name = userdata.name;
  for (const entry of step.input.machines) entry.settle = '0s';
  await applyComposition(kube, composition);
  const [baseline] = await Promise.all(readYaml(read('sources.yaml')).map((source) => kube.apply(source)));
  const [example] = readYaml(read('xr.yaml'));
  const xr = await kube.apply({
    ...example,
    spec: { crossplane: { compositionRef: { name: composition.metadata.name } } },
  });
  await kube.waitFor(xr, 'Ready');
  await eventually(() => expect(provider.ready()).toHaveLength(5));

  const [, commands] = /```sh\n(.*?)```/s.exec(read('README.md'));
  await run('bash', ['-eu', '-o', 'pipefail', '-c', commands], {
    cwd: FOLDER,
    env: { ...env, K3S_ADMIN: env.KUBECONFIG },
  });
  for (const node of NODES.filter((name) => name !== LATE)) await kube.apply(podOn(node, baseline));

  const machineNamed = (name) => provider.ready().find((machine) => resourceName(machine) === name);
  const oldAddress = addressOf(machineNamed('server-0'));
  const pods = running.add(await record(kube, podType, { namespace: HOME }));
  const restarts = running.add(await restartAtEachStep(kube, ownSelector, userdata));
  const setTimezone = (zone) =>
    kube.patch(baseline, { data: { 'cloud-config': `#cloud-config\ntimezone: ${zone}\n` } });
  provider.reset();
  await setTimezone('Europe/Oslo');
  // Five turns with a restart at each step can outlast one wait on a busy machine, so each Job gets its own.
  const unlessAJobFails = { giveUp: jobs.hasFailed };
  for (let count = 1; count <= 2 * NODES.length; count++)
    await eventually(() => expect(jobs.started().length).toBeGreaterThanOrEqual(count), unlessAJobFails);
  // Time for a kubectl that does not wait for the Node to give up.
  await sleep(2000);
  await join(kube, machineNamed(LATE));
  await eventually(async () => {
    expect(jobs.started()).toHaveLength(2 * NODES.length);
    expect(condition(await kube.get(xr), 'UserDataCurrent').reason).toBe('UpToDate');
    expect(await kube.list(jobType, { namespace: HOME })).toEqual([]);
  }, unlessAJobFails);
  await restarts.stop();

  const { deleted, overlaps, minReady } = provider.history();
  expect(deleted.map(resourceName)).toEqual(NODES);
  expect({ overlaps, minReady }).toEqual({ overlaps: [], minReady: 4 });
  expect(jobs.started().map(hookOf)).toEqual(NODES.flatMap((node) => [`drain ${node}`, `verify ${node}`]));
  expect(restarts.states()).toEqual(expect.arrayContaining(['Draining', 'Verifying']));
  for (const machine of deleted.filter((it) => resourceName(it) !== LATE)) {
    const eviction = pods
      .changes()
      .find(({ change, object }) => change === 'DELETED' && object.spec.nodeName === resourceName(machine));
    expect(eviction.revision).toBeLessThan(Number(machine.metadata.resourceVersion));
  }
  const newAddress = addressOf(machineNamed('server-0'));
  expect(newAddress).not.toBe(oldAddress);
  for (const name of NODES) {
    expect((await kube.get(ref(nodeType, name))).spec.unschedulable).toBeUndefined();
    expect(userDataOf(machineNamed(name))).toContain('Europe/Oslo');
    if (name.startsWith('worker'))
      expect(userDataOf(machineNamed(name))).toMatch(new RegExp(`https://'?${newAddress}'?:`));
  }

  // With nothing to run the Jobs, the next turn stays at its drain.
  await jobs.stop();
  await setTimezone('Europe/Lisbon');
  await eventually(async () => expect(await kube.list(jobType, { namespace: HOME })).toHaveLength(1));
  await kube.delete(xr);
  await eventually(async () => {
    for (const type of [machineType, jobType, configMapType]) {
      const objects = await kube.list(type, { namespace: HOME });
      expect(objects.filter(({ metadata }) => metadata.ownerReferences)).toEqual([]);
    }
  });
});
