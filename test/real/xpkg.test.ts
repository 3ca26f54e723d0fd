// From the Dockerfile to a machine with user data, by the commands and manifests of the README and docs/install.md.
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { parse, parseAllDocuments } from 'yaml';
import { OUTDATED_LABEL } from '../../src/model/names.js';
import { blockWith } from '../docs/pages.js';
import { readManifests } from '../package/inputs.js';
import { installCommands, placeholderRegistry } from '../package/install-page.js';
import { makeBaseImages } from './support/base-images.js';
import { copyCheckout } from './support/checkout.js';
import { type Cluster, startCluster } from './support/cluster.js';
import { boundComposite, composed, defineComposite, strictSpec } from './support/composites.js';
import { crane, pullImage, startContainer } from './support/container.js';
import { mountCertificates, systemNamespace } from './support/crossplane.js';
import { eventually } from './support/eventually.js';
import type { Kube } from './support/kube.js';
import { type Manifest, namespace, ref, secret } from './support/manifests.js';
import { attempt, Group, run } from './support/processes.js';
import { program } from './support/programs.js';
import { sharedRegistry } from './support/registry.js';
import { mapHost, scratchFolder } from './support/sandbox.js';
import { composeStep, userdataStep } from './support/steps.js';

const [functionManifest] = readManifests('deploy/function.yaml');
const [runtimeConfig] = readManifests('deploy/runtime-config.yaml');
const [inputCrd] = readManifests('package/input/userdata.fn.crossplane.io_inputs.yaml');

let checkout: string;
let reference: string;

function pathWithCli() {
  const folder = scratchFolder('bin');
  symlinkSync(program('crossplane-cli-2'), join(folder, 'crossplane'));
  return `${folder}:${process.env.PATH}`;
}

beforeAll(async () => {
  const address = await sharedRegistry();
  const withRegistry = (text) => text.replaceAll(placeholderRegistry, address);
  reference = withRegistry(functionManifest.spec.package);
  checkout = await copyCheckout();
  const manifest = join(checkout, 'deploy/function.yaml');
  writeFileSync(manifest, withRegistry(readFileSync(manifest, 'utf8')));

  const bases = await makeBaseImages();
  const commands = installCommands('Build and push the package').replace('xpkg:build', '$& -- "$@"');
  await run('bash', ['-ec', withRegistry(commands), 'bash', ...bases.flags], {
    cwd: checkout,
    env: { ...bases.env, BUILDER: 'buildah', PATH: pathWithCli() },
  });
});

test('one tag names a package for each platform', async () => {
  const { manifests } = JSON.parse(await crane('manifest', reference));
  expect(manifests.map(({ platform }) => platform)).toEqual([
    { os: 'linux', architecture: 'amd64' },
    { os: 'linux', architecture: 'arm64' },
  ]);
});

test.each(['amd64', 'arm64'])(
  'the %s package adds only the bundle, its licences and its metadata',
  async (arch) => {
    const { root, config } = await pullImage(reference, arch);
    const base = arch === 'amd64' ? ['home', 'lib', 'lib64', 'nodejs'] : ['home'];
    expect(readdirSync(root).sort()).toEqual([...base, 'function', 'package.yaml'].sort());
    expect(readdirSync(join(root, 'function')).sort()).toEqual([
      'LICENSES.txt',
      'commands.js',
      'main.mjs',
      'package.json',
      'task.js',
      'worker.js',
    ]);
    const packed = parseAllDocuments(readFileSync(join(root, 'package.yaml'), 'utf8')).map((it) => it.toJS());
    expect(packed.filter(Boolean)).toMatchObject([...readManifests('package/crossplane.yaml'), inputCrd]);
    expect(config).toMatchObject({ User: '2000:2000', WorkingDir: '/', ExposedPorts: { '9443/tcp': {} } });
  },
);

test.each([
  ['a push with no tag', ['xpkg:push'], {}, 'Usage: npm run xpkg:push'],
  ['a push before a build', ['xpkg:push', '--', '127.0.0.1:1/a:b'], {}, "Run 'npm run xpkg:build' first"],
  ['an unknown builder', ['xpkg:build'], { BUILDER: 'kaniko' }, 'must be docker or buildah'],
])('%s fails and says why', async (_, args, env, message) => {
  const { status, stderr } = await attempt('npm', ['run', ...args], { cwd: await copyCheckout(), env });
  expect(stderr).toContain(message);
  expect(status).not.toBe(0);
});

/** No kubelet runs, so this says of the function's Deployment what its controller would. */
async function markAvailable(kube: Kube) {
  const deployment = await eventually(async () => {
    const all = await kube.list({ apiVersion: 'apps/v1', kind: 'Deployment' });
    return all.find(({ metadata }) => metadata.name.startsWith('function-userdata')) ?? false;
  });
  return kube.patch(
    deployment,
    { status: { conditions: [{ type: 'Available', status: 'True' }] } },
    'status',
  );
}

