import { expect } from '@jest/globals';
import { applyComposition, composition } from './support/composites.js';
import { eventually } from './support/eventually.js';
import { configMapType, paused, resourceName } from './support/manifests.js';
import { pluginOnSharedCluster } from './support/plugin.js';
import { content, uidOf } from './support/rollout.js';
import { rolloutSuite } from './support/rollout-suite.js';

const scenario = rolloutSuite();
const { plugin } = pluginOnSharedCluster();
const entry = { onChange: 'Replace' };

/** With these, XRs have a report and a kept copy. */
const waves = [{ name: 'dev', namespaces: ['xleaveorc-a'] }];

const isRecord = (secret) => /^userdata-(report|kept)$/.test(resourceName(secret));
const isPaused = (xr) => xr.metadata.annotations?.['crossplane.io/paused'] === 'true';
const ownConditions = ({ status }) => status.conditions.filter(({ type }) => type.startsWith('UserData'));

for (const options of [
  { kind: 'XLeaveInline', machine: 'InstanceV2', scope: 'Namespaced', entry },
  { kind: 'XLeaveOrc', machine: 'ORC', scope: 'Namespaced', entry, input: { waves } },
  { kind: 'XLeaveJet', machine: '(jet)', scope: 'Legacy', entry: { onChange: 'Reinstall' } },
] as const) {
  scenario(
    `remove-step keeps the user data of ${options.machine} under a ${options.scope} XR, and leaves no condition`,
    { ...options, count: 2 },
    async (scene) => {
      const name = options.kind.toLowerCase();
      await scene.publish('second');
      await scene.converged('second');
      await scene.quiet();
      scene.provider.reset();
      const machineSecrets = async () => (await scene.secrets()).filter((it) => !isRecord(it));
      const secrets = await machineSecrets();
      expect((await scene.secrets()).filter(isRecord)).toHaveLength('input' in options ? 3 : 0);

      expect(await plugin(`remove-step ${name}`)).toMatchObject({ status: 3, stderr: '' });
      await scene.removeStep();
      expect((await plugin(`remove-step ${name} --cancel`)).status).toBe(2);
      expect(await plugin(`remove-step ${name}`)).toMatchObject({ status: 0, stderr: '' });

      await scene.reconcile();
      scene.expectUntouched();
      expect(await scene.secrets()).toEqual(secrets);
      for (const xr of scene.xrs) {
        expect(await scene.userDataOf(scene.machineOf(xr))).toBe(content('second'));
        const { spec } = await scene.kube.get(xr);
        expect(await scene.stepsOf(xr)).toEqual(['compose']);
        expect((spec.crossplane ?? spec).resourceRefs).toHaveLength(1);
      }
      for (const it of [...scene.xrs, ...scene.fronts])
        expect(ownConditions(await scene.kube.get(it))).toEqual([]);
      expect(await plugin(`status ${name} -A`)).toMatchObject({ status: 2, stdout: '' });

      // The way back in is open too.
      await scene.setEntry();
      await eventually(async () => {
        for (const xr of scene.xrs) expect(await scene.stepsOf(xr)).toContain('userdata');
      });
      await scene.reconcile();
      scene.expectUntouched();
      expect((await machineSecrets()).map(uidOf)).toEqual(secrets.map(uidOf));
      await scene.converged('second');
    },
  );
}

scenario(
  "remove-step leaves alone another Composition's XRs, and a pause that is not its own, and waits for a pinned XR",
  { kind: 'XLeaveOne', count: 3, entry },
  async (scene) => {
    const { kube, xrs } = scene;
    const [pinned, byHand, other] = xrs;
    const setCrossplane = (xr, crossplane) => kube.patch(xr, { spec: { crossplane } });
    const pauses = async () => (await Promise.all(xrs.map((xr) => kube.get(xr)))).map(isPaused);
    await applyComposition(kube, {
      ...composition('XLeaveOne', scene.pipelineWith()),
      metadata: { name: 'xleaveone-other' },
    });
    await setCrossplane(other, { compositionRef: { name: 'xleaveone-other' } });
    await setCrossplane(pinned, { compositionUpdatePolicy: 'Manual' });
    await scene.reconcile();
    await kube.patch(byHand, paused(true));

    expect((await plugin('remove-step xleaveone')).status).toBe(3);
    expect(await pauses()).toEqual([true, true, false]);
    expect((await plugin('remove-step xleaveone --cancel')).status).toBe(0);
    expect(await pauses()).toEqual([false, true, false]);

    await plugin('remove-step xleaveone');
    await scene.removeStep();
    expect(await plugin('remove-step xleaveone')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('revision of XLeaveOne xleaveone-a/xleaveone-0.'),
    });
    await setCrossplane(pinned, { compositionUpdatePolicy: 'Automatic' });
    expect((await plugin('remove-step xleaveone')).status).toBe(0);
    expect(await pauses()).toEqual([false, true, false]);

    await kube.patch(byHand, paused(false));
    await scene.reconcile();
    scene.expectUntouched();
    expect((await plugin('status xleaveone -A')).stdout).toBe('1 of 1 current\n');
  },
);

scenario(
  'remove-step refuses during a turn, or while a machine is coming back, and pauses nothing',
  { kind: 'XLeaveBusy', entry },
  async (scene) => {
    const [xr] = scene.xrs;
    async function expectRefusal() {
      await eventually(async () => (await scene.composed(configMapType)).length > 0);
      await scene.reported(xr, 'Replacing');
      expect(await plugin('remove-step xleavebusy')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('a rollout is under way'),
      });
      expect(isPaused(await scene.kube.get(xr))).toBe(false);
    }
    await scene.publish('broken');
    await expectRefusal();
    await scene.publish('second');
    await scene.converged('second');

    const letGo = await scene.delayDeletion(scene.machineOf(xr));
    await scene.kube.delete(scene.machineOf(xr));
    await expectRefusal();
    await letGo();
    await scene.converged('second');
  },
);
