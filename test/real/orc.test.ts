// From end to end: a Secret, real Crossplane, the function, real ORC, a mock OpenStack, and real cloud-init
// booting the bytes that reach that cloud.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { applyComposition, composed } from './support/composites.js';
import { controllersCluster } from './support/controllers.js';
import { eventually } from './support/eventually.js';
import { loadExample, mark, prepareExample, reconcile } from './support/examples.js';
import { boot } from './support/guest.js';
import type { Kube } from './support/kube.js';
import { condition, type Manifest, secretType } from './support/manifests.js';
import { serverType, startCloud } from './support/orc.js';
import { Group } from './support/processes.js';
import { userdataStep } from './support/steps.js';
import { record } from './support/watch.js';

const BASELINE = `#cloud-config
users:
- {name: platform, ssh_authorized_keys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFcDDaOcSSlP4xZ2V1lOXVwj59QR18i71hCi0IGsFePb]}
`;

const tenantConfig = (user: string, note: string) => `#cloud-config
users:
- {name: ${user}, groups: adm}
write_files:
- {path: /etc/note, content: ${JSON.stringify(note)}, permissions: "0640", owner: "${user}:adm", defer: true}
`;

let kube: Kube;
const running = new Group();

beforeAll(async () => {
  ({ kube } = await controllersCluster());
});
afterAll(() => running.stop());

/** The orc example, with a baseline before its Secret, once its XR is ready. */
async function startServer(name: string, content: string, editServer?: (server: Manifest) => void) {
  const example = loadExample('orc', name);
  const { composition, sources } = example;
  const publish = (text: string) => kube.apply({ ...sources[0], stringData: { 'user-data': text } });
  const setOnChange = (onChange: string, deadline?: string) => {
    const userData = [{ inline: BASELINE }, { declared: {} }];
    composition.spec.pipeline[1] = userdataStep({
      machines: [{ userData, onChange, deadline, settle: '0s' }],
    });
    return applyComposition(kube, composition);
  };

  editServer?.(example.machine);
  const cloud = running.add(await startCloud(kube, name, ['web']));
  await prepareExample(kube, example);
  await publish(content);
  await setOnChange('Annotate');
  const xr = await kube.waitFor(await kube.apply(example.xr), 'Ready');
  const server = async () => (await composed(kube, xr, serverType))[0];
  return { cloud, xr, server, publish, setOnChange };
}

async function expectBoot(userData: Buffer, user: string, note: string) {
  const guest = await boot(userData);
  expect([...guest.errors, ...guest.warnings]).toEqual([]);
  expect(guest.users).toEqual({
    platform: expect.objectContaining({
      authorizedKeys: ['ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFcDDaOcSSlP4xZ2V1lOXVwj59QR18i71hCi0IGsFePb'],
    }),
    [user]: expect.objectContaining({ groups: [user, 'adm'] }),
  });
  expect(guest.file('/etc/note')).toMatchObject({ text: note, mode: '0640', owner: `${user}:adm` });
}

test.concurrent(
  'a server boots with its Secret. An edit marks it, and Replace then replaces it',
  async () => {
    const firstNote = 'café: 5 € in ${HOME}\n';
    const { cloud, xr, server, publish, setOnChange } = await startServer(
      'lifetime',
      tenantConfig('ada', firstNote),
    );
    const first = await server();
    await expectBoot(cloud.running()[0].userData, 'ada', firstNote);

    // Nova takes this much only when it is compressed.
    const secondNote = 'ünïcode\n'.repeat(8000);
    await publish(tenantConfig('grace', secondNote));
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'ReinstallRequired' });
    expect(condition(await reconcile(kube, xr), 'Synced').status).toBe('True');
    const marked = await server();
    expect(mark(marked, 'reinstall')).toMatch(/^v2:/);
    expect(marked.metadata).toMatchObject({ uid: first.metadata.uid, generation: first.metadata.generation });
    expect(cloud.events).toEqual([`create ${first.metadata.name}`]);

    await setOnChange('Replace');
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'UpToDate' });
    await kube.waitFor(xr, 'Ready');
    const second = await server();
    expect(mark(second, 'hash')).toBe(mark(marked, 'reinstall'));
    expect(cloud.events).toEqual([
      `create ${first.metadata.name}`,
      `delete ${first.metadata.name}`,
      `create ${second.metadata.name}`,
    ]);
    await expectBoot(cloud.running()[0].userData, 'grace', secondNote);
    await eventually(async () => expect(await composed(kube, xr, secretType)).toHaveLength(1));
  },
);

