// From end to end: a Secret, real Crossplane, the function, real upjet and Terraform, a mock OpenStack, and real
// cloud-init booting the bytes that reach that cloud.
import { afterAll, expect, test } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { reconcile } from './support/examples.js';
import { boot } from './support/guest.js';
import { condition, ref } from './support/manifests.js';
import { Group } from './support/processes.js';
import { composeStep } from './support/steps.js';
import { instance, instanceType, selectingAttachment } from './support/upjet.js';
import { FAILS, HANGS, prepareSite, script, startSite } from './support/upjet-site.js';

const running = new Group();
afterAll(() => running.stop());

const web = instance('web');
const pair = composeStep({ a: instance('a'), b: instance('b') });
const replaced = (name: string) => [`delete ${name}`, `create ${name}`, `boot ${name}`];

const BASELINE = '#cloud-config\nusers:\n- {name: platform}\n';
const writes = (note: string) =>
  `#cloud-config\nwrite_files:\n- {path: /etc/note, content: ${JSON.stringify(note)}}\n`;

test.concurrent.each([
  ['DeleteFirst', ['detach data', ...replaced('web'), 'attach data']],
  ['CreateFirst', ['create web', 'boot web', 'detach data', 'delete web', 'attach data']],
])('%s replaces a server, moves its volume, and the new server boots', async (strategy, events) => {
  const userData = [{ inline: BASELINE }, { secretRef: { name: 'boot' } }];
  const { cloud, publish, machine, runs } = await startSite(
    running,
    strategy.toLowerCase(),
    [composeStep({ web, disk: selectingAttachment })],
    { userData, onChange: 'Replace', strategy, replaceWith: ['disk'] },
  );
  const [oldServer] = cloud.running();
  const [{ fixedIpV4: oldAddress }] = (await machine('web')).spec.forProvider.network;

  // NFC would join the tilde to the "n" of YAML's escape for the line break.
  const note = 'cafe\u0301 a\u037eb ${HOME}\n\u0303\n';
  await publish(writes(note));
  await eventually(() => expect(cloud.volumes.get('data') ?? oldServer).not.toBe(oldServer));
  await runs(expect.any(String));

  expect(cloud.events).toEqual(events);
  // Upjet wrote the old server's address into the old object's spec. A successor that asked for it would get it.
  expect((await machine('web')).status.atProvider.accessIpV4).not.toBe(oldAddress);
  const guest = await boot(cloud.volumes.get('data').userData);
  expect([...guest.errors, ...guest.warnings]).toEqual([]);
  expect(guest.users).toHaveProperty('platform');
  expect(guest.file('/etc/note').text).toBe(note);
});

test.concurrent(
  'a server that fails during settle stops the rollout, long before the next poll',
  async () => {
    const settleSeconds = 60;
    const { kube, home, cloud, publish, compose } = await prepareSite(running, 'settle');
    const { xr } = await compose([composeStep({ web })], {
      onChange: 'Replace',
      settle: `${settleSeconds}s`,
    });
    // An XR waits for its own unready machines in any case. Only the turn can hold up another XR.
    const xrs = [xr, await kube.apply({ ...ref(xr, 'other', home), spec: {} })];
    for (const each of xrs) await kube.waitFor(each, 'Ready');
    cloud.events.length = 0;
    const originals = cloud.running();
    const objects = () => kube.list(instanceType, { namespace: home });

    await publish(script('second'));
    const successor = await eventually(() => cloud.running().find((it) => !originals.includes(it)) ?? false);
    const shownState = async () =>
      (await objects()).map(({ status }) => status?.atProvider).find((it) => it?.id === successor.id)
        ?.powerState;
    await eventually(async () => (await shownState()) === 'active');
    const settledBy = Date.now() + (settleSeconds + 5) * 1000;
    // Upjet's own writes to a new object make it look a few more times, and those looks must not find the failure.
    await eventually(() => Date.now() - cloud.lastCalledAt() > 5000);
    successor.status = 'ERROR';

    await eventually(async () => expect(await shownState()).toBe('error'), { timeout: 240_000 });
    await eventually(() => Date.now() > settledBy);
    for (const each of [...xrs, ...xrs]) await reconcile(kube, each);

    const reasons = (await kube.list(xr, { namespace: home })).map(
      (it) => condition(it, 'UserDataCurrent').reason,
    );
    expect(reasons).toContain('Replacing');
    expect(reasons).not.toContain('UpToDate');
    expect(cloud.events).toEqual(replaced('web'));
    expect((await objects()).filter(({ metadata }) => metadata.deletionTimestamp)).toEqual([]);
  },
);

test.concurrent(
  'a server that fails to build stops the rollout and says why. A correction resumes it',
  async () => {
    const { kube, cloud, xr, publish, runs } = await startSite(running, 'error', [pair], {
      onChange: 'Replace',
      deadline: '10s',
    });

    await publish(FAILS);
    await eventually(async () =>
      expect(condition(await reconcile(kube, xr, 1), 'UserDataStalled')).toMatchObject({
        status: 'True',
        message: expect.stringMatching(/powerState.*error/),
      }),
    );
    await reconcile(kube, xr, 6);
    const [spared, failed] = cloud.running();
    const failure = [`delete ${failed.name}`, `create ${failed.name}`];
    expect(cloud.events).toEqual(failure);

    await publish(script('corrected'));
    await runs(script('corrected'), script('corrected'));
    expect(cloud.events).toEqual([...failure, ...replaced(failed.name), ...replaced(spared.name)]);
  },
);

test.concurrent('a create that the quota refuses goes through by itself once there is room', async () => {
  const { cloud, publish, runs } = await startSite(running, 'quota', [composeStep({ web })], {
    onChange: 'Replace',
    strategy: 'CreateFirst',
  });
  const refusal = 'refuse: Quota exceeded for instances';

  cloud.setQuota(1);
  await publish(script('second'));
  await eventually(() => expect(cloud.events).toContain(refusal));
  cloud.setQuota(2);

  await runs(script('second'));
  expect(cloud.events.filter((event) => event !== refusal)).toEqual(['create web', 'boot web', 'delete web']);
});

test.concurrent('a revert while the successor is still building leaves no server behind', async () => {
  const { kube, home, cloud, publish, runs } = await startSite(running, 'revert', [composeStep({ web })], {
    onChange: 'Replace',
    strategy: 'CreateFirst',
  });
  const [original] = cloud.running();
  const objects = () => kube.list(instanceType, { namespace: home });

  await publish(HANGS);
  const successor = await eventually(() => cloud.running()[1] ?? false);
  await publish(script('first'));
  await eventually(async () => (await objects()).some(({ metadata }) => metadata.deletionTimestamp));
  successor.status = 'ACTIVE';

  await runs(script('first'));
  await eventually(async () => expect(await objects()).toHaveLength(1));
  expect(cloud.running()).toEqual([original]);
  expect(cloud.events).toEqual(['create web', 'delete web']);
});
