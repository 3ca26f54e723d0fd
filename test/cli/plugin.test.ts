import { afterEach, expect, jest, test } from '@jest/globals';
import { mustStay } from '../../src/cli/kubectl/forget.js';
import { Refresh } from '../../src/cli/kubectl/refresh.js';
import { jsonValue } from '../../src/model/json-value.js';
import { GROUP, markOf } from '../fake-cluster/world.js';
import { fleet } from './fleet.js';
import { edit, pluginOn } from './plugin.js';

afterEach(() => jest.restoreAllMocks());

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
  const runOn = jest.fn<(...args: unknown[]) => string>(() => '');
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

test.each([
  ['userdata-web', 'web', true],
  ['userdata-left-the-composition', 'web', true],
  ['userdata-report', 'web', false],
  ['userdata-kept', 'web', false],
  ['userdata-report', 'Report', true],
])('remove-step keeps the Secret %s beside the machine %s: %s', (prefix, machine, stays) => {
  const machines = new Map([[machine, jsonValue({ metadata: { name: 'web-x7' } })]]);
  expect(mustStay(`${prefix}-0123456789abcdef`, machines)).toBe(stays);
});
