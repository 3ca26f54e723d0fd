// The plugin's commands on the fake cluster, where a test decides when Crossplane gets round to an XR.
import { afterEach, expect, jest, test } from '@jest/globals';
import { approve } from '../../src/cli/kubectl/approve.js';
import { Refresh } from '../../src/cli/kubectl/refresh.js';
import { Selection } from '../../src/cli/kubectl/selection.js';
import { status } from '../../src/cli/kubectl/status.js';
import { readFleet } from '../../src/cli/status/fleet.js';
import { jsonValue } from '../../src/model/json-value.js';
import { GROUP, markOf } from '../fake-cluster/world.js';
import { fleet } from './fleet.js';

afterEach(() => jest.restoreAllMocks());

const edit = (world) =>
  world.putSource('ConfigMap', { namespace: 'platform', name: 'boot' }, { userdata: '#!/bin/sh\n' });

/** Each read takes 10 seconds. Crossplane does nothing during the first `lag` of them. */
function pluginOn(
  { world, objects },
  { lag = 3, hides = (_object) => false, meanwhile = (_read) => {} } = {},
) {
  jest.spyOn(Date, 'now').mockImplementation(() => world.clock.now);
  const annotate = (object, key, value) =>
    world.api.patch(object, { metadata: { annotations: { [key]: value } } });
  const kubectl = {
    get: (type, name) =>
      (type === 'ConfigMap'
        ? world.tickets()
        : world.composites().filter((it) => it.metadata.name === name)
      ).map(jsonValue),
    getEach: (addresses) => addresses.flatMap((it) => world.api.get(it) ?? []).map(jsonValue),
    runOn: (addresses, _verb, _flag, pair) =>
      addresses.forEach((it) => annotate(it, ...(pair.split('=') as [string, string]))),
    run(_verb, _type, name, ...flags) {
      const { path, value } = JSON.parse(flags.at(-1).slice('--patch='.length)).at(-1);
      annotate(
        world.composites().find((it) => it.metadata.name === name),
        path.split('/').at(-1).replace('~1', '/'),
        value,
      );
    },
  };
  const output = { stdout: '', stderr: '' };
  const terminal = {
    print: (line) => (output.stdout += `${line}\n`),
    remark: (line) => (output.stderr += `${line}\n`),
  };
  let reads = 0;
  const selection = Object.assign(Object.create(Selection.prototype), {
    kubectl,
    terminal,
    read() {
      const seen = objects()
        .filter((it) => !hides(it))
        .map(jsonValue);
      const xrs = seen.filter((it) => it.at(['kind']).text() === 'XServer');
      return { xrs, fleet: readFleet(seen), isPartial: false };
    },
    async readAgain() {
      world.clock.now += 10_000;
      meanwhile(++reads);
      if (reads > lag) await world.settle();
      return this.read();
    },
  });
  const running =
    (command, usual) =>
    async (flags = {}) => ({ status: await command(selection, { ...usual, ...flags }), ...output });
  return {
    status: running(status, { output: 'text' }),
    watch: running(status, { output: 'text', watch: true, timeout: 600_000 }),
    approve: running(approve, { yes: true }),
  };
}

const quick = { settle: '15s' };
const manual = { ...quick, approval: 'Manual' };

test('--watch does not end on a report from before an edit', async () => {
  const scene = await fleet(quick, ['a']);
  edit(scene.world);
  expect(await pluginOn(scene).watch()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^1 of 1 current\n[^]*Settling[^]*1 of 1 current\n$/),
  });
});

test('--watch does not end on a report from before an approval', async () => {
  const scene = await fleet(manual, ['a']);
  await scene.change();
  scene.world.approve(scene.xr);
  expect(await pluginOn(scene).watch()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/1 of 1 current\n$/),
  });
});

