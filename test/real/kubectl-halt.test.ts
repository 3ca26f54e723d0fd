// What holds a change back on real Crossplane, and the plugin's commands that let it go on.
import { afterAll, expect, test } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { finishJob, jobType } from './support/jobs.js';
import { configMap, namespace } from './support/manifests.js';
import { pluginOnSharedCluster } from './support/plugin.js';
import { Group } from './support/processes.js';
import { content, owners, type SceneOptions, startScene } from './support/rollout.js';
import { expectNothingAmiss, printedCommand, rolloutSuite } from './support/rollout-suite.js';
import { sharedCluster } from './support/shared.js';

const scenario = rolloutSuite();
const { plugin, shell } = pluginOnSharedCluster();
const running = new Group();
afterAll(() => running.stop());

const entry = { onChange: 'Replace' };

test.concurrent(
  "halt stops an edit, a rebuild and a template's write, and resume lets all three finish",
  async () => {
    const cluster = await sharedCluster(2);
    // A namespace of its own keeps the halt from the other tests' XRs.
    const secretNamespace = 'halted';
    await cluster.kube.apply(namespace(secretNamespace));
    const start = async (options: Omit<SceneOptions, 'entry'>) =>
      running.add(await startScene(cluster, { ...options, entry, input: { secretNamespace } }));
    const scenes = await Promise.all([
      start({ kind: 'XHaltEdit' }),
      start({ kind: 'XHaltRebuild' }),
      start({ kind: 'XHaltTemplate', machine: 'AWS LaunchTemplate' }),
    ]);
    const [edited, rebuilt, template] = scenes;

    // The second halt must not take the place of the first.
    expect((await plugin('halt --composition xhaltedit --composition xhaltrebuild')).status).toBe(0);
    expect(await plugin('halt --composition xhalttemplate --until 1h')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^halted: halted xhaltedit, xhaltrebuild, xhalttemplate until you run/),
    });
    await Promise.all([edited.publish('second'), template.publish('second')]);
    expect((await plugin('rebuild xhaltrebuild -A -m machine-0 --yes')).status).toBe(0);
    await Promise.all(
      scenes.map(async (scene) => {
        await scene.reported(scene.xrs[0], 'Halted');
        await scene.reconcile();
        scene.expectUntouched();
        expect(scene.ticketChanges()).toEqual([]);
      }),
    );
    const { status, stdout } = await plugin('status xhaltedit,xhaltrebuild,xhalttemplate -A --watch');
    expect([status, stdout.match(/ machine-0 +Halted /g)?.length]).toEqual([3, 3]);

    expect(await shell(`${printedCommand(stdout, 'To go on')} -n ${secretNamespace}`)).toBe(
      'halted: resumed\n',
    );
    expect((await plugin('status xhaltedit,xhaltrebuild,xhalttemplate -A --watch')).status).toBe(0);
    await Promise.all([edited.converged('second'), rebuilt.converged('first'), template.converged('second')]);
    expect(scenes.map(({ provider }) => provider.history().deleted.length)).toEqual([1, 1, 0]);
    for (const scene of scenes) await expectNothingAmiss(scene);
  },
);

const verify = {
  manifest: {
    ...jobType,
    spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'probe', image: 'probe' }] } } },
  },
};

scenario(
  "one tenant's failed turn halts the same content, and does not delay another tenant's own change",
  { kind: 'XTenant', count: 3, entry: { ...entry, maxUnavailable: 1, hooks: { verify } } },
  async (scene) => {
    const { kube, xrs } = scene;
    const [failing, other, copying] = xrs;
    const publish = ({ metadata }, release: string) =>
      kube.apply(configMap({ name: 'own', namespace: metadata.namespace }, { userdata: content(release) }));
    const finishHook = ({ metadata }, succeeded: boolean) =>
      eventually(async () => {
        const jobs = await kube.list(jobType, { namespace: metadata.namespace });
        await finishJob(
          kube,
          jobs.find(({ status }) => !status.conditions),
          succeeded,
        );
      });
    for (const xr of xrs) await publish(xr, 'first');
    await scene.setEntry({ userData: [{ configMapRef: { name: 'own' } }] });
    for (const xr of xrs)
      await eventually(async () => JSON.stringify((await kube.get(xr)).status).includes('/own'));

    await publish(failing, 'second');
    await finishHook(failing, false);
    await kube.waitFor(failing, 'UserDataStalled', { reason: 'HookFailed' });
    await publish(copying, 'second');
    expect(await scene.reported(copying, 'Halted')).toContain('failed on machine-0 of xtenant-a/xtenant-0');

    await publish(other, 'unrelated');
    await finishHook(other, true);
    await scene.reported(other, 'UpToDate');
    expect(await scene.userDataOf(scene.machineOf(other))).toBe(content('unrelated'));
    expect(owners(scene.provider.history().deleted)).toEqual(['xtenant-0', 'xtenant-1']);
    expect(await scene.reasons()).toEqual(['Halted', 'Replacing', 'UpToDate']);

    const { stdout } = await plugin('status xtenant -n xtenant-c');
    await shell(printedCommand(stdout, 'To run it again'));
    await finishHook(failing, true);
    await finishHook(copying, true);
    expect((await plugin('status xtenant -A --watch')).stdout).toMatch(/3 of 3 current\n$/);
  },
);

scenario(
  'status shows the waves, and approve --skip-waves does not wait for one to bake',
  {
    kind: 'XWave',
    count: 2,
    entry,
    input: { waves: [{ name: 'dev', namespaces: ['xwave-b'], bake: '1h' }] },
  },
  async (scene) => {
    await scene.publish('second');
    await eventually(async () => (await scene.reported(scene.xrs[0], 'AwaitingWave')).includes('baking'));
    expect((await plugin('status xwave -A')).stdout).toMatch(
      /\ndev +1 of 1 +-\n- +0 of 1 +dev \(1 of 1 XRs done, baking until /,
    );
    expect(await plugin('approve xwave -A --skip-waves --yes')).toMatchObject({ status: 0, stderr: '' });
    await scene.converged('second');
  },
);
