// Stands in for the Job controller and the kubelet, for the built-in verify Job. It runs the Job's own command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { finishJob, jobType } from './jobs.js';
import { hasStatus, type Kube } from './kube.js';
import { type Manifest, ref, secretBytes, secretType } from './manifests.js';
import { guestImage, projectRoot } from './programs.js';
import { scratchFolder } from './sandbox.js';
import { watch } from './watch.js';

export interface ProbeRun {
  readonly namespace: string;
  /** All that the container printed. */
  readonly log: string;
}

async function runPod(kube: Kube, { metadata, spec }: Manifest, signal: AbortSignal) {
  const { containers, volumes, securityContext } = spec.template.spec;
  const [{ command, args, volumeMounts }] = containers;
  const [{ secret: volume }] = volumes;
  const folder = scratchFolder('pod');
  const mount = join(folder, 'volumes', volumeMounts[0].mountPath);
  mkdirSync(mount, { recursive: true });
  const secret = await kube.get(ref(secretType, volume.secretName, metadata.namespace));
  for (const key of Object.keys(secret.data)) {
    writeFileSync(join(mount, key), secretBytes(secret, key), { mode: volume.defaultMode });
    chownSync(join(mount, key), 0, securityContext.fsGroup);
  }

  const launcher = [join(projectRoot, 'test/real/tools/run-container.sh'), guestImage(), folder];
  const pod = spawn('bash', [...launcher, String(securityContext.runAsUser), ...command, ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: spec.activeDeadlineSeconds * 1000,
    killSignal: 'SIGKILL',
  });
  signal.addEventListener('abort', () => pod.kill('SIGKILL'));
  const [stdout, stderr] = await Promise.all([text(pod.stdout), text(pod.stderr), once(pod, 'close')]);
  return { status: pod.exitCode, log: stdout + stderr };
}

/** The reason that the Job controller gives, as probe-job.test.ts shows. */
function reasonFor({ spec }: Manifest, status: number | null) {
  if (status === null) return 'DeadlineExceeded';
  const fails = ({ action, onExitCodes }: Manifest) =>
    action === 'FailJob' && onExitCodes.values.includes(status);
  return spec.podFailurePolicy.rules.some(fails) ? 'PodFailurePolicy' : 'BackoffLimitExceeded';
}

export async function startProbeJobs(kube: Kube, namespaces: string[]) {
  const runs: ProbeRun[] = [];
  const stopping = new AbortController();

  async function runJob(job: Manifest) {
    const { status, log } = await runPod(kube, job, stopping.signal);
    if (stopping.signal.aborted) return;
    runs.push({ namespace: job.metadata.namespace, log });
    await finishJob(kube, job, status === 0, reasonFor(job, status));
  }
  const jobs = await watch(kube, jobType, async (change, job) => {
    if (change !== 'ADDED' || !namespaces.includes(job.metadata.namespace)) return;
    // The function deletes a Job that it no longer waits for.
    await runJob(job).catch((error) => hasStatus(error, 404) || Promise.reject(error));
  });
  return {
    /** Those that have ended, in order. Throws if one could not be run. */
    runs() {
      jobs.assertUnbroken();
      return runs;
    },
    async stop() {
      stopping.abort();
      await jobs.stop();
    },
  };
}
