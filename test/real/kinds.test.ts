// Every kind at once under Crossplane 2, which calls two replicas of the function in turn.
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { guestsIn } from '../support/examples.js';
import { guestOf, inObject, machineOf, rowOf } from '../support/kinds/machines.js';
import { KIND_ROWS, OBJECT_VERSIONS, CUSTOM_ROW } from '../support/kinds/table.js';
import { composed, defineComposite } from './support/composites.js';
import { eventually } from './support/eventually.js';
import { condition, namespace, paused, secret, secretType } from './support/manifests.js';
import type { InstalledFunction } from './support/packages.js';
import { Group } from './support/processes.js';
import { startProvider } from './support/provider.js';
import { sharedCluster, type SharedCluster } from './support/shared.js';
import { patchStep, userdataStep } from './support/steps.js';

const CONTENT = '#cloud-config\nruncmd:\n- echo "grüß ${HOME}"\n';
const ROWS = [...KIND_ROWS, CUSTOM_ROW];

let cluster: SharedCluster;
let userdata: InstalledFunction;
const running = new Group();

beforeAll(async () => {
  cluster = await sharedCluster(2);
  userdata = await cluster.ownFunction({ replicas: 2, args: ['--debug'] });
});
afterEach(() => running.stop());
afterAll(() => userdata?.stop());

/** The stored version of each group that an XR of this scope can compose. */
function versionsFor(xrScope: string, apiVersions: Record<string, string>) {
  const allowed = Object.keys(apiVersions).filter(
    (it) => xrScope === 'Cluster' || apiVersions[it] === xrScope,
  );
  return [...new Map(allowed.map((it) => [it.split('/')[0], it])).values()];
}

/** Each kind in each of its groups. In an Object, one inline kind stands for them all. */
function machinesFor(scope: string, home: string) {
  const objectVersions = versionsFor(scope, OBJECT_VERSIONS);
  const machines = ROWS.flatMap((row, index) => [
    ...versionsFor(scope, row.apiVersions).map((apiVersion) => machineOf(row, apiVersion)),
    ...(row.usesSecret || index === 0
      ? [inObject(machineOf(row), objectVersions[index % objectVersions.length])]
      : []),
  ]);
  return machines.map((machine) => {
    const namespaced =
      { ...rowOf(machine).apiVersions, ...OBJECT_VERSIONS }[machine.apiVersion] === 'Namespaced';
    return { ...machine, ...(scope === 'Cluster' && namespaced && { metadata: { namespace: home } }) };
  });
}

/** Waits until each replica has answered for an XR several times more, which its short TTL brings about. */
async function afterReconciles(xr) {
  const calls = () => userdata.processes().map((it) => it.log().split(`"name":"${xr.metadata.name}"`).length);
  const before = calls();
  await eventually(() => calls().every((count, replica) => count >= before[replica] + 3));
}

async function echoAsProvider(machine, others) {
  const echoed = structuredClone(machine);
  rowOf(machine).echo?.(echoed, guestOf(machine, others));
  await cluster.kube.patch(machine, { spec: echoed.spec });
  await cluster.kube.patch(machine, { status: echoed.status }, 'status');
}

test.each(['Namespaced', 'Cluster'] as const)(
  'a %s XR with every kind that it can compose settles, and then no object is written again',
  async (scope) => {
    const { kube } = cluster;
    const name = `every-kind-${scope.toLowerCase()}`;
    await kube.apply(namespace(name));
    await kube.apply(secret({ name: 'boot', namespace: name }, { userdata: CONTENT }));

    const machines = Object.fromEntries(
      machinesFor(scope, name).map((it, index) => [`machine-${index}`, it]),
    );
    const types = [...new Map(Object.values(machines).map((it) => [it.apiVersion + it.kind, it])).values()];
    const labelSelector = `crossplane.io/composite=${name}`;
    const provider = running.add(await startProvider(kube, types, { labelSelector, readyAfter: 0 }));
    const input = { ...CUSTOM_ROW.input, ttl: '1s' };
    const pipeline = [patchStep(machines), userdataStep(input, userdata.name)];
    const composite = await defineComposite(kube, { kind: `XEveryKind${scope}`, scope, pipeline });
    const xr = await kube.apply(
      composite.xr(
        { name, ...(scope === 'Namespaced' && { namespace: name }) },
        { userdataSecretRef: { name: 'boot', namespace: name } },
      ),
    );
    const objects = async () =>
      (await Promise.all([...types, secretType].map((type) => composed(kube, xr, type)))).flat();
    const versions = async () =>
      [await kube.get(xr), ...(await objects())].map(
        ({ kind, metadata }) => `${kind} ${metadata.name} ${metadata.resourceVersion}`,
      );

    await kube.waitFor(xr, 'UserDataReady');
    await eventually(() => provider.ready().filter(rowOf).length === Object.keys(machines).length);
    const created = await objects();
    for (const machine of created.filter((it) => it.kind !== 'Object' && rowOf(it))) {
      await echoAsProvider(machine, created);
    }
    await afterReconciles(xr);
    const settled = await versions();
    await afterReconciles(xr);

    expect(await versions()).toEqual(settled);
    expect(guestsIn(await objects(), undefined)).toEqual(
      Object.fromEntries(Object.keys(machines).map((key) => [key, { userData: CONTENT }])),
    );
    const last = await kube.get(xr);
    expect(
      ['Synced', 'UserDataReady', 'UserDataCurrent'].map((type) => condition(last, type).reason),
    ).toEqual(['ReconcileSuccess', 'Available', 'UpToDate']);
    // Its TTL would keep the machine busy during the next test.
    await kube.patch(xr, paused(true));
  },
);
