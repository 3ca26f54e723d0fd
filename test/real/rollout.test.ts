import { expect } from '@jest/globals';
import { deleteByHand } from './support/deletion.js';
import { eventually } from './support/eventually.js';
import { expectRolloutThroughRestart } from './support/fleet-rollout.js';
import { condition, paused, resourceName } from './support/manifests.js';
import { documentedCommands, printedCommand, rolloutSuite } from './support/rollout-suite.js';
import { mark, names, ownerOf, owners, uidOf } from './support/rollout.js';

const scenario = rolloutSuite();
const replace = { onChange: 'Replace' };

/** Publishes content that breaks machines, and waits until that many are stuck with it. */
async function breakMachines(scene, count) {
  await scene.publish('broken');
  await eventually(() => scene.provider.history().created.length >= count);
  await scene.reconcile();
  const broken = scene.provider.history().created;
  expect(broken).toHaveLength(count);
  const isStuck = (xr) => owners(broken).includes(xr.metadata.name);
  return { stuck: scene.xrs.filter(isStuck), waiting: scene.xrs.filter((xr) => !isStuck(xr)) };
}

scenario(
  'one edit replaces 6 machines once each and two at a time, through a restart of the function',
  {
    kind: 'XFleet',
    entry: { ...replace, maxUnavailable: 2 },
    count: 6,
    input: { ttl: '10s' },
    ownFunction: true,
  },
  expectRolloutThroughRestart,
);

scenario(
  'content that never becomes ready stops at the budget, and corrected content finishes',
  { kind: 'XBroken', entry: { ...replace, maxUnavailable: 2 }, count: 4 },
  async (scene) => {
    const { stuck, waiting } = await breakMachines(scene, 2);
    await scene.quiet();
    expect(await scene.reasons()).toEqual(['AwaitingTurn', 'AwaitingTurn', 'Replacing', 'Replacing']);
    expect(owners(scene.provider.ready())).toEqual(names(waiting));

    const message = await scene.reported(waiting[0], 'AwaitingTurn');
    const listing = await scene.shell(printedCommand(message, 'To list the tickets'));
    const rows = listing.trim().split('\n').slice(1);
    expect(rows.map((row) => row.split(/ +/)[1]).sort()).toEqual(names(await scene.tickets()));

    await scene.publish('corrected');
    await scene.converged('corrected');
    const { deleted, minReady } = scene.provider.history();
    expect(owners(deleted)).toEqual(names([...stuck, ...stuck, ...waiting]));
    expect(minReady).toBe(2);
    expect(scene.mostAdmitted()).toBe(2);
  },
);

scenario(
  'under a Composite budget each XR takes its own turns, one machine at a time and by name',
  { kind: 'XOwnBudget', entry: { ...replace, budget: 'Composite' }, count: 2, machines: 2 },
  async (scene) => {
    const { stuck } = await breakMachines(scene, 2);
    expect(names(stuck)).toEqual(names(scene.xrs));

    await scene.publish('corrected');
    await scene.converged('corrected');
    const { deleted, minReady } = scene.provider.history();
    for (const xr of scene.xrs) {
      const own = deleted.filter((machine) => ownerOf(machine).uid === uidOf(xr));
      expect(own.map(resourceName)).toEqual(['machine-0', 'machine-0', 'machine-1']);
    }
    expect(minReady).toBe(2);
    expect(scene.mostAdmitted()).toBe(2);
  },
);

scenario(
  'a revert spares the machines whose turn has not come, and mends the one that had it',
  { kind: 'XRevert', entry: replace, count: 3 },
  async (scene) => {
    const { stuck } = await breakMachines(scene, 1);
    await scene.publish('first');
    await scene.converged('first');
    expect(owners(scene.provider.history().deleted)).toEqual(names([...stuck, ...stuck]));
  },
);

