// Before 2.2, Crossplane's response cache does not tell a call from the next one, which has the required resources.
// If the first answer were cached, it would be replayed, and no source would ever arrive.
import { readdirSync } from 'node:fs';
import { afterAll, expect, test } from '@jest/globals';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { standInsFor } from './crds/stand-ins.js';
import { startCluster } from './support/cluster.js';
import { boundComposite, composed, defineComposite } from './support/composites.js';
import { loadCrd } from './support/crds.js';
import { condition, secret } from './support/manifests.js';
import { Group } from './support/processes.js';
import { content } from './support/rollout.js';
import { scratchFolder } from './support/sandbox.js';
import { patchStep, userdataStep } from './support/steps.js';

const running = new Group();
afterAll(() => running.stop());

const server = machineOf(kindRow('InstanceV2'), 'compute.openstack.crossplane.io/v1alpha1');

test('on Crossplane 1.20 with its response cache on, a machine gets its user data, and an edit is noticed', async () => {
  const cache = scratchFolder('responses');
  const [crd] = standInsFor({ kind: server.kind, apiVersions: { [server.apiVersion]: 'Cluster' } });
  const { kube, install } = running.add(
    await startCluster(1, ['--enable-function-response-cache', `--xfn-cache-dir=${cache}`], {
      loadCrds: (controlPlane) => loadCrd(controlPlane.kube, crd),
    }),
  );
  await Promise.all([install('function-patch-and-transform'), install('function-userdata')]);

  const labels = { userdata: 'boot' };
  const publish = (release: string) =>
    kube.apply(secret({ name: 'boot', namespace: 'default', labels }, { userdata: content(release) }));
  await publish('first');
  const pipeline = [patchStep({ server }), userdataStep({ ttl: '2s' })];
  const composite = await defineComposite(kube, { kind: 'XCached', scope: 'Legacy', pipeline });
  const spec = { userdataSecretRef: { name: 'boot', matchLabels: labels } };
  const claim = await kube.apply(composite.claim({ name: 'web', namespace: 'default' }, spec));
  const xr = await boundComposite(kube, claim);

  const reported = await kube.waitFor(xr, 'UserDataReady', { reason: 'Available' });
  expect(condition(reported, 'UserDataCurrent').reason).toBe('UpToDate');
  expect(await composed(kube, xr, server)).toMatchObject([
    { spec: { forProvider: { userData: content('first') } } },
  ]);
  expect(readdirSync(cache)).toContain('function-userdata');

  await publish('second');
  await kube.waitFor(xr, 'UserDataCurrent', { reason: 'ReinstallRequired' });
});