describe.each([2, 1] as const)('on Crossplane %i', (major) => {
  const running = new Group();
  let cluster: Cluster;
  let deployment: Manifest;
  let container: Awaited<ReturnType<typeof startContainer>>;
  let host: string;

  beforeAll(async () => {
    cluster = running.add(await startCluster(major, [], { crossplaneNamespace: systemNamespace }));
    const { kube, env } = cluster;
    [host] = mapHost(`function-userdata.${systemNamespace}`, 1);

    const commands = installCommands('Install it in a cluster');
    [deployment] = await Promise.all([
      markAvailable(kube),
      run('bash', ['-ec', commands], { cwd: checkout, env }),
    ]);
    const certificates = await mountCertificates(kube, 'function-userdata-tls-server');
    container = running.add(await startContainer(reference, host, certificates));
    await cluster.install('function-go-templating');
  });
  afterAll(() => running.stop());

  test("only 1.20 installs the input's CRD", async () => {
    const installed = await cluster.kube.find(inputCrd);
    expect(installed?.spec.versions).toEqual(major === 1 ? inputCrd.spec.versions : undefined);
  });

  test('the package manager makes a Deployment with the production settings', () => {
    expect(deployment.spec).toMatchObject(runtimeConfig.spec.deploymentTemplate.spec);

    const { metadata, spec } = deployment.spec.template;
    expect(spec.containers[0].image).toBe(reference);
    expect(metadata.labels).toMatchObject(spec.topologySpreadConstraints[0].labelSelector.matchLabels);
  });

  test('its pod meets the restricted security standard', async () => {
    const { kube } = cluster;
    const { spec } = deployment.spec.template;
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await kube.patch(namespace(systemNamespace), { metadata: { labels } });
    const pod = (podSpec) => ({
      ...ref({ apiVersion: 'v1', kind: 'Pod' }, 'function', systemNamespace),
      spec: podSpec,
    });
    const lax = { ...spec, containers: [{ ...spec.containers[0], securityContext: {} }] };
    await eventually(() => expect(kube.apply(pod(lax), { dryRun: true })).rejects.toThrow('PodSecurity'));
    await kube.apply(pod(spec), { dryRun: true });
  });

  test('the image runs as UID 2000 on a read-only root, and answers the probes and the scrape', async () => {
    const inspect = (file) => readFileSync(`/proc/${container.pid}/${file}`, 'utf8');
    expect(inspect('cmdline')).toMatch(/^\/nodejs\/bin\/node\0/);
    expect(inspect('status')).toMatch(/^Uid:(\t2000){4}$/m);
    expect(inspect('mounts')).toMatch(/^\S+ \/ \S+ ro,/m);

    const { metadata, spec } = deployment.spec.template;
    const { ports, readinessProbe, livenessProbe } = spec.containers[0];
    for (const { httpGet } of [readinessProbe, livenessProbe]) {
      const { containerPort } = ports.find(({ name }) => name === httpGet.port);
      expect(containerPort).toBe(8080);
      expect((await fetch(`http://${host}:${container.metricsPort}${httpGet.path}`)).status).toBe(200);
    }
    const { 'prometheus.io/port': port, 'prometheus.io/path': path } = metadata.annotations;
    expect(port).toBe('8080');
    expect(await (await fetch(`http://${host}:${container.metricsPort}${path}`)).text()).toContain(
      'function_userdata_',
    );
  });

  test("the function in the image gives a machine a Secret's user data", async () => {
    const { kube } = cluster;
    const instance = { apiVersion: 'compute.openstack.crossplane.io/v1alpha1', kind: 'InstanceV2' };
    const userdata = '#cloud-config\nhostname: web\n';
    const labels = { userdata: 'true' };
    await kube.apply(namespace('team'));
    await kube.apply(secret({ name: 'boot', namespace: 'team', labels }, { userdata }));
    const machine = { ...instance, spec: { forProvider: { name: 'web' } } };
    const pipeline = [composeStep({ machine }), userdataStep()];
    const composite = await defineComposite(kube, { kind: 'XServer', scope: 'Legacy', pipeline });

    const spec = { userdataSecretRef: { name: 'boot', matchLabels: labels } };
    const claim = await kube.apply(composite.claim({ name: 'web', namespace: 'team' }, spec));
    const xr = await boundComposite(kube, claim);
    await eventually(async () => {
      expect(await composed(kube, xr, instance)).toMatchObject([
        { spec: { forProvider: { userData: userdata } } },
      ]);
    });
  });

  // On 1.20 the README's reference would need matchLabels.
  if (major === 2) {
    test("the README's step gives user data to a Composition that existed before, and spares its live machine", async () => {
      const { kube, env } = cluster;
      const instance = { apiVersion: 'compute.openstack.m.crossplane.io/v1alpha1', kind: 'InstanceV2' };
      const pipeline = [composeStep({ machine: { ...instance, spec: { forProvider: { name: 'web' } } } })];
      const composite = await defineComposite(kube, {
        kind: 'XExisting',
        scope: 'Namespaced',
        specSchema: strictSpec,
        pipeline,
      });
      await kube.apply(namespace('team-a'));
      const create = (name) => kube.apply(composite.xr({ name, namespace: 'team-a' }));
      const machineOf = (xr) => eventually(async () => (await composed(kube, xr, instance))[0] ?? false);
      const old = await create('old');
      const { metadata, spec } = await machineOf(old);

      const cwd = scratchFolder('user');
      const userdata = '#cloud-config\npackages: [nginx]\n';
      writeFileSync(join(cwd, 'cloud-config.yaml'), userdata);
      await run('bash', ['-ec', blockWith('sh', 'kubectl create secret')], { cwd, env });
      await composite.setPipeline([...pipeline, ...parse(blockWith('yaml', '- step: userdata'))]);

      const fresh = await create('new');
      expect((await machineOf(fresh)).spec.forProvider.userData).toBe(userdata);
      await kube.waitFor(fresh, 'UserDataCurrent', { reason: 'UpToDate' });
      await kube.waitFor(old, 'UserDataReady');
      const spared = await machineOf(old);
      expect(spared.metadata).toMatchObject({ uid: metadata.uid, labels: { [OUTDATED_LABEL]: 'true' } });
      expect(spared.spec).toEqual(spec);
    });
  }

  test('the container stops cleanly on SIGTERM', async () => {
    expect(await container.stop('SIGTERM')).toBe(0);
  });
});
