// Histories that take a machine through each step of each method.
import { attachmentTo } from '../../fake-cluster/attachments.js';
import { isTerminating } from '../../fake-cluster/objects.js';
import { NEVER_READY } from '../../fake-cluster/providers.js';
import type { World } from '../../fake-cluster/world.js';
import { kindRow, machineOf } from '../../support/kinds/machines.js';
import type { Body } from '../../support/wire.js';
import { NAMESPACE, type History, type Recorder } from './recorder.js';

type Source = 'Secret' | 'ConfigMap';
/** `edit` gives the source a content with this host name, or deletes it. */
type Script = (recorder: Recorder, edit: (hostname?: string) => void) => Promise<void>;

const WORK_MS = 30_000;
/** What `check --token` prints for the content whose host name is `new`. */
const SOURCE_TOKEN = '342a524634e163ec';

const job = { manifest: { apiVersion: 'batch/v1', kind: 'Job' } };
const hooks = { drain: job, verify: job };
const REPLACE = { onChange: 'Replace' };
const CREATE_FIRST = { onChange: 'Replace', strategy: 'CreateFirst' };
const UPDATE = { onChange: 'Update' };
const REINSTALL = { onChange: 'Reinstall' };
const MANUAL = { onChange: 'Replace', approval: 'Manual' };
const WITH_ALL = { hooks, replaceWith: ['disk'] };

const isAdmitted = (world: World) => world.tickets().some((it) => it.data.phase === 'Admitted');
const isDraining = (world: World) => world.hooks().some((it) => it.metadata.name.includes('drain'));
const isDeleting = (world: World) => world.providers.machines().some(isTerminating);
const hasSuccessor = (world: World) => world.providers.machines().length === 2;
const isWiping = (world: World) =>
  world.providers.machines()[0].status.provisioning.state === 'deprovisioning';

const change: Script = async (recorder, edit) => {
  edit('new');
  await recorder.record();
};

/** Edits the source a second time, once the turn has come so far. */
const interrupt =
  (when: (world: World) => boolean, hostname?: string): Script =>
  async (recorder, edit) => {
    edit('new');
    await recorder.skip(when);
    edit(hostname);
    await recorder.record();
  };

const correctFailure =
  (failing: string): Script =>
  async (recorder, edit) => {
    recorder.world.jobs.outcome = () => 'Fail';
    edit(failing);
    await recorder.skip();
    await recorder.record();
    recorder.world.jobs.outcome = () => 'Succeed';
    edit('corrected');
    await recorder.record();
  };

/** The machine has been rebuilt before, so both it and its ticket hold a request. */
const rebuild: Script = async (recorder) => {
  recorder.annotate('rebuild', 'server=first');
  await recorder.skip();
  recorder.annotate('rebuild', 'server=second');
  await recorder.record();
};

const remove: Script = async (recorder, edit) => {
  edit('new');
  await recorder.skip(isDeleting);
  recorder.setup.resources.web = {};
  await recorder.record();
};

const approve: Script = async (recorder, edit) => {
  await change(recorder, edit);
  recorder.world.approve(recorder.world.composites()[0]);
  await recorder.record();
};

const approveSource: Script = async (recorder, edit) => {
  recorder.annotate('approve', SOURCE_TOKEN);
  await change(recorder, edit);
};

const losePart: Script = async (recorder, edit) => {
  edit();
  await recorder.record();
};

const fillQuota: Script = async (recorder, edit) => {
  const { api, crossplane } = recorder.world;
  // Crossplane applies in any order, and stops at the Secret. This way the ticket is written before that.
  crossplane.engine.order = (items) => items.toReversed();
  api.secretQuota = api.ofKind('Secret').length;
  edit('new');
  await recorder.skip((world) => world.tickets().some((it) => it.data.unsyncedAt));
  api.secretQuota = Infinity;
  await recorder.record();
};

/** A machine that runs the host name `old`, from an optional part so that there is one to record. */
function history(kind: string, source: Source, policy: Body, script = change, xrs = ['web']): History {
  const part = {
    [source === 'Secret' ? 'secretRef' : 'configMapRef']: {
      namespace: NAMESPACE,
      name: 'boot',
      optional: true,
    },
  };
  const server = machineOf(kindRow(kind));
  const resources = { server, ...(policy.replaceWith && { disk: attachmentTo({}) }) };
  return {
    input: { machines: [{ userData: [part], settle: '1m', ...policy }] },
    resources: Object.fromEntries(xrs.map((name) => [name, resources])),
    async play(recorder) {
      const edit = (hostname?: string) =>
        recorder.put(source, 'boot', hostname && `#cloud-config\nhostname: ${hostname}\n`);
      edit('old');
      await recorder.skip();
      for (const controller of recorder.world.controllers) controller.delay = () => WORK_MS;
      await script(recorder, edit);
    },
  };
}