test.concurrent(
  'a Server that is deleted by hand comes back with the new content, twenty times',
  async () => {
    const { cloud, xr, server, publish } = await startServer('by-hand', tenantConfig('ada', 'edition 0'));
    for (let edition = 1; edition <= 20; edition++) {
      // ORC takes 15 seconds to call a Server ready, so most are deleted before that.
      if (edition % 5 === 0) await kube.waitFor(xr, 'UserDataCurrent', { reason: 'UpToDate' });
      await publish(tenantConfig('ada', `edition ${edition}`));
      await eventually(async () => mark(await server(), 'reinstall') !== undefined);

      let isBack = false;
      const reconciling = (async () => {
        for (let count = 0; !isBack; count++) {
          await kube.patch(xr, { metadata: { annotations: { count: String(count) } } });
          await sleep(50);
        }
      })();
      await kube.delete(await server());
      const contents = () => cloud.running().map(({ userData }) => String(userData));
      await eventually(() =>
        expect(contents()).toEqual([expect.stringContaining(`edition ${edition}`)]),
      ).finally(() => (isBack = true));
      await reconciling;
    }
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'UpToDate' });
  },
);

// Deleting such a Server leaves its VM running, and ORC would adopt that VM, with its old content, for the next one.
test.concurrent('a Server that detaches is never replaced, and no message says to delete it', async () => {
  const { cloud, xr, server, publish, setOnChange } = await startServer(
    'detaching',
    tenantConfig('ada', 'first'),
    ({ spec }) => (spec.managedOptions = { onDelete: 'detach' }),
  );
  const { metadata } = await server();

  await publish(tenantConfig('ada', 'second'));
  const marked = await kube.waitFor(xr, 'UserDataCurrent', { reason: 'ReinstallRequired' });
  expect(condition(marked, 'UserDataCurrent').message).not.toMatch(/delete its object/i);

  await setOnChange('Replace');
  await kube.waitFor(xr, 'UserDataCurrent', { reason: 'Blocked' });
  expect(condition(await reconcile(kube, xr), 'UserDataCurrent').message).toContain('onDelete');
  expect((await server()).metadata.uid).toBe(metadata.uid);
  expect(cloud.events).toEqual([`create ${metadata.name}`]);
});

// ORC gives up on a create that Nova has refused, so only a person can end this turn.
test.concurrent(
  'a create that the cloud refuses stalls the turn, and deleting the Server tries again',
  async () => {
    const { cloud, xr, server, publish, setOnChange } = await startServer(
      'quota',
      tenantConfig('ada', 'first'),
    );
    const servers = running.add(await record(kube, serverType, { namespace: 'quota' }));
    cloud.setQuota(0);
    await setOnChange('Replace', '5s');
    await publish(tenantConfig('ada', 'second'));

    await eventually(async () =>
      expect(condition(await reconcile(kube, xr, 1), 'UserDataStalled')).toMatchObject({
        reason: 'DeadlineExceeded',
        message: expect.stringContaining('InvalidConfiguration'),
      }),
    );
    // The refusals are not counted: ORC may ask again until its own cache shows that it has given up.
    expect(cloud.events.at(-1)).toBe('refuse: Quota exceeded for instances');

    // More quota is not enough. The function keeps the one successor that it made, and ORC leaves it alone.
    cloud.setQuota(1);
    await reconcile(kube, xr);
    expect(cloud.running()).toEqual([]);
    const comingsAndGoings = servers.changes().filter(({ change }) => change !== 'MODIFIED');
    expect(comingsAndGoings.map(({ change }) => change)).toEqual(['ADDED', 'DELETED', 'ADDED']);

    await kube.delete(await server());
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'UpToDate' });
    await kube.waitFor(xr, 'UserDataStalled', { status: 'False' });
    expect(cloud.running().map(({ userData }) => String(userData))).toEqual([
      expect.stringContaining('second'),
    ]);
  },
);
