// Nothing runs pods here, so this stands in for the Job controller and the kubelet, for Jobs that only run kubectl.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Kube } from './kube.js';
import { type Manifest, ref, secretBytes, secretType } from './manifests.js';
import { run } from './processes.js';
import { program } from './programs.js';
import { scratchFolder } from './sandbox.js';
import { watch } from './watch.js';

export const jobType = { apiVersion: 'batch/v1', kind: 'Job' };

/** Runs the real kubectl with a container's arguments, and with the kubeconfig that it mounts from a Secret. */
async function runContainer(kube: Kube, { metadata, spec }: Manifest, container: Manifest) {
  const root = scratchFolder('container');
  for (const { name, mountPath } of container.volumeMounts) {
    const { secretName } = spec.template.spec.volumes.find((volume) => volume.name === name).secret;
    const secret = await kube.get(ref(secretType, secretName, metadata.namespace));
    mkdirSync(join(root, mountPath), { recursive: true });
    for (const key of Object.keys(secret.data))
      writeFileSync(join(root, mountPath, key), secretBytes(secret, key));
  }
  const kubeconfig = container.env.find(({ name }) => name === 'KUBECONFIG').value;
  const env = { KUBECONFIG: join(root, kubeconfig), KUBECACHEDIR: join(root, 'cache') };
  await run(program('kubectl'), container.args, { env });
}

/** Gives a Job the status that its controller would once it has succeeded or failed. */
export function finishJob(kube: Kube, job: Manifest, succeeded: boolean, reason?: string) {
  const now = new Date().toISOString().replace(/\.\d+/, '');
  const conditions = (...types: string[]) =>
    types.map((type) => ({ type, status: 'True', reason: succeeded ? undefined : reason }));
  const outcome = succeeded
    ? { succeeded: 1, completionTime: now, conditions: conditions('SuccessCriteriaMet', 'Complete') }
    : { failed: 1, conditions: conditions('FailureTarget', 'Failed') };
  return kube.patch(job, { status: { startTime: now, ...outcome } }, 'status');
}

async function runJob(kube: Kube, job: Manifest) {
  const { initContainers = [], containers } = job.spec.template.spec;
  for (const container of [...initContainers, ...containers]) await runContainer(kube, job, container);
  await finishJob(kube, job, true);
}

/** Runs each Job that is created in a namespace. */
export async function startJobRunner(kube: Kube, namespace: string) {
  const started: Manifest[] = [];
  let failure: unknown;
  const jobs = await watch(
    kube,
    jobType,
    (change, job) => {
      if (change !== 'ADDED') return;
      started.push(job);
      runJob(kube, job).catch((error) => (failure ??= error));
    },
    { namespace },
  );
  return {
    /** The Jobs so far, in order. Throws if one has failed. */
    started() {
      jobs.assertUnbroken();
      if (failure) throw failure;
      return started;
    },
    hasFailed: () => failure !== undefined,
    stop: jobs.stop,
  };
}
