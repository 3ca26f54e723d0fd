// CreateFirst and replaceWith: what happens to the resources that an earlier step derives from a machine.
import { expect } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { condition, configMapType, type Manifest, resourceName, secretType } from './support/manifests.js';
import { addressOf } from './support/provider.js';
import { restartAtEachStep } from './support/restarts.js';
import { rolloutSuite } from './support/rollout-suite.js';
import { uidOf } from './support/rollout.js';
import { templateStep } from './support/steps.js';

const scenario = rolloutSuite();
const createFirst = { onChange: 'Replace', strategy: 'CreateFirst' };
const gate = { manifest: { apiVersion: 'v1', kind: 'ConfigMap', data: { machine: '((machine.name))' } } };
const opened = { metadata: { annotations: { 'userdata.fn.crossplane.io/done': 'true' } } };

/** Composes a ConfigMap with the address of machine-0. Unless `always`, it is composed only while there is one. */
const addressStep = (name: string, { always = false } = {}) =>
  templateStep(
    `{{ $address := dig "resources" "machine-0" "resource" "status" "atProvider" "accessIpV4" "" .observed }}
{{ if or ${always} $address }}
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: ${name}
    gotemplating.fn.crossplane.io/ready: "True"
data:
  address: "{{ $address }}"
{{ end }}`,
    name,
  );

const firstMachine = (scene) =>
  scene.provider.ready().find((machine) => resourceName(machine) === 'machine-0');

/** Waits until the named ConfigMap has the machine's address, and records it from then on. */
async function recordAddress(scene, name: string) {
  const isIt = (object: Manifest) => resourceName(object) === name;
  await eventually(async () =>
    expect((await scene.composed(configMapType)).find(isIt).data.address).toBe(
      addressOf(firstMachine(scene)),
    ),
  );
  const changes = await scene.record(configMapType);
  return () => changes().filter(({ object }) => isIt(object));
}

const nextGate = (scene, step: string) =>
  eventually(async () => {
    const isShut = ({ metadata }) =>
      metadata.labels['userdata.fn.crossplane.io/step'] === step &&
      !metadata.annotations['userdata.fn.crossplane.io/done'];
    return (await scene.composed(configMapType)).find(isShut) ?? false;
  });

scenario(
  'CreateFirst is never short of a ready machine and moves an address in one write, through a restart at each step',
  {
    kind: 'XCreateFirst',
    entry: { ...createFirst, hooks: { drain: gate, verify: gate } },
    machines: 2,
    earlierSteps: [addressStep('blanked', { always: true }), addressStep('dropped')],
    ownFunction: true,
  },
  async (scene, userdata) => {
    const { kube, provider } = scene;
    const records = [await recordAddress(scene, 'blanked'), await recordAddress(scene, 'dropped')];
    const oldAddress = addressOf(firstMachine(scene));
    const restarts = await restartAtEachStep(kube, scene.ownSelector, userdata);

    await scene.publish('second');
    for (const done of [0, 1]) {
      for (const step of ['verify', 'drain']) {
        const hook = await nextGate(scene, step);
        expect(provider.ready()).toHaveLength(3);
        expect(provider.history().deleted).toHaveLength(done);
        await kube.patch(hook, opened);
      }
    }
    await scene.converged('second');
    await restarts.stop();

    const { created, deleted, updated, minReady } = provider.history();
    expect(deleted.map(resourceName)).toEqual(['machine-0', 'machine-1']);
    expect({ updated, minReady }).toEqual({ updated: [], minReady: 2 });
    expect(provider.machines().map(uidOf)).toEqual(created.map(uidOf));
    expect(provider.machines().map(resourceName)).toEqual(['machine-0', 'machine-1']);
    expect(restarts.states()).toEqual(expect.arrayContaining(['VerifyingSuccessor', 'Draining']));
    for (const changes of records) {
      const addresses = new Set(changes().map(({ object }) => object.data.address));
      expect([...addresses]).toEqual([oldAddress, addressOf(firstMachine(scene))]);
      expect(
        changes().filter(({ change, object }) => change === 'DELETED' || object.metadata.deletionTimestamp),
      ).toEqual([]);
    }
  },
);

for (const step of ['verify', 'drain']) {
  scenario(
    `an XR that is deleted during CreateFirst's ${step} leaves no machine, hook, Secret or ticket`,
    {
      kind: `XGone${step}`,
      machine: '(jet)',
      scope: 'Cluster',
      entry: {
        ...createFirst,
        hooks: { [step]: { manifest: { ...gate.manifest, metadata: { namespace: 'default' } } } },
      },
      deletesXrs: true,
    },
    async (scene) => {
      await scene.publish('second');
      await nextGate(scene, step);
      expect(scene.provider.ready()).toHaveLength(2);

      await scene.kube.delete(scene.xrs[0]);
      await eventually(async () => {
        expect(scene.provider.machines()).toEqual([]);
        for (const type of [configMapType, secretType]) expect(await scene.composed(type)).toEqual([]);
      });
    },
  );
}

for (const strategy of ['DeleteFirst', 'CreateFirst']) {
  scenario(
    `under ${strategy}, replaceWith has an attachment gone before its machine, and makes a new one for the successor`,
    {
      kind: `XAttached${strategy}`,
      entry: { onChange: 'Replace', strategy, replaceWith: ['address-((machine.name))'] },
      earlierSteps: [addressStep('address-machine-0', { always: true })],
    },
    async (scene) => {
      const changes = await recordAddress(scene, 'address-machine-0');
      const [{ object: attachment }] = changes();
      const letGo = await scene.delayDeletion(attachment);

      await scene.publish('second');
      await eventually(() => changes().some(({ object }) => object.metadata.deletionTimestamp));
      await scene.reconcile();
      expect(scene.provider.history().deleted).toEqual([]);

      await letGo();
      await scene.converged('second');
      await eventually(() => changes().some(({ object }) => uidOf(object) !== uidOf(attachment)));
      // A real attachment refuses a change of its machine, so each one has a single address for all its life.
      const versions = new Map(
        changes().map(({ object }) => [`${uidOf(object)} ${object.data.address}`, object.data.address]),
      );
      expect([...versions.values()]).toEqual([attachment.data.address, addressOf(firstMachine(scene))]);
      expect(scene.provider.history().deleted).toHaveLength(1);
      await eventually(async () =>
        expect(condition(await scene.kube.get(scene.xrs[0]), 'Ready').status).toBe('True'),
      );
    },
  );
}
