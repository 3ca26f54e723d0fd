// Crossplane runs as its service account here, with no right to sources or machines but from deploy/rbac.yaml.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { KINDS } from '../../src/kinds/index.js';
import { readManifests } from '../package/inputs.js';
import { installCommands } from '../package/install-page.js';
import { startApiServer } from './support/cluster.js';
import { composed, compositeType, defineComposite } from './support/composites.js';
import { type ControlPlane, startControllers } from './support/control-plane.js';
import { initCrossplane, startCrossplane, systemNamespace } from './support/crossplane.js';
import { eventually } from './support/eventually.js';
import { jobType } from './support/jobs.js';
import type { Kube } from './support/kube.js';
import { configMap, configMapType, namespace, secretBytes, secretType } from './support/manifests.js';
import { installFunction } from './support/packages.js';
import { Group, run } from './support/processes.js';
import { startProvider } from './support/provider.js';
import { scratchFolder } from './support/sandbox.js';
import { composeStep, userdataStep } from './support/steps.js';

const [role] = readManifests('deploy/rbac.yaml');
const providerGroup = /\.(crossplane\.io|upbound\.io|equinix\.com|exoscale\.ch|stuttgart-things\.com)$/;

const group = new Group();
let kube: Kube;

/** Stands in for Crossplane's chart and its RBAC manager. */
async function grantOwnKinds({ kube, kubectl }: ControlPlane) {
  const apiGroups = [
    ...['apiextensions', 'ops', 'pkg', 'protection'].map((name) => `${name}.crossplane.io`),
    ...['apiextensions.k8s.io', 'apps', compositeType('XServer').apiVersion.split('/')[0]],
  ];
  const rules = [
    { apiGroups, resources: ['*'], verbs: ['*'] },
    { apiGroups: [''], resources: ['events', 'serviceaccounts', 'services'], verbs: ['*'] },
  ];
  await kube.apply({ apiVersion: role.apiVersion, kind: role.kind, metadata: { name: 'own' }, rules });
  const account = `--serviceaccount=${systemNamespace}:crossplane`;
  await kubectl(['create', 'clusterrolebinding', 'own', '--clusterrole=own', account]);
}

async function asServiceAccount(controlPlane: ControlPlane) {
  const { env, kubectl } = controlPlane;
  const token = await kubectl(['create', 'token', 'crossplane', `--namespace=${systemNamespace}`]);
  const config = JSON.parse(readFileSync(env.KUBECONFIG, 'utf8'));
  config.users[0].user = { token: token.trim() };
  const KUBECONFIG = join(scratchFolder('account'), 'kubeconfig');
  writeFileSync(KUBECONFIG, JSON.stringify(config));
  return { ...controlPlane, env: { ...env, KUBECONFIG } };
}

beforeAll(async () => {
  const controlPlane = group.add(await startApiServer());
  ({ kube } = controlPlane);
  await initCrossplane(controlPlane, 2);
  await startControllers(group, controlPlane);
  await grantOwnKinds(controlPlane);
  await kube.apply(role);
  await run('bash', ['-ec', installCommands('RBAC')], { env: controlPlane.env });
  group.add(await startCrossplane(await asServiceAccount(controlPlane), 2, []));

  // Under names of their own, because the test of the package uses the usual host names at the same time.
  for (const name of ['function-go-templating', 'function-userdata'] as const) {
    group.add(await installFunction(kube, systemNamespace, name, { name: `${name}-rbac` }));
  }
});
afterAll(() => group.stop());

test('the role grants the same on Secrets, ConfigMaps, Jobs and each kind that no provider installs', async () => {
  const crds = await kube.list({ apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' });
  const machines = KINDS.flatMap(({ kind, groups }) => Object.keys(groups).map((group) => ({ kind, group })))
    .filter(({ group }) => !providerGroup.test(group))
    .map(({ kind, group }) => crds.find(({ spec }) => spec.group === group && spec.names.kind === kind))
    .map((crd) => crd.metadata.name);

  const { rules } = await kube.get(role);
  const granted = rules.flatMap(({ apiGroups, resources }) => resources.map((it) => `${it}.${apiGroups}`));
  expect(granted.sort()).toEqual(['secrets.', 'configmaps.', 'jobs.batch', ...machines].sort());
  for (const { verbs } of rules) expect(verbs).toEqual(rules[0].verbs);
});

test('it is enough to create a machine and its Secret, and to replace them under a ticket and a hook', async () => {
  const server = { apiVersion: 'openstack.k-orc.cloud/v1alpha1', kind: 'Server' };
  const spec = {
    cloudCredentialsRef: { cloudName: 'openstack', secretName: 'clouds' },
    resource: { imageRef: 'ubuntu', flavorRef: 'small', ports: [{ portRef: 'web' }] },
  };
  const pod = { restartPolicy: 'Never', containers: [{ name: 'drain', image: 'example.org/drain' }] };
  const job = { ...jobType, spec: { template: { spec: pod } } };
  const pipeline = [
    composeStep({ machine: { ...server, spec } }, 'function-go-templating-rbac'),
    userdataStep(
      { ttl: '5s', machines: [{ onChange: 'Replace', settle: '0s', hooks: { drain: { manifest: job } } }] },
      'function-userdata-rbac',
    ),
  ];
  const composite = await defineComposite(kube, { kind: 'XServer', scope: 'Namespaced', pipeline });
  const provider = group.add(await startProvider(kube, [server]));
  await kube.apply(namespace('team'));
  const xr = await kube.apply(
    composite.xr({ name: 'web', namespace: 'team' }, { userdataConfigMapRef: { name: 'boot' } }),
  );

  async function deliver(userdata) {
    await kube.apply(configMap({ name: 'boot', namespace: 'team' }, { userdata }));
    return eventually(async () => {
      const secrets = await composed(kube, xr, secretType);
      expect(secrets.map((it) => secretBytes(it, 'value').toString())).toEqual([userdata]);
      expect(await composed(kube, xr, configMapType)).toEqual([]);
      const machines = provider.ready();
      const userData = { secretRef: secrets[0].metadata.name };
      expect(machines).toMatchObject([{ spec: { resource: { userData } } }]);
      return machines[0].metadata.uid;
    });
  }
  const first = await deliver('#cloud-config\nhostname: first\n');
  const done = { metadata: { annotations: { 'userdata.fn.crossplane.io/done': 'true' } } };
  const [second] = await Promise.all([
    deliver('#cloud-config\nhostname: second\n'),
    eventually(async () => kube.patch((await composed(kube, xr, jobType))[0], done)),
  ]);
  expect(second).not.toBe(first);
  await eventually(async () => expect(await composed(kube, xr, jobType)).toEqual([]));
});
