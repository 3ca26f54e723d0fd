// The built-in verify Job under Kubernetes' own admission and Job controller. The test plays only the kubelet.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { parseInput } from '../../src/input/index.js';
import { kindsNamed } from '../../src/kinds/index.js';
import { jsonValue } from '../../src/model/json-value.js';
import { cloudInitJob, verdictOf } from '../../src/rollout/turn/cloud-init-job.js';
import { type ControlPlane, startControlPlane, startControllers } from './support/control-plane.js';
import { eventually } from './support/eventually.js';
import { namespace } from './support/manifests.js';
import { Group } from './support/processes.js';

const running = new Group();
let kube: ControlPlane['kube'];

beforeAll(async () => {
  const controlPlane = await startControlPlane(running);
  await startControllers(running, controlPlane, ['job-controller']);
  ({ kube } = controlPlane);
  await kube.patch(namespace('default'), {
    metadata: { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  });
});
afterAll(() => running.stop());

function applyJob(name: string, timeout: string) {
  const cloudInit = { user: 'ubuntu', keySecretName: 'probe', image: 'ssh', timeout };
  const [entry] = parseInput(jsonValue({ machines: [{ hooks: { verify: { cloudInit } } }] })).machines;
  const job = cloudInitJob(entry.hooks.verify.cloudInit, kindsNamed('InstanceV2')[0]);
  job.spec.template.spec.containers[0].args[1] = '127.0.0.9';
  return kube.apply({ ...job, metadata: { name, namespace: 'default' } });
}

const verdictOn = async (job) => verdictOf(jsonValue(await kube.waitFor(job, 'Failed')));

test.concurrent(
  "the restricted Pod Security level admits its pod, and the guest's failure ends it at once",
  async () => {
    const job = await applyJob('failing', '20m');
    const selection = { namespace: 'default', labelSelector: 'job-name=failing' };
    const pod = await eventually(
      async () => (await kube.list({ apiVersion: 'v1', kind: 'Pod' }, selection))[0] ?? false,
    );
    const ended = {
      name: 'verify',
      image: 'ssh',
      imageID: '',
      ready: false,
      restartCount: 0,
      state: { terminated: { exitCode: 42 } },
    };
    await kube.patch(pod, { status: { phase: 'Failed', containerStatuses: [ended] } }, 'status');
    expect(await verdictOn(job)).toBe('cloud-init failed in the guest');
  },
);

test.concurrent('silence ends it at its deadline', async () => {
  expect(await verdictOn(await applyJob('silent', '2s'))).toBe('no answer from 127.0.0.9');
});
