// What the function composes, before a real API server that has each kind's CRD.
import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { kindFinder } from '../../src/kinds/index.js';
import { jsonValue } from '../../src/model/json-value.js';
import { functionUserdata } from '../cli/run.js';
import { EXCLUSIVE, instance, machineWith, PROTECTIONS, STATES } from '../kinds/settings.js';
import { EXAMPLES, readYaml } from '../support/examples.js';
import { unwrapped } from '../support/kinds/decoding.js';
import { guestOf, inObject, kindRow, machineOf, manifestIn } from '../support/kinds/machines.js';
import { KIND_ROWS, OBJECT_VERSIONS } from '../support/kinds/table.js';
import { connect } from '../support/server.js';
import { customCrds } from './crds/stand-ins.js';
import { startApiServer } from './support/cluster.js';
import { crdType, realCrds, storeAs } from './support/crds.js';
import { startFunction } from './support/functions.js';
import type { Kube } from './support/kube.js';
import { namespace } from './support/manifests.js';
import { Group } from './support/processes.js';

const HOME = 'team-a';
const FIRST = '#cloud-config\nruncmd:\n- echo "grüß ${HOME}"\n';
const SECOND = '#cloud-config\npackages: [caddy]\n';
const OTHER = '{"links": []}';

const group = new Group();
let kube: Kube;
let userdata: ReturnType<typeof connect>;

beforeAll(async () => {
  ({ kube } = group.add(await startApiServer()));
  await Promise.all([HOME, 'machines', 'crossplane-system'].map((name) => kube.apply(namespace(name))));
  const { address } = group.add(await startFunction('function-userdata'));
  userdata = connect(Number(address.split(':')[1]));
});
afterAll(() => {
  userdata?.close();
  return group.stop();
});

/** Applies a resource, and the manifest in it as provider-kubernetes would. Gives it as it is read back. */
async function store(resource) {
  if (resource.kind === 'Object') await store(manifestIn(resource));
  if (resource.apiVersion !== 'v1') await storeAs(kube, resource);
  const stored = await kube.get(await kube.apply(resource));
  // A resourceVersion is a condition of the write, and moves with it.
  const { resourceVersion } = stored.metadata;
  expect(stored).toMatchObject({ ...resource, metadata: { ...resource.metadata, resourceVersion } });
  return stored;
}

let machineCount = 0;

/** Gives a function that runs the step with an input's entry, stores the result, and gives the guest's text. */
function reconcilerOf(row, bare) {
  const name = `machine-${++machineCount}`;
  const machine = structuredClone(bare);
  for (const part of new Set([machine, manifestIn(machine)])) {
    const scope = { ...OBJECT_VERSIONS, ...row.apiVersions }[part.apiVersion];
    part.metadata = { ...(scope === 'Namespaced' && { namespace: HOME }), ...part.metadata, name };
  }
  const composite = { resource: { apiVersion: 'example.org/v1', kind: 'XServer', metadata: { name } } };
  const observed = {};

  return async (text: string, onChange = 'Annotate', format = 'Auto') => {
    const entry = {
      userData: [{ inline: text }],
      ...(row.otherChannel && { [row.otherChannel]: [{ inline: OTHER }] }),
      onChange,
      format,
    };
    const request = {
      capabilities: true,
      input: { apiVersion: 'userdata.fn.crossplane.io/v1beta1', kind: 'Input', machines: [entry] },
      observed: { composite, resources: observed },
      desired: { resources: { machine: { resource: machine } } },
    };
    // Before a live machine is written to, the function asks whether there is a halt. There is none.
    const asked = Object.keys((await userdata.run(request)).requirements.resources);
    const requiredResources = Object.fromEntries(asked.map((it) => [it, []]));
    const { desired, conditions } = await userdata.run({ ...request, requiredResources });
    expect(conditions[0]).toMatchObject({ type: 'UserDataReady', reason: 'Available' });

    const stored = [];
    for (const [key, { resource }] of Object.entries(desired.resources)) {
      observed[key] = { resource: await store(resource) };
      stored.push(observed[key].resource);
    }
    const guest = guestOf(observed.machine.resource, stored);
    if (row.otherChannel) expect(String(guest[row.otherChannel])).toBe(OTHER);
    return unwrapped(guest.userData);
  };
}

function undeclaredFields(value, schema, path: string): string[] {
  if (schema === undefined) return [path];
  if (Array.isArray(value)) return value.flatMap((item) => undeclaredFields(item, schema.items, `${path}[]`));
  const isOpen = schema.type === 'object' && !schema.properties;
  if (typeof value !== 'object' || isOpen) return [];
  return Object.keys(value).flatMap((key) =>
    undeclaredFields(value[key], schema.properties?.[key], `${path}.${key}`),
  );
}

/** A folder that was downloaded before a kind was added lacks that kind's CRD. */
const hasRealCrd = (apiVersion: string, kind: string) =>
  process.env.USERDATA_TEST_CRDS.split(':').some((folder) =>
    existsSync(`${folder}/${apiVersion.split('/')[0]}_${kind.toLowerCase()}s.yaml`),
  );

function schemaOf(crds, apiVersion: string, kind: string) {
  const [group, version] = apiVersion.split('/');
  const crd = crds.find(({ spec }) => spec.group === group && spec.names.kind === kind);
  return crd.spec.versions.find(({ name }) => name === version).schema.openAPIV3Schema;
}