scenario(
  "deleting a paused XR's ticket gives its turn to the next",
  { kind: 'XUnstick', entry: replace, count: 2 },
  async (scene) => {
    const { kube } = scene;
    const [list, remove] = documentedCommands('Unstick');
    const { stuck, waiting } = await breakMachines(scene, 1);
    await kube.patch(stuck[0], paused(true));
    await eventually(async () => condition(await kube.get(stuck[0]), 'Synced').reason === 'ReconcilePaused');
    await scene.publish('corrected');
    await scene.reconcile(waiting);
    expect(scene.provider.history().deleted).toHaveLength(1);

    const rows = (await scene.shell(list)).split('\n').map((row) => row.split(/ +/));
    const [NAMESPACE, TICKET, ...rest] = rows.find(
      (row) => row[0] === stuck[0].metadata.namespace && row[3] === 'Admitted',
    );
    expect(rest).toEqual([stuck[0].metadata.name, 'Admitted']);
    await scene.shell(remove, { NAMESPACE, TICKET });
    await scene.reported(waiting[0], 'UpToDate');

    await kube.patch(stuck[0], paused(false));
    await scene.converged('corrected');
    expect(scene.provider.history().deleted.map((it) => ownerOf(it).uid)).toEqual(
      [...stuck, ...waiting, ...stuck].map(uidOf),
    );
  },
);

scenario(
  'a ticket that is deleted under a running XR stays deleted, and manual approval stops the rollout',
  { kind: 'XStop', entry: { ...replace, settle: '1h' }, count: 3 },
  async (scene) => {
    async function releaseTurn() {
      const settling = await eventually(
        async () => (await scene.tickets()).find((it) => it.data.readySince) ?? false,
      );
      await scene.kube.delete(settling);
    }
    await scene.publish('second');
    await releaseTurn();
    await eventually(() => scene.provider.history().created.length === 2);

    await scene.setEntry({ approval: 'Manual', settle: '0s' });
    await eventually(async () =>
      expect(await scene.reasons()).toEqual(['AwaitingApproval', 'UpToDate', 'UpToDate']),
    );
    await scene.reconcile();
    expect(scene.provider.history().deleted).toHaveLength(2);

    await scene.setEntry({ settle: '0s' });
    await scene.converged('second');
    expect(owners(scene.provider.history().deleted)).toEqual(names(scene.xrs));
    expect(scene.mostAdmitted()).toBe(1);
  },
);

for (const scope of ['Namespaced', 'Legacy'] as const) {
  scenario(
    `the printed command approves one ${scope} XR, and the documented one approves the rest`,
    { kind: `XApprove${scope}`, scope, entry: { ...replace, approval: 'Manual' }, count: 2 },
    async (scene) => {
      const [first, second] = scene.fronts;
      await scene.publish('second');
      const message = await scene.reported(first, 'AwaitingApproval');
      await scene.reconcile();
      scene.expectUntouched();
      expect(scene.ticketChanges()).toEqual([]);

      await scene.shell(printedCommand(message, 'To approve'));
      await scene.reported(first, 'UpToDate');
      await scene.reconcile();
      expect(owners(scene.provider.history().deleted)).toEqual(names([scene.xrs[0]]));

      const [, TOKEN] = /token (\w+)/.exec(await scene.reported(second, 'AwaitingApproval'));
      await scene.shell(documentedCommands('Approve')[0], { TOKEN, XR: `${first.kind}.test.example.org` });
      await scene.converged('second');

      // The tokens are still on the XRs.
      await scene.publish('third');
      await scene.reported(first, 'AwaitingApproval');
      await scene.reconcile();
      await scene.publish('second');
      await scene.converged('second');
      expect(owners(scene.provider.history().deleted)).toEqual(names(scene.xrs));
    },
  );
}

/** A daily window that next opens on the first whole minute after this many seconds. */
function windowIn(seconds) {
  const opening = new Date(Math.ceil((Date.now() / 1000 + seconds) / 60) * 60_000);
  const schedule = `${opening.getUTCMinutes()} ${opening.getUTCHours()} * * *`;
  return { opening, window: { schedule, duration: '1h' } };
}
const closed = windowIn(12 * 3600);

scenario(
  'nothing goes while the window is closed, and the machine is replaced once it opens',
  // With this TTL, only the opening itself can wake the XR in time.
  { kind: 'XWindow', entry: { ...replace, window: closed.window }, input: { ttl: '1h' } },
  async (scene) => {
    const [xr] = scene.xrs;
    await scene.publish('second');
    const message = await scene.reported(xr, 'AwaitingWindow');
    expect(message).toContain(closed.opening.toISOString().replace('.000', ''));
    await scene.reconcile();
    scene.expectUntouched();
    expect(scene.ticketChanges()).toEqual([]);

    const { opening, window } = windowIn(5);
    await scene.setEntry({ window });
    await scene.converged('second');
    const { deleted } = scene.provider.history();
    expect(deleted).toHaveLength(1);
    expect(Date.parse(deleted[0].metadata.deletionTimestamp)).toBeGreaterThanOrEqual(opening.getTime());
  },
);

