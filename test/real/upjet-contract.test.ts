// What real upjet does with an InstanceV2 when no function is involved, and that the stand-in provider does the same.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { guestOf } from '../support/kinds/machines.js';
import { EXTERNAL_NAME, FAILS_AFTER_MS } from '../support/upjet.js';
import { IMPORT_CONTRACT, type ImportInstance, UPJET_CONTRACT } from '../support/upjet-contract.js';
import { startApiServer } from './support/cluster.js';
import { controllersCluster } from './support/controllers.js';
import { loadCrdOf } from './support/crds.js';
import { eventually } from './support/eventually.js';
import type { Kube } from './support/kube.js';
import { condition, type Manifest, namespace, paused } from './support/manifests.js';
import { Group } from './support/processes.js';
import { startProvider } from './support/provider.js';
import { uniqueNumber } from './support/sandbox.js';
import { instance, instanceType, startUpjetCloud } from './support/upjet.js';

const running = new Group();
afterAll(() => running.stop());

/** An API server on which the stand-in is the only provider. */
let bare: Kube;
beforeAll(async () => {
  bare = running.add(await startApiServer((it) => loadCrdOf(it, instanceType))).kube;
});

const newNamespace = () => `upjet-contract-${uniqueNumber('upjet-contract')}`;

const handleOf = (kube: Kube, object: Manifest) => ({
  get: () => kube.get(object),
  patch: (patch: Manifest) => kube.patch(object, patch),
  until: (check: (current: Manifest) => void) =>
    eventually(async () => {
      const current = await kube.get(object);
      check(current);
      return current;
    }),
});

async function createIn(kube: Kube, home: string, userData: string) {
  const metadata = { name: 'web', namespace: home };
  const object = await kube.waitFor(
    await kube.apply({ ...instance('web', { userData }), metadata }),
    'Ready',
  );
  return { object, ...handleOf(kube, object) };
}

async function createWithUpjet(userData: string) {
  const { kube } = await controllersCluster();
  const home = newNamespace();
  const cloud = running.add(await startUpjetCloud(kube, home));
  const created = await createIn(kube, home, userData);
  const [server] = cloud.running();
  return {
    ...created,
    cloud,
    server,
    received: server.userData,
    async fail() {
      // Upjet's own writes to a new object make it look a few more times.
      await eventually(() => Date.now() - cloud.lastCalledAt() > 15_000);
      server.status = 'ERROR';
      await sleep(5000);
      return created.get();
    },
  };
}

async function createWithStandIn(userData: string) {
  const home = newNamespace();
  await bare.apply(namespace(home));
  running.add(await startProvider(bare, [instanceType], { namespace: home }));
  const created = await createIn(bare, home, userData);
  return {
    ...created,
    received: guestOf(created.object, []).userData,
    fail: () => sleep(FAILS_AFTER_MS + 1000).then(created.get),
  };
}

async function importWithUpjet(
  { runs, managementPolicies }: Parameters<ImportInstance>[0],
  userData?: string,
) {
  const { kube } = await controllersCluster();
  const home = newNamespace();
  const cloud = running.add(await startUpjetCloud(kube, home));
  const id = runs === undefined ? randomUUID() : await cloud.createByHand('web', runs);
  const { spec } = instance('web', { userData });
  const object = await kube.apply({
    ...instanceType,
    metadata: { name: 'web', namespace: home, annotations: { [EXTERNAL_NAME]: id } },
    spec: { ...spec, managementPolicies },
  });
  return { ...handleOf(kube, object), created: () => cloud.running().filter((it) => it.id !== id).length };
}

describe.each([
  ['real upjet', createWithUpjet],
  ['the stand-in', createWithStandIn],
])('%s', (_, create) => {
  test.concurrent.each(Object.entries(UPJET_CONTRACT))('%s', (_title, holds) => holds(create));
});

describe('real upjet, with an import', () => {
  test.concurrent.each(Object.entries(IMPORT_CONTRACT))('%s', (_, holds) => holds(importWithUpjet));
});

// The stand-ins do not model these. They are why the function, or its manual, takes the care that it does.
describe('real upjet alone', () => {
  test.concurrent('one line of text is evaluated as a Terraform template', async () => {
    expect(String((await createWithUpjet('token=${upper("a")}')).received)).toBe('token=A');
  });

  test.concurrent('an import that has user data from the start shows it in clear', async () => {
    const userData = '# correct-horse\n';
    const { until, patch } = await importWithUpjet(
      { runs: '# by hand\n', managementPolicies: ['*'] },
      userData,
    );

    await until((object) => {
      expect(condition(object, 'Synced')?.message).toContain('correct-horse');
      expect(object.status.atProvider.userData).toBe(userData);
    });
    await patch(paused(true));
  });

  test.concurrent('refused user data holds up every other change', async () => {
    const { server, patch, until } = await createWithUpjet('# first\n');

    await patch({ spec: { forProvider: { userData: '# second\n', metadata: { tier: 'gold' } } } });
    await until(({ status }) =>
      expect(status.conditions).toContainEqual(expect.objectContaining({ type: 'Synced', status: 'False' })),
    );
    expect(server.metadata).toEqual({});

    await patch({ spec: { forProvider: { userData: '# first\n' } } });
    await eventually(() => expect(server.metadata).toEqual({ tier: 'gold' }));
  });

  test.concurrent('an edit to forProvider.imageName wipes the server at once, and then again', async () => {
    const { cloud, patch, until } = await createWithUpjet('# first\n');
    await until(({ spec }) => expect(spec.forProvider).toHaveProperty('imageId'));

    await patch({ spec: { forProvider: { imageName: 'ubuntu-26.04' } } });
    await eventually(() =>
      expect(cloud.events.filter((event) => event.startsWith('rebuild')).slice(0, 2)).toEqual([
        'rebuild web from ubuntu-26.04',
        'rebuild web from ubuntu-24.04',
      ]),
    );
    await patch(paused(true));
  });
});
