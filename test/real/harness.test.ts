import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { type Cluster, startCluster, startupTimeout } from './support/cluster.js';
import {
  boundComposite,
  composed,
  compositeType,
  composition,
  defineComposite,
} from './support/composites.js';
import { storeAs } from './support/crds.js';
import { consistently, eventually } from './support/eventually.js';
import { startFunction } from './support/functions.js';
import { condition, configMap, namespace } from './support/manifests.js';
import { Group } from './support/processes.js';
import { startProvider } from './support/provider.js';
import { render } from './support/render.js';
import { composeStep, patchStep, userdataStep } from './support/steps.js';

const clusterInstance = { apiVersion: 'compute.openstack.crossplane.io/v1alpha1', kind: 'InstanceV2' };
const namespacedInstance = { apiVersion: 'compute.openstack.m.crossplane.io/v1alpha1', kind: 'InstanceV2' };
const instance = (type, name) => ({ ...type, spec: { forProvider: { name } } });
const fromXr = '{{ .observed.composite.resource.spec.host }}';

describe.each([2, 1] as const)('Crossplane %i', (major) => {
  let cluster: Cluster;
  beforeAll(async () => {
    cluster = await startCluster(major);
    await Promise.all([
      cluster.install('function-go-templating'),
      cluster.install('function-patch-and-transform'),
    ]);
    await cluster.kube.apply(namespace('team'));
  }, startupTimeout);
  afterAll(() => cluster?.stop());

  const scopes = major === 2 ? (['Namespaced', 'Cluster', 'Legacy'] as const) : (['Legacy'] as const);
  test.each(scopes)('a %s XR composes a machine, and is ready when that is', async (scope) => {
    const { kube } = cluster;
    const type = scope === 'Namespaced' ? namespacedInstance : clusterInstance;
    const provider = await startProvider(kube, [type]);
    const pipeline = [composeStep({ machine: instance(type, fromXr) })];
    const composite = await defineComposite(kube, { kind: `X${scope}`, scope, pipeline });

    const metadata = scope === 'Cluster' ? { name: 'web' } : { name: 'web', namespace: 'team' };
    const object = await kube.apply(
      composite[scope === 'Legacy' ? 'claim' : 'xr'](metadata, { host: scope }),
    );
    await kube.waitFor(object, 'Ready');

    const xr = scope === 'Legacy' ? await boundComposite(kube, object) : object;
    const [machine] = await composed(kube, xr, type);
    expect(machine.spec.forProvider.name).toBe(scope);
    expect(condition(machine, 'Ready').status).toBe('True');
    expect(provider.history().created).toHaveLength(1);
    await provider.stop();
  });

  test('the provider holds a deleted machine, and sees a successor that comes too soon', async () => {
    const { kube } = cluster;
    const labels = { test: 'overlap' };
    const steps = (name) => [
      patchStep({ machine: { ...instance(clusterInstance, name), metadata: { labels } } }),
    ];
    const provider = await startProvider(kube, [clusterInstance], {
      labelSelector: 'test=overlap',
      readyAfter: 200,
      deleteAfter: 10_000,
      becomesReady: (machine) => machine.spec.forProvider.name !== 'broken',
    });
    const composite = await defineComposite(kube, {
      kind: 'XOverlap',
      scope: 'Legacy',
      pipeline: steps('sound'),
    });
    await kube.waitFor(await kube.apply(composite.xr({ name: 'overlap' })), 'Ready');
    provider.reset();
    expect(provider.history().minReady).toBe(1);

    await composite.setPipeline([composeStep({})]);
    await eventually(() => expect(provider.history().deleted).toHaveLength(1));
    await composite.setPipeline(steps('broken'));
    await eventually(() => expect(provider.history().overlaps).toHaveLength(1));
    await eventually(() =>
      expect(provider.machines().map((m) => m.metadata.deletionTimestamp)).toEqual([undefined]),
    );
    await consistently(() => expect(provider.ready()).toEqual([]), 1000);
    expect(provider.history()).toMatchObject({ minReady: 0, created: [{}], deleted: [{}] });
    await provider.stop();
  });

  test('the provider readies the kinds that have a status of their own', async () => {
    const { kube } = cluster;
    const metadata = { name: 'own', namespace: 'team' };
    const machine = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata, spec });
    const vmMetadata = { configMapName: 'boot', transport: 'CloudInit' };
    const vm = machine('vmoperator.vmware.com/v1alpha1', 'VirtualMachine', {
      className: 'a',
      imageName: 'b',
      vmMetadata,
    });
    const machines = [
      vm,
      machine('kubevirt.io/v1', 'VirtualMachine', { template: {} }),
      machine('metal3.io/v1alpha1', 'BareMetalHost', { online: true }),
      machine('openstack.k-orc.cloud/v1alpha1', 'Server', {
        cloudCredentialsRef: { cloudName: 'a', secretName: 'b' },
        resource: { flavorRef: 'a', imageRef: 'b', ports: [{ portRef: 'c' }] },
      }),
      machine('kubernetes.m.crossplane.io/v1alpha1', 'Object', { forProvider: { manifest: vm } }),
    ];
    await storeAs(kube, vm);
    const provider = await startProvider(kube, machines, { readyAfter: 0 });
    for (const each of machines) await kube.apply(each);

    await eventually(() => expect(provider.ready()).toHaveLength(machines.length));
    expect((await kube.get(vm)).spec.vmMetadata).toEqual(vmMetadata);
    await provider.stop();
  });

  test('Crossplane calls both replicas of function-userdata over mutual TLS, also after a restart', async () => {
    const { kube } = cluster;
    const userdata = await cluster.install('function-userdata', { replicas: 2, args: ['--debug'] });
    const pipeline = [composeStep({ machine: instance(clusterInstance, fromXr) }), userdataStep()];
    const composite = await defineComposite(kube, { kind: 'XCalled', scope: 'Legacy', pipeline });
    const xr = await kube.apply(composite.xr({ name: 'called' }, { host: 'first' }));
    await kube.waitFor(xr, 'Synced');

    await userdata.restart();
    await eventually(async () => {
      const host = `host-${Date.now()}`;
      await kube.patch(xr, { spec: { host } });
      await eventually(
        async () => (await composed(kube, xr, clusterInstance))[0].spec.forProvider.name === host,
      );
      expect(userdata.processes().map((replica) => replica.log())).toEqual([
        expect.stringContaining('"tag"'),
        expect.stringContaining('"tag"'),
      ]);
    });
    expect(userdata.log()).not.toContain('"tls":false');
  });

  test('kubectl sees the installed packages', async () => {
    expect(await cluster.kubectl(['get', 'functions', '-o', 'name'])).toContain('function-go-templating');
  });
});

describe.each([2, 1] as const)('the CLI of Crossplane %i', (major) => {
  const group = new Group();
  afterAll(() => group.stop());

  test('renders through a local function', async () => {
    const { xr, resources } = await render(major, {
      xr: { ...compositeType('XServer'), metadata: { name: 'web' }, spec: { host: 'web-1' } },
      composition: composition('XServer', [composeStep({ machine: instance(clusterInstance, fromXr) })]),
      functions: [group.add(await startFunction('function-go-templating'))],
      required: [configMap({ name: 'boot', namespace: 'team' }, { userdata: 'no' })],
    });
    expect(xr.metadata.name).toBe('web');
    expect(resources.machine.spec.forProvider.name).toBe('web-1');
  });
});