test.each([
  [manual, 3],
  [{ onChange: 'Annotate' }, 3],
  [{ onChange: 'Ignore' }, 0],
])('after an edit under %j, --watch exits %i', async (entry, code) => {
  const scene = await fleet(entry, ['a']);
  edit(scene.world);
  expect(await pluginOn(scene).watch()).toMatchObject({ status: code, stderr: '' });
});

test('--watch exits 1 when an XR never answers', async () => {
  expect(await pluginOn(await fleet(), { lag: Infinity }).watch()).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^No fresh report came from XServer team-a\/web\./),
  });
});

test('--watch waits for an XR that Crossplane has not reconciled yet', async () => {
  const scene = await fleet({}, ['a']);
  const meanwhile = (read) => read === 2 && scene.world.addComposite({ metadata: { name: 'new' } });
  const plugin = pluginOn(scene, { lag: Infinity, meanwhile });
  const watched = plugin.watch();
  await scene.world.reconcile(scene.xr);
  expect(await watched).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('from XServer team-a/new.'),
  });
});

test("a request that someone else's has overwritten is made again", async () => {
  const scene = await fleet();
  const meanwhile = (read) =>
    read === 1 &&
    scene.world.api.patch(scene.xr, { metadata: { annotations: { [`${GROUP}/refresh`]: 'other' } } });
  expect(await pluginOn(scene, { lag: 0, meanwhile }).watch()).toMatchObject({ status: 0, stderr: '' });
});

test('a request goes through the claim, behind any approval that is on its way', () => {
  const claimRef = { apiVersion: 'example.org/v1', kind: 'Server', namespace: 'team-a', name: 'web' };
  const runOn = jest.fn((..._args) => '');
  new Refresh({ runOn }).poll([
    jsonValue({ kind: 'XServer', metadata: { name: 'web-x7' }, spec: { claimRef } }),
  ]);
  expect(runOn.mock.calls[0][0]).toMatchObject([
    { kind: 'Server', metadata: { namespace: 'team-a', name: 'web' } },
  ]);
});

test('approve waits for the XRs to notice an edit', async () => {
  const scene = await fleet(manual, ['a']);
  edit(scene.world);
  expect(await pluginOn(scene).approve()).toMatchObject({ status: 0, stderr: '' });
  expect(markOf(scene.world.api.get(scene.xr), 'approve')).toMatch(/^[0-9a-f]{16}$/);
});

test.each([
  ['an XR does not answer', { lag: Infinity }, 'No fresh report'],
  ['it cannot see the machines', { hides: ({ kind }) => kind === 'InstanceV2' }, 'Not every machine'],
])('approve exits 1 when %s', async (_, options, words) => {
  const scene = await fleet(manual, ['a']);
  edit(scene.world);
  expect(await pluginOn(scene, options).approve()).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test("status shows a deleted XR's ticket though every machine is current, and a live XR's only when it is waited for", async () => {
  const scene = await fleet({}, ['a']);
  const { world, xr } = scene;
  await scene.change();
  const later = world.addComposite({ metadata: { name: 'later' } });
  await world.settle();
  const hides = (it) =>
    it.metadata.uid === xr.metadata.uid || it.metadata.ownerReferences?.[0].uid === xr.metadata.uid;
  const shown = async () => (await pluginOn(scene, { hides }).status()).stdout;
  expect(await shown()).toBe('1 of 1 current\n');

  world.api.patch(later, { metadata: { annotations: { [`${GROUP}/rebuild`]: 'a=now' } } });
  await world.settle();
  expect(await shown()).toContain(
    'To see what it waits for: kubectl userdata status xserver.example.org web -n team-a',
  );

  world.api.patch(later, { metadata: { annotations: null } });
  await world.settle();
  world.api.delete(xr);
  world.addComposite({ metadata: { name: 'web' } });
  const [{ metadata }] = world.tickets();
  expect(await shown()).toMatch(
    new RegExp(
      `^1 of 1 current\n[^]*of web, which no longer exists[^]*: kubectl delete configmap ${metadata.name} -n team-a\n$`,
    ),
  );
});
