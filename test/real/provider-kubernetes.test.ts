// A machine or a hook inside an Object, under real provider-kubernetes.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { guestOf, kindRow, machineOf } from '../support/kinds/machines.js';
import { composed, defineComposite } from './support/composites.js';
import { controllersCluster } from './support/controllers.js';
import { eventually } from './support/eventually.js';
import { loadExample, mark, prepareExample, reconcile } from './support/examples.js';
import { finishJob, jobType } from './support/jobs.js';
import type { Kube } from './support/kube.js';
import { machineStatus } from './support/machine-status.js';
import { condition, configMap, namespace, ref, secretType } from './support/manifests.js';
import { Group } from './support/processes.js';
import { startProvider } from './support/provider.js';
import { startProviderKubernetes } from './support/provider-kubernetes.js';
import { composeStep, userdataStep } from './support/steps.js';

const objectType = { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' };
const machineType = { apiVersion: 'kubevirt.io/v1', kind: 'VirtualMachine' };
const content = (release: string) => `#cloud-config\nruncmd: [echo ${release}]\n`;

let kube: Kube;
const running = new Group();

beforeAll(async () => {
  const cluster = await controllersCluster();
  kube = cluster.kube;
  running.add(await startProviderKubernetes(cluster, 'edge'));
});
afterAll(() => running.stop());

/** The wrapped-object example under Update, once its XR is ready. This provider has only cluster-scoped Objects. */
async function startWrapped(name: string) {
  const example = loadExample('wrapped-object', name);
  const far = `${name}-far`;
  example.xr.kind = example.composition.spec.compositeTypeRef.kind = 'XClusterServer';
  delete example.xr.metadata.namespace;
  example.xr.spec.userdataSecretRef.namespace = name;
  example.machine.apiVersion = objectType.apiVersion;
  example.machine.spec.providerConfigRef = { name: 'edge' };
  example.machine.spec.forProvider.manifest.metadata.namespace = far;
  example.composition.spec.pipeline[1] = userdataStep({ machines: [{ onChange: 'Update' }] });
  const [source] = example.sources;
  source.stringData.userdata = content('first');

  await kube.apply(namespace(far));
  await prepareExample(kube, example);
  const xr = await kube.apply(example.xr);

  const machine = ref(machineType, 'web', far);
  /** Does KubeVirt's part: reports on the instance, which goes on with its old spec unless it is restarted. */
  async function report({ restarted }: { restarted: boolean }) {
    const current = await eventually(() => kube.get(machine));
    const status = machineStatus(restarted ? { ...current, status: undefined } : current, true);
    await kube.patch(machine, { status }, 'status');
  }
  await report({ restarted: true });
  await kube.waitFor(xr, 'Ready');

  const farSecrets = () => kube.list(secretType, { namespace: far });
  return {
    xr,
    far,
    machine,
    report,
    farSecrets,
    /** The Secrets that the function still wants in the far cluster, once it has had time to drop any. */
    async wantedSecrets() {
      await reconcile(kube, xr);
      return (await composed(kube, xr, objectType))
        .filter(
          ({ metadata, spec }) => !metadata.deletionTimestamp && spec.forProvider.manifest.kind === 'Secret',
        )
        .map(({ spec }) => spec.forProvider.manifest.metadata.name);
    },
    publish: (release: string) => kube.apply({ ...source, stringData: { userdata: content(release) } }),
    object: async () =>
      (await composed(kube, xr, objectType)).find(({ spec }) => spec.forProvider.manifest.kind !== 'Secret'),
    /** What the machine would boot with, going by the far cluster alone. It throws if its Secret is missing. */
    userData: async () => String(guestOf(await kube.get(machine), await farSecrets()).userData),
  };
}

/** Has the far cluster refuse every update to a namespace's machines, until the returned object is deleted. */
async function refuseUpdates(far: string, machine: ReturnType<typeof ref>) {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const rule = { apiGroups: ['kubevirt.io'], apiVersions: ['*'], resources: ['virtualmachines'] };
  await kube.apply({
    ...ref({ apiVersion, kind: 'ValidatingAdmissionPolicy' }, far),
    spec: {
      matchConstraints: { resourceRules: [{ ...rule, operations: ['UPDATE'] }] },
      validations: [{ expression: `object.metadata.namespace != '${far}'`, message: 'frozen' }],
    },
  });
  const binding = await kube.apply({
    ...ref({ apiVersion, kind: 'ValidatingAdmissionPolicyBinding' }, far),
    spec: { policyName: far, validationActions: ['Deny'] },
  });
  await eventually(() =>
    expect(kube.patch(machine, { metadata: { labels: { probe: 'yes' } } })).rejects.toThrow('frozen'),
  );
  return binding;
}

test.concurrent(
  'an edit reaches the far cluster, where the old Secret stays until the machine restarts',
  async () => {
    const { xr, machine, object, publish, report, userData, farSecrets, wantedSecrets } =
      await startWrapped('wrapped');
    expect(await userData()).toBe(content('first'));
    const [first] = await farSecrets();
    const { uid } = (await kube.get(machine)).metadata;

    await publish('second');
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'ReinstallRequired' });
    await eventually(async () => expect(await userData()).toBe(content('second')));
    await report({ restarted: false });
    await eventually(
      async () => condition((await object()).status.atProvider.manifest, 'RestartRequired') !== undefined,
    );
    expect(await wantedSecrets()).toContain(first.metadata.name);

    await report({ restarted: true });
    await eventually(async () => expect(await farSecrets()).toHaveLength(1));
    expect(await userData()).toBe(content('second'));
    expect(mark(await object(), 'reinstall')).toMatch(/^v1:/);
    expect((await kube.get(machine)).metadata.uid).toBe(uid);
  },
);

