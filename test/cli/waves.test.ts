// What the commands show and do while a change is held: by a wave, by a failure or by the switch.
import { afterEach, expect, jest, test } from '@jest/globals';
import { markOf, stepOf } from '../fake-cluster/world.js';
import { fleet } from './fleet.js';
import { edit, pluginOn } from './plugin.js';

afterEach(() => jest.restoreAllMocks());

const waves = [
  { name: 'dev', namespaces: ['team-b'], bake: '5m' },
  { name: 'prod', namespaces: ['team-a'] },
];
const hooks = { verify: { manifest: { apiVersion: 'batch/v1', kind: 'Job' } } };

/** The order of the waves is not that of the XRs' names. */
async function twoWaves(entry = {}) {
  const scene = await fleet({ settle: '0s', ...entry }, ['a'], { waves });
  const dev = scene.world.addComposite({ metadata: { namespace: 'team-b' } });
  await scene.world.settle();
  return { ...scene, dev, prod: scene.xr };
}

const hidesDev = ({ metadata }) => metadata.namespace === 'team-b';

test('status groups a fleet by wave, and says what each waits for', async () => {
  const { change, status, objects } = await twoWaves();
  await change();
  const { stdout } = await status(objects(), '--all');
  expect(stdout.split('\n\n').map((block) => block.split('\n').map((row) => row.split(/ {2,}/)))).toEqual([
    [['1 of 2 current']],
    [
      ['WAVE', 'CURRENT', 'WAITING FOR'],
      ['dev', '1 of 1', '-'],
      ['prod', '0 of 1', 'dev (1 of 1 XRs done, baking until 2026-01-05T12:05:00Z)'],
    ],
    [
      ['WAVE', 'XR', 'MACHINE', 'STATE', 'RUNS'],
      ['dev', 'team-b/web', 'a', 'Current', expect.stringMatching(/^baseline=/)],
      ['prod', 'team-a/web', 'a', 'AwaitingWave', expect.stringMatching(/^baseline=/)],
    ],
    [
      ['WAVE', 'XR', 'MACHINE', 'STATE', 'FOR', 'CHANGED', 'NEXT'],
      ['prod', 'team-a/web', 'a', 'AwaitingWave', '0s', 'baseline', 'wait for the earlier waves'],
      [''],
    ],
  ]);
});

test('an XR stays in its wave while its machine is gone', async () => {
  const { change, objects, report } = await twoWaves({ settle: '1m' });
  await change();
  const given = objects().filter((it) => !(hidesDev(it) && it.kind === 'InstanceV2'));
  expect((await report(given)).waves.map(({ name }) => name)).toEqual(['dev', 'prod']);
});

test('--watch goes on while a wave bakes', async () => {
  const scene = await twoWaves();
  edit(scene.world);
  expect(await pluginOn(scene).watch()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/baking until[^]*2 of 2 current/),
  });
});

test('--watch exits 3 when the wave before waits for a person', async () => {
  const scene = await twoWaves({ approval: 'Manual' });
  await scene.change();
  scene.world.approve(scene.prod);
  expect(await pluginOn(scene).watch()).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('dev (0 of 1 XRs done)'),
  });
});

test.each(['Automatic', 'Manual'])(
  'under %s approval, only --skip-waves lets a change go ahead of the wave before',
  async (approval) => {
    const scene = await twoWaves({ approval });
    await scene.change();
    const plugin = pluginOn(scene, { lag: 0, hides: hidesDev });
    const outdated = async () => {
      await scene.world.settle();
      return (await scene.report()).outdated.filter(({ wave }) => wave === 'prod');
    };
    expect((await plugin.approve()).status).toBe(0);
    expect(await outdated()).toMatchObject([{ state: 'AwaitingWave' }]);
    expect(markOf(scene.world.api.get(scene.prod), 'skip-waves')).toBeUndefined();

    expect((await plugin.approve({ skipWaves: true })).status).toBe(0);
    expect(await outdated()).toEqual([]);
  },
);

test('--skip-waves also approves', async () => {
  const scene = await twoWaves({ approval: 'Manual' });
  await scene.change();
  await pluginOn(scene, { lag: 0, hides: hidesDev }).approve({ skipWaves: true });
  await scene.world.settle();
  expect((await scene.report()).outdated).toMatchObject([{ wave: 'dev', state: 'AwaitingApproval' }]);
});

test('a second edit that awaits a wave during a turn is no stall, and asks for no approval', async () => {
  const { change, publish, wait, report } = await twoWaves({ settle: '1m' });
  await change();
  await wait(1);
  await wait(5);
  await publish('#!/bin/sh\necho third\n');
  const { ok, outdated } = await report();
  expect([ok, outdated[1]]).toMatchObject([
    true,
    { inTurn: true, waveToken: expect.any(String), next: 'wait' },
  ]);
});

test("status says which failure halts an XR, with the commands for that turn's hook", async () => {
  const scene = await twoWaves({ hooks });
  const { world } = scene;
  world.jobs.outcome = () => 'Fail';
  await scene.change();
  const job = world.hooks().find((it) => stepOf(it) === 'verify').metadata.name;
  const ticket = world.tickets()[0].metadata.name;

  const { status, stdout } = await pluginOn(scene, { lag: 0, hides: hidesDev }).watch();
  expect(status).toBe(3);
  expect(stdout).toMatch(/\(Halted\)\n.* has failed on a of team-b\/web\. Correct or revert it/);
  expect(stdout).toContain(`The ticket team-b/${ticket} records a failed turn`);
  expect(stdout.match(/To .*/g)).toEqual([
    'To see what it waits for: kubectl userdata status xserver.example.org web -n team-b',
    `To read the hook's log: kubectl logs job.batch/${job} -n team-b`,
    `To run it again: kubectl delete job.batch/${job} -n team-b`,
    `To let the change go on, whatever state its machine is in: kubectl delete configmap ${ticket} -n team-b`,
  ]);

  world.jobs.outcome = () => 'Succeed';
  world.api.delete(world.tickets()[0]);
  await scene.wait(1);
  await scene.wait(5);
  expect((await scene.report()).finished).toBe(true);
});

test('under the switch, status says how to go on, and blames no turn that is running to its end', async () => {
  const scene = await twoWaves({ settle: '1h' });
  await scene.change();
  scene.world.putSource('ConfigMap', { namespace: 'crossplane-system', name: 'userdata-halt' }, {});
  await scene.world.settle();
  const { stdout } = await pluginOn(scene, { hides: hidesDev }).status();
  expect(stdout).toMatch(/a +Halted [^]*To go on: kubectl userdata resume\n$/);
});

test('a paused XR is shown to keep its turn', async () => {
  const { world, xr, change, report } = await fleet({}, ['a']);
  await change();
  world.api.patch(xr, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  expect(await report()).toMatchObject({
    progressing: false,
    outdated: [{ next: 'resume its XR, which is paused and still has the turn' }],
  });
});

test('a new machine is not current until it has been verified', async () => {
  const { world, status, report, wait } = await fleet(
    { hooks: { verify: { ...hooks.verify, onCreate: true } } },
    ['a'],
  );
  world.jobs.outcome = () => 'Hang';
  world.addComposite({ metadata: { name: 'new' } });
  await world.settle();
  expect(await report()).toMatchObject({
    current: 1,
    progressing: true,
    finished: false,
    outdated: [{ state: 'Verifying', inTurn: false }],
  });

  world.jobs.outcome = () => 'Fail';
  await wait(1);
  expect(await status()).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Verifying .* see UserDataStalled below[^]*kubectl logs job/),
  });
});
