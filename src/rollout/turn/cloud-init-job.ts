// The Job that `hooks.verify.cloudInit` stands for. It asks the guest, over SSH, how cloud-init ended.
import type { CloudInitHook, Entry } from '../../input/index.js';
import type { Kind } from '../../kinds/index.js';
import { formatFieldPath } from '../../model/field-path.js';
import { conditionOf } from '../../model/object.js';
import { Problem } from '../../model/problem.js';
import type { Content } from '../../model/recipe.js';
import type { Value } from '../../model/value.js';
import { disruptionBy } from '../change/policy.js';

/** With this status the Job fails at once, and with its own reason. Any other is a fault of the pod. */
const GUEST_FAILED = 42;
const KEY_FOLDER = '/etc/userdata-verify';
/** `nobody`, which ssh needs to find in the image's passwd file. */
const USER_ID = 65534;

/**
 * It prints one word, because cloud-init's errors may quote user data. cloud-init also exits 0 while it is disabled,
 * so the word counts as well. A Job's own back-off grows, so the script tries again itself until the Job's deadline.
 */
const SCRIPT = `user=$1 address=$2 degraded=$3
while :; do
  answer=$(ssh -F /dev/null -i ${KEY_FOLDER}/ssh-privatekey -o IdentitiesOnly=yes -o BatchMode=yes \\
    -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o ConnectTimeout=10 -o ServerAliveInterval=15 \\
    -l "$user" -- "$address" cloud-init status --wait 2>/dev/null </dev/null)
  case $?:$answer in
    255:*) ;;
    0:*'status: done'*) echo done; exit 0 ;;
    2:*'status: done'* | 2:*'status: degraded done'*) echo degraded; exit "$degraded" ;;
    *'status: error'*) echo error; exit ${GUEST_FAILED} ;;
    *'status: disabled'*) echo disabled; exit ${GUEST_FAILED} ;;
    127:*) echo missing; exit ${GUEST_FAILED} ;;
  esac
  sleep 5
done
`;

export const addressOf = ({ address }: CloudInitHook, kind: Kind) => address ?? kind.address ?? [];

export function cloudInitJob(hook: CloudInitHook, kind: Kind) {
  const address = `((observed.${formatFieldPath(addressOf(hook, kind))}))`;
  const container = {
    name: 'verify',
    image: hook.image,
    command: ['sh', '-c', SCRIPT, 'verify'],
    args: [hook.user, address, hook.degraded === 'Pass' ? '0' : String(GUEST_FAILED)],
    volumeMounts: [{ name: 'key', mountPath: KEY_FOLDER, readOnly: true }],
    // A namespace with a quota refuses a pod that states none.
    resources: { requests: { cpu: '10m', memory: '16Mi' }, limits: { cpu: '200m', memory: '64Mi' } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
  };
  const pod = {
    restartPolicy: 'Never',
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    // As the container's first process, sh ignores the signal to stop.
    terminationGracePeriodSeconds: 1,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: USER_ID,
      runAsGroup: USER_ID,
      fsGroup: USER_ID,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [container],
    volumes: [{ name: 'key', secret: { secretName: hook.keySecretName, defaultMode: 0o440 } }],
  };
  const rules = [
    {
      action: 'FailJob',
      onExitCodes: { containerName: container.name, operator: 'In', values: [GUEST_FAILED] },
    },
    { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
  ];
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    spec: {
      activeDeadlineSeconds: Math.ceil(hook.timeout / 1000),
      podFailurePolicy: { rules },
      template: { spec: pod },
    },
  };
}

/** Why such a Job has failed, as far as the Job itself shows. */
export function verdictOf(job: Value): string | undefined {
  const reason = conditionOf(job, 'Failed')?.at(['reason']).text();
  const address = job.at(['spec', 'template', 'spec', 'containers', 0, 'args', 1]).text() ?? 'the guest';
  if (reason === 'PodFailurePolicy') return 'cloud-init failed in the guest';
  return reason === 'DeadlineExceeded' ? `no answer from ${address}` : undefined;
}

/** A probe that could not work, or could pass a machine that has failed, is refused before any machine is made. */
export function unsupportedProbe(
  kind: Kind,
  entry: Entry,
  { payloads, mayReboot }: Content,
): Problem | undefined {
  const hook = entry.hooks?.verify?.cloudInit;
  if (!hook || kind.role === 'Template') return undefined;
  const refuse = (why: string) => new Problem('Unsupported', `hooks.verify.cloudInit ${why}`);
  const agent = payloads.userData?.agent;
  if (agent === 'Ignition' || agent === 'Windows')
    return refuse(`asks cloud-init, and this user data is for ${agent}. Use a manifest instead.`);
  if (entry.onChange === 'Update' && disruptionBy(entry.onChange, kind))
    return refuse(
      'cannot judge an Update, because cloud-init forgets its failures when the machine restarts. Use Replace, or a manifest.',
    );
  if (mayReboot)
    return refuse(
      'cannot judge user data that has power_state or package_reboot_if_required, because cloud-init forgets its failures when the machine restarts. Remove that setting, or use a manifest.',
    );
  return addressOf(hook, kind).length === 0
    ? refuse(`needs an address, because ${kind.title} has no usual field for one.`)
    : undefined;
}