const requiredPart = { userData: [{ configMapRef: { namespace: NAMESPACE, name: 'boot' } }] };
const withBaseline = {
  userData: [
    { inline: '#cloud-config\nhostname: baseline\n' },
    { configMapRef: { namespace: NAMESPACE, name: 'boot', optional: true } },
  ],
};
const closedWindow = { window: { schedule: '0 2 * * 6', duration: '4h' } };

export const TURNS: Record<string, History> = {
  'replace-two-xrs': history('InstanceV2', 'ConfigMap', REPLACE, change, ['web', 'db']),
  'replace-in-own-budget': history('InstanceV2', 'ConfigMap', { ...REPLACE, budget: 'Composite' }),
  'replace-orc-from-secret': history('ORC', 'Secret', REPLACE),
  'replace-orc-from-configmap': history('ORC', 'ConfigMap', REPLACE),
  'replace-with-hooks': history('InstanceV2', 'Secret', { ...REPLACE, ...WITH_ALL }),
  'replace-after-full-quota': history('ORC', 'Secret', REPLACE, fillQuota),
  'replace-reverted-once-admitted': history('ORC', 'Secret', REPLACE, interrupt(isAdmitted, 'old')),
  'replace-reverted-in-drain': history(
    'InstanceV2',
    'ConfigMap',
    { ...REPLACE, hooks },
    interrupt(isDraining, 'old'),
  ),
  'replace-reverted-in-deletion': history('InstanceV2', 'Secret', REPLACE, interrupt(isDeleting, 'old')),
  'replace-corrected-in-deletion': history('ORC', 'Secret', REPLACE, interrupt(isDeleting, 'corrected')),
  'replace-corrected-after-failure': history('InstanceV2', 'ConfigMap', REPLACE, correctFailure(NEVER_READY)),
  'replace-removed-machine': history('ORC', 'Secret', REPLACE, remove),
  'replace-rebuild': history('ORC', 'Secret', REPLACE, rebuild),

  'create-first-with-hooks': history('InstanceV2', 'ConfigMap', { ...CREATE_FIRST, ...WITH_ALL }),
  'create-first-equinix-from-secret': history('jet', 'Secret', CREATE_FIRST),
  'create-first-reverted': history('jet', 'ConfigMap', CREATE_FIRST, interrupt(hasSuccessor, 'old')),
  'create-first-corrected-after-failure': history(
    'InstanceV2',
    'Secret',
    { ...CREATE_FIRST, hooks: { verify: job } },
    correctFailure('new'),
  ),
  'create-first-without-source': history(
    'InstanceV2',
    'ConfigMap',
    { ...CREATE_FIRST, ...requiredPart },
    interrupt(hasSuccessor),
  ),

  'update-aws': history('AWS Instance', 'Secret', UPDATE),
  'update-aws-with-hooks': history('AWS Instance', 'ConfigMap', { ...UPDATE, hooks }),
  'update-kubevirt': history('KubeVirt', 'Secret', UPDATE),
  'reinstall-equinix-from-secret': history('jet', 'Secret', REINSTALL),
  'reinstall-equinix-with-hooks': history('jet', 'ConfigMap', { ...REINSTALL, hooks }),
  'reprovision-from-secret': history('Metal3', 'Secret', REINSTALL),
  'reprovision-rebuild-with-hooks': history('Metal3', 'ConfigMap', { ...REINSTALL, hooks }, rebuild),
  'reprovision-reverted-in-wipe': history('Metal3', 'Secret', REINSTALL, interrupt(isWiping, 'old')),

  'approval-inline': history('InstanceV2', 'Secret', MANUAL, approve),
  'approval-orc-from-secret': history('ORC', 'Secret', MANUAL, approve),
  'approval-by-source-token': history('ORC', 'Secret', MANUAL, approveSource),
  'approval-of-lost-part': history('InstanceV2', 'ConfigMap', { ...REPLACE, ...withBaseline }, losePart),
  'closed-window': history('ORC', 'Secret', { ...REPLACE, ...closedWindow }),
};
