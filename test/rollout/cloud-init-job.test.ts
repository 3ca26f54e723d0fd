// The real tests run the Job's script. These hold the rest of the Job, which only a kubelet would act on.
import { expect, test } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { cloudInitJob, verdictOf } from '../../src/rollout/turn/cloud-init-job.js';

const hook = {
  user: 'ubuntu',
  keySecretName: 'probe',
  image: 'ssh',
  timeout: 1000,
  address: ['status', 'ip'],
};
const jobOf = (degraded = 'Pass') => cloudInitJob({ ...hook, degraded }, {}).spec;

test('the pod meets the restricted Pod Security Standard, fits a quota, and can only read its key', () => {
  expect(jobOf().template.spec).toMatchObject({
    enableServiceLinks: false,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    volumes: [{ name: 'key', secret: { secretName: 'probe', defaultMode: 0o440 } }],
    containers: [
      {
        command: ['sh', '-c', expect.stringContaining('-i /etc/userdata-verify/ssh-privatekey'), 'verify'],
        volumeMounts: [{ name: 'key', mountPath: '/etc/userdata-verify', readOnly: true }],
        resources: { requests: { cpu: '10m', memory: '16Mi' }, limits: { cpu: '200m', memory: '64Mi' } },
        securityContext: {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        },
      },
    ],
  });
});

test("the guest's failure ends the Job at once, a degraded guest only if that is asked for, and an evicted pod never", () => {
  expect(jobOf().podFailurePolicy.rules).toEqual([
    { action: 'FailJob', onExitCodes: { containerName: 'verify', operator: 'In', values: [42] } },
    { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
  ]);
  expect(['Pass', 'Fail'].map((it) => jobOf(it).template.spec.containers[0].args[2])).toEqual(['0', '42']);
});

test('a Job whose pods could not run says nothing about the guest', () => {
  const conditions = [{ type: 'Failed', status: 'True', reason: 'BackoffLimitExceeded' }];
  expect(verdictOf(jsonValue({ status: { conditions } }))).toBeUndefined();
});