test.concurrent('the old Secret stays for as long as the far cluster refuses the update', async () => {
  const { far, machine, object, publish, report, userData, farSecrets, wantedSecrets } =
    await startWrapped('refused');
  const [first] = await farSecrets();
  const refusal = await refuseUpdates(far, machine);

  // The second edit matters too: by then the Object's spec has long stopped naming the first Secret.
  for (const release of ['second', 'third']) {
    const { generation } = (await object()).metadata;
    await publish(release);
    await eventually(async () => (await object()).metadata.generation > generation);
    await eventually(async () => expect(condition(await object(), 'Synced').message).toContain('frozen'));
    expect(await wantedSecrets()).toContain(first.metadata.name);
    expect(await userData()).toBe(content('first'));
  }

  await kube.delete(refusal);
  await eventually(async () => expect(await userData()).toBe(content('third')));
  await report({ restarted: true });
  await eventually(async () => expect(await farSecrets()).toHaveLength(1));
  expect(await userData()).toBe(content('third'));
});

test.concurrent(
  'a drain Job inside an Object holds the turn until it completes, and stalls it by failing',
  async () => {
    const pod = { restartPolicy: 'Never', containers: [{ name: 'drain', image: 'drain' }] };
    const job = { ...jobType, metadata: { namespace: 'drained-far' }, spec: { template: { spec: pod } } };
    const manifest = {
      ...objectType,
      spec: { providerConfigRef: { name: 'edge' }, forProvider: { manifest: job } },
    };
    const [home, far] = ['drained', job.metadata.namespace];
    for (const name of [home, far]) await kube.apply(namespace(name));
    const source = { name: 'boot', namespace: home };
    const publish = (release: string) => kube.apply(configMap(source, { userdata: content(release) }));
    await publish('first');

    // A machine that is itself inside an Object has no turns.
    const vm = { ...machineOf(kindRow('KubeVirt')), metadata: { namespace: home } };
    const provider = running.add(await startProvider(kube, [machineType], { namespace: home }));
    const entry = {
      userData: [{ configMapRef: source }],
      onChange: 'Replace',
      settle: '0s',
      hooks: { drain: { manifest } },
    };
    const pipeline = [composeStep({ vm }), userdataStep({ machines: [entry] })];
    const composite = await defineComposite(kube, { kind: 'XDrained', scope: 'Cluster', pipeline });
    const xr = await kube.waitFor(await kube.apply(composite.xr({ name: home })), 'Ready');
    async function expectHeld() {
      await reconcile(kube, xr);
      expect(provider.ready()).toHaveLength(1);
      expect(provider.history().deleted).toEqual([]);
    }
    /** The hook once it is Ready, which says only that its Job has been created, and that Job. */
    const started = () =>
      eventually(async () => {
        const hook = (await composed(kube, xr, objectType)).find(
          ({ spec }) => spec.forProvider.manifest.kind === 'Job',
        );
        expect(condition(hook, 'Ready').status).toBe('True');
        const inner = await kube.get(ref(jobType, hook.metadata.name, far));
        expect(inner.status.conditions).toBeUndefined();
        return { hook, inner };
      });

    await publish('second');
    const first = await started();
    await expectHeld();
    await finishJob(kube, first.inner, false);
    await kube.waitFor(xr, 'UserDataStalled', { reason: 'HookFailed' });
    await expectHeld();

    // The way out that the message gives.
    await kube.delete(first.hook);
    const second = await started();
    await expectHeld();
    await finishJob(kube, second.inner, true);
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'UpToDate' });
    const secrets = await kube.list(secretType, { namespace: home });
    expect(provider.ready().map((it) => String(guestOf(it, secrets).userData))).toEqual([content('second')]);
    await eventually(async () => expect(await kube.list(jobType, { namespace: far })).toEqual([]));
  },
);
