// Adding the step to a Composition whose machines are live, and taking it out of one.
import { expect } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { secret } from './support/manifests.js';
import { printedCommand, rolloutSuite } from './support/rollout-suite.js';
import { content, mark, names, owners } from './support/rollout.js';

const scenario = rolloutSuite();
const entry = { onChange: 'Replace' };

const inline = (release) => (machine) => (machine.spec.forProvider.userData = content(release));

async function expectAdopted(scene) {
  await scene.setEntry();
  await scene.reported(scene.xrs[0], 'UpToDate');
  await scene.reconcile();
  expect(mark(scene.machineOf(scene.xrs[0]), 'hash')).toMatch(/^v1:/);
  expect(scene.ticketChanges()).toEqual([]);
  scene.expectUntouched();

  await scene.publish('second');
  await scene.converged('second');
  expect(owners(scene.provider.history().deleted)).toEqual(names(scene.xrs));
}

scenario(
  'adding the step adopts a machine that holds the wanted content',
  { kind: 'XAdoptInline', entry, withoutStep: inline('first') },
  expectAdopted,
);

scenario(
  'adding the step adopts a machine whose own Secret holds the wanted content',
  {
    kind: 'XAdoptSecret',
    machine: 'ORC',
    entry,
    withoutStep: (server) => (server.spec.resource.userData = { secretRef: 'own' }),
  },
  async (scene) => {
    const { namespace } = scene.xrs[0].metadata;
    const own = await scene.kube.apply(secret({ name: 'own', namespace }, { value: content('first') }));
    await expectAdopted(scene);
    expect(await scene.kube.get(own)).toEqual(own);
  },
);

scenario(
  'adding the step holds a machine with other content until its replacement is approved',
  { kind: 'XForeign', entry, withoutStep: inline('older') },
  async (scene) => {
    const [xr] = scene.xrs;
    await scene.setEntry();
    const message = await scene.reported(xr, 'AwaitingApproval');
    await scene.reconcile();
    scene.expectUntouched();
    expect(mark(scene.machineOf(xr), 'hash')).toBeUndefined();
    expect(mark(scene.machineOf(xr), 'reinstall')).toMatch(/^v1:/);

    await scene.shell(printedCommand(message, 'To approve'));
    await scene.converged('first');
    expect(scene.provider.history().deleted).toHaveLength(1);
  },
);

scenario(
  'just removing the step loses the user data and its Secret, as the manual warns',
  { kind: 'XCareless', machine: '(jet)', scope: 'Cluster', entry },
  async (scene) => {
    expect(await scene.secrets()).toHaveLength(1);
    await scene.removeStep();
    await eventually(async () => {
      expect(scene.machineOf(scene.xrs[0]).spec.forProvider.userDataSecretRef).toBeUndefined();
      expect(await scene.secrets()).toEqual([]);
    });
  },
);