/** Every version of a machine, down to the deletion of its object, named a Secret that was there to read. */
function expectSecretsOutlived(scene, secretNameOf) {
  const deletions = scene.secretChanges().filter(({ object }) => object.metadata.deletionTimestamp);
  expect(deletions).not.toEqual([]);
  for (const { object: secret, revision } of deletions) {
    const uses = scene.machineChanges().filter(({ object }) => secretNameOf(object) === secret.metadata.name);
    const owned = scene.machineChanges().filter(({ object }) => ownerOf(object).uid === ownerOf(secret).uid);
    const movedOn = owned.find((it) => it.revision > uses.at(-1).revision);
    expect(revision).toBeGreaterThan(movedOn.revision);
  }
}

scenario(
  'a jet Equinix Device is reinstalled in place, from a new Secret',
  {
    kind: 'XReinstall',
    scope: 'Cluster',
    machine: '(jet)',
    entry: { onChange: 'Reinstall', settle: '2s' },
    count: 2,
  },
  async (scene) => {
    const secretNameOf = (device) => device.spec.forProvider.userDataSecretRef.name;
    const before = scene.xrs.map(scene.machineOf);
    await scene.publish('second');
    await scene.converged('second');

    const after = scene.xrs.map(scene.machineOf);
    expect(after.map(uidOf)).toEqual(before.map(uidOf));
    for (const [index, device] of after.entries()) {
      expect(before[index].spec.forProvider.reinstall).toBeUndefined();
      expect(device.spec.forProvider.reinstall).toEqual({ enabled: false });
      expect(secretNameOf(device)).not.toBe(secretNameOf(before[index]));
      expect(mark(device, 'hash')).not.toBe(mark(before[index], 'hash'));
    }
    await eventually(async () =>
      expect(names(await scene.secrets())).toEqual(after.map(secretNameOf).sort()),
    );
    await scene.reconcile();
    // Each change of the spec would be a reinstall while the option is on.
    const updated = scene.provider.history().updated.filter(({ spec }) => spec.forProvider.reinstall.enabled);
    expect(owners(updated)).toEqual(names(scene.xrs));
    expect(scene.mostAdmitted()).toBe(1);

    // The provider would read a Secret that is not there yet as empty.
    for (const device of updated) {
      const added = scene.secretChanges().find(({ object }) => object.metadata.name === secretNameOf(device));
      expect(added.revision).toBeLessThan(Number(device.metadata.resourceVersion));
    }
    expectSecretsOutlived(scene, secretNameOf);
  },
);

scenario(
  'an ORC Server is replaced, and its old Secret goes after it',
  { kind: 'XOrc', machine: 'ORC', entry: replace, count: 2 },
  async (scene) => {
    const secretNameOf = (server) => server.spec.resource.userData.secretRef;
    await scene.publish('second');
    await scene.converged('second');
    const inUse = scene.provider.machines().map(secretNameOf).sort();
    await eventually(async () => expect(names(await scene.secrets())).toEqual(inUse));

    const { deleted, updated, minReady } = scene.provider.history();
    expect(owners(deleted)).toEqual(names(scene.xrs));
    expect({ updated, minReady }).toEqual({ updated: [], minReady: 1 });
    expectSecretsOutlived(scene, secretNameOf);
  },
);

for (const options of [
  { kind: 'XMarkInline', machine: 'InstanceV2', scope: 'Namespaced' },
  { kind: 'XMarkSecret', machine: '(jet)', scope: 'Cluster' },
] as const) {
  scenario(
    `Annotate holds ${options.machine}, which comes back new when it is deleted by hand`,
    { ...options, entry: { onChange: 'Annotate' } },
    async (scene) => {
      const [xr] = scene.xrs;
      await scene.publish('second');
      await scene.reported(xr, 'ReinstallRequired');
      await scene.reconcile();
      scene.expectUntouched();

      const marked = scene.machineOf(xr);
      await deleteByHand(scene.kube, xr, marked);
      await scene.converged('second');
      expect(mark(scene.machineOf(xr), 'hash')).toBe(mark(marked, 'reinstall'));
      const { created, overlaps } = scene.provider.history();
      expect(created).toHaveLength(1);
      expect(overlaps).toEqual([]);
      scene.provider.reset();
    },
  );
}
