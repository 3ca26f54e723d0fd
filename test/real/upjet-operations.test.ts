// What people do to InstanceV2 machines besides editing their user data, against real upjet and Terraform.
import { randomUUID } from 'node:crypto';
import { afterAll, expect, test } from '@jest/globals';
import { EXTERNAL_NAME } from '../support/upjet.js';
import { eventually } from './support/eventually.js';
import { reconcile } from './support/examples.js';
import { condition } from './support/manifests.js';
import { Group, run } from './support/processes.js';
import { program } from './support/programs.js';
import { composeStep } from './support/steps.js';
import { instance, instanceType, lookAgain } from './support/upjet.js';
import { prepareSite, script, startSite } from './support/upjet-site.js';
import { record } from './support/watch.js';

const running = new Group();
afterAll(() => running.stop());

const importing = (id: string) =>
  composeStep({ web: { ...instance('web'), metadata: { annotations: { [EXTERNAL_NAME]: id } } } });

test.concurrent('a new image in initProvider, and a rebuild, go one machine at a time', async () => {
  const withImage = (imageName: string) => {
    const server = (name: string) => {
      const { spec } = instance(name, { imageName: undefined });
      return { ...instanceType, spec: { ...spec, initProvider: { imageName } } };
    };
    return [composeStep({ a: server('a'), b: server('b') })];
  };
  const { kube, cloud, xr, machine, setSteps, runs } = await startSite(
    running,
    'image',
    withImage('ubuntu-24.04'),
    { onChange: 'Replace' },
  );

  await setSteps(withImage('ubuntu-26.04'));
  for (const name of ['a', 'b']) {
    await eventually(async () => {
      const current = await machine(name);
      expect(current.spec.initProvider.imageName).toBe('ubuntu-26.04');
      const observedGeneration = current.metadata.generation;
      expect(condition(current, 'Synced')).toMatchObject({ status: 'True', observedGeneration });
    });
  }
  expect(cloud.events).toEqual([]);

  await kube.patch(xr, {
    metadata: { annotations: { 'userdata.fn.crossplane.io/rebuild': '*=ubuntu-26.04' } },
  });
  await eventually(() =>
    expect(cloud.running().map(cloud.imageOf)).toEqual(['ubuntu-26.04', 'ubuntu-26.04']),
  );
  await runs(script('first'), script('first'));
  expect(cloud.events).toEqual(
    cloud.running().flatMap(({ name }) => [`delete ${name}`, `create ${name}`, `boot ${name}`]),
  );
});

test.concurrent(
  'Annotate holds the user data and nothing else, until the object is deleted as it says',
  async () => {
    const { kube, env, cloud, xr, publish, machine, setSteps, runs } = await startSite(running, 'annotate', [
      composeStep({ web: instance('web') }),
    ]);

    await publish(script('second'));
    await kube.waitFor(xr, 'UserDataCurrent', { reason: 'ReinstallRequired' });
    await setSteps([composeStep({ web: instance('web', { metadata: { tier: 'gold' } }) })]);
    await eventually(() => expect(cloud.running()[0].metadata).toEqual({ tier: 'gold' }));
    expect(cloud.events).toEqual([]);

    // Upjet makes a server that was deleted in Nova again from the spec, which still has the old content.
    cloud.remove(cloud.running()[0]);
    await eventually(async () => {
      await kube.patch(await machine('web'), lookAgain());
      expect(cloud.events).toEqual(['delete web', 'create web', 'boot web']);
    });
    expect(String(cloud.running()[0].userData)).toBe(script('first'));
    const { reason, message } = condition(await reconcile(kube, xr), 'UserDataCurrent');
    expect(reason).toBe('ReinstallRequired');

    expect(message).toContain('Delete its object');
    const [, kind, home, name] = /The object is (\w+) (.+)\/(.+)\.$/.exec(message);
    await run(program('kubectl'), ['delete', kind, name, '--namespace', home, '--wait=false'], { env });
    await runs(script('second'));
  },
);

test.concurrent('an imported server gets no write, and nothing shows its user data', async () => {
  const { kube, home, cloud, publish, compose } = await prepareSite(running, 'import');
  const password = 'correct-horse';
  await publish(script(password));
  const id = await cloud.createByHand('web', script('made by hand'));
  const objects = running.add(await record(kube, instanceType, { namespace: home }));

  const { xr, setSteps } = await compose([importing(id)], { onChange: 'Replace' });
  const xrs = running.add(await record(kube, xr, { namespace: home }));
  await kube.waitFor(xr, 'Ready');
  expect(condition(await reconcile(kube, xr, 6), 'UserDataCurrent').reason).toBe('Blocked');

  // A write of user data would have made the provider refuse this, and quote the user data in its reasons.
  const tagged = instance('web', { metadata: { tier: 'gold' } });
  await setSteps([composeStep({ web: { ...tagged, metadata: { annotations: { [EXTERNAL_NAME]: id } } } })]);
  const isWritten = () => objects.changes().some(({ object }) => object.spec.forProvider.userData);
  await eventually(() => expect(cloud.running()[0].metadata).toEqual({ tier: 'gold' }), {
    giveUp: isWritten,
  });

  const events = await kube.list({ apiVersion: 'v1', kind: 'Event' }, { namespace: home });
  const visible = JSON.stringify([objects.changes(), xrs.changes(), events]);
  expect(isWritten()).toBe(false);
  expect(visible).not.toContain(password);
  expect(visible).not.toContain(btoa(script(password)));
  expect(cloud.events).toEqual(['create web', 'boot web']);
});

test.concurrent('an import that matches no server does not become a blank one', async () => {
  const { kube, cloud, compose } = await prepareSite(running, 'import-nothing');
  const { xr } = await compose([importing(randomUUID())]);

  await kube.waitFor(xr, 'UserDataCurrent', { reason: 'Blocked' });
  const current = await reconcile(kube, xr, 6);

  expect(cloud.events).toEqual([]);
  expect(condition(current, 'UserDataCurrent').message).toContain('matches nothing in the cloud');
});