const IGNITION = '{"ignition": {"version": "3.4.0"}}';
const sysprep = instance({ volumes: [{ name: 'answers', sysprep: {} }] });
const OTHER_READERS = [
  ...['KubeVirt', 'VM Operator', 'vspherevm'].map((title) => ['Ignition', title, {}, IGNITION, 'Auto']),
  ['an answer file', 'KubeVirt', sysprep, '<unattend></unattend>', 'Opaque'],
];

const versionsOf = (row) => Object.keys(row.apiVersions).map((apiVersion) => ({ row, apiVersion }));

describe(realCrds ? "the kinds' real CRDs" : 'stand-in CRDs, which accept any field', () => {
  test('serve the versions in the table of kinds, and no others', async () => {
    const served = (await kube.list(crdType))
      .filter(({ metadata }) => !customCrds.some((it) => it.metadata.name === metadata.name))
      .flatMap(({ spec }) =>
        spec.versions
          .filter((version) => version.served)
          .map((version) => `${spec.names.kind} ${spec.group}/${version.name} ${spec.scope}`),
      );
    const listed = [...KIND_ROWS, { kind: 'Object', apiVersions: OBJECT_VERSIONS }].flatMap(
      ({ kind, apiVersions }) => Object.entries(apiVersions).map((it) => [kind, ...it].join(' ')),
    );

    expect(served.sort()).toEqual(listed.sort());
  });

  describe.each(KIND_ROWS.flatMap(versionsOf))('$row.title in $apiVersion', ({ row, apiVersion }) => {
    test('is stored whole when it is created, and after its content changes', async () => {
      const reconcile = reconcilerOf(row, machineOf(row, apiVersion));
      const takesChanges = ['Harmless', 'Template'].includes(row.change);

      expect(await reconcile(FIRST)).toBe(FIRST);
      expect(await reconcile(SECOND)).toBe(takesChanges ? SECOND : FIRST);
      if (row.change === 'Changeable') expect(await reconcile(SECOND, 'Update')).toBe(SECOND);
    });

    test(`is stored whole with content ${row.gzips ? 'that must be gzipped' : 'near its limit'}`, async () => {
      const size = row.gzips ? row.limit + 1 : row.limit - OTHER.length;
      const large = '#!/bin/sh\n# '.padEnd(size, 'x');

      // Not toBe, whose report of a difference would be a megabyte long.
      expect((await reconcilerOf(row, machineOf(row, apiVersion))(large)) === large).toBe(true);
    });

    if (realCrds && hasRealCrd(apiVersion, row.kind)) {
      test('is refused with a field that it lacks', async () => {
        const machine = { ...machineOf(row, apiVersion), metadata: { name: 'stray', namespace: HOME } };
        (machine.spec.forProvider ?? machine.spec).userdataConfigMapRef = { name: 'boot' };

        await expect(kube.apply(machine)).rejects.toThrow('userdataConfigMapRef');
      });
    }
  });

  test.each(OTHER_READERS)('take %s for a %s', async (_, title, spec, content, format) => {
    const reconcile = reconcilerOf({ ...kindRow(title), otherChannel: undefined }, machineWith(title, spec));

    expect(await reconcile(content, 'Annotate', format)).toBe(content);
  });

  if (realCrds) {
    test("declare each kind's default address", async () => {
      const crds = await kube.list(crdType);
      const undeclared = KIND_ROWS.flatMap(versionsOf).flatMap(({ row, apiVersion }) => {
        const { address = [] } = kindFinder()(jsonValue(machineOf(row, apiVersion)));
        const fields = address.reduceRight((it, key) => (typeof key === 'number' ? [it] : { [key]: it }), '');
        return undeclaredFields(fields, schemaOf(crds, apiVersion, row.kind), `${row.kind} ${apiVersion}`);
      });

      expect(undeclared).toEqual([]);
    });

    test('declare every field that the tests of settings use', async () => {
      const crds = await kube.list(crdType);
      const machines = [
        ...[...PROTECTIONS, ...EXCLUSIVE].map(([title, spec]) => machineWith(title, spec)),
        ...STATES.map(([title, spec, atProvider]) => ({
          ...machineWith(title, spec),
          status: { atProvider },
        })),
      ];
      const undeclared = machines.flatMap(({ apiVersion, kind, ...fields }) =>
        undeclaredFields(fields, schemaOf(crds, apiVersion, kind), `${kind} ${apiVersion}`),
      );

      expect(undeclared).toEqual([]);
    });
  }

  describe.each(Object.keys(OBJECT_VERSIONS))('an Object of %s', (apiVersion) => {
    // An inline kind adds nothing to what an Object must store, so one stands for them all.
    const rows = [KIND_ROWS.find((row) => !row.usesSecret), ...KIND_ROWS.filter((row) => row.usesSecret)];

    test.each(rows)('is stored whole with its manifest: $title', async (row) => {
      const reconcile = reconcilerOf(row, inObject(machineOf(row), apiVersion));

      expect(await reconcile(FIRST)).toBe(FIRST);
    });
  });

  test.each(EXAMPLES)('take all that the example %s composes, and prune nothing', async (example) => {
    const { stdout } = functionUserdata(['preview', `examples/${example}`, '--output', 'yaml']);
    const resources = readYaml(stdout);
    expect(resources).not.toEqual([]);

    for (const resource of resources) {
      // Crossplane would name and place it.
      const { namespaced } = await kube.discover(resource);
      const place = { name: `machine-${++machineCount}`, ...(namespaced && { namespace: HOME }) };
      await store({ ...resource, metadata: { ...place, ...resource.metadata } });
    }
  });
});
