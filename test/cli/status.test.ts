import { describe, expect, test } from '@jest/globals';
import { approvalOf } from '../../src/cli/kubectl/approve.js';
import { readFleet } from '../../src/cli/status/fleet.js';
import { jsonValue } from '../../src/model/json-value.js';
import { blockWith } from '../docs/pages.js';
import { GROUP, stepOf } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import { fleet } from './fleet.js';
import { runCommand } from './run.js';

const states = ({ outdated }) => outdated.map(({ machine, state }) => `${machine ?? 'XR'} ${state}`);
const withoutKind = (objects, kind) => objects.filter((it) => it.kind !== kind);
const gate = { manifest: { apiVersion: 'v1', kind: 'ConfigMap' } };

test('a fleet that is current gets one line', async () => {
  expect(await (await fleet()).status()).toEqual({ status: 0, stdout: '3 of 3 current\n', stderr: '' });
});

test('a rollout in progress looks as the manual shows it', async () => {
  const { change, wait, status, report } = await fleet();
  await change();
  await wait(5);
  await wait(3);
  expect(await status()).toEqual({ status: 0, stdout: blockWith('text', 'AwaitingTurn'), stderr: '' });
  expect(await report()).toMatchObject({
    machines: 3,
    current: 1,
    ok: true,
    progressing: true,
    problems: [],
  });
});

test.each(['DeleteFirst', 'CreateFirst'])(
  'under %s the total is right after every reconcile',
  async (strategy) => {
    const { world, xr, objects, report } = await fleet({ strategy, settle: '0s' }, ['a', 'b']);
    world.putSource('ConfigMap', { namespace: 'platform', name: 'boot' }, { userdata: '#!/bin/sh\n' });
    const seen = [];
    do {
      await world.reconcile(xr);
      world.runControllers();
      seen.push(await report(objects()));
    } while (seen.at(-1).progressing && seen.length < 200);

    expect(seen.filter(({ machines, ok }) => machines !== 2 || !ok)).toEqual([]);
    expect([...new Set(seen.map(({ current }) => current))]).toEqual([0, 1, 2]);
    expect(world.tickets()).toEqual([]);
  },
);

test('a change that awaits approval has its token and its age, and is no failure', async () => {
  const { change, wait, status, report } = await fleet({ approval: 'Manual' }, ['a']);
  await change();
  await wait(3 * 24 * 60);
  expect(await status()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/ a +AwaitingApproval +3d +baseline +kubectl userdata approve\n/),
  });
  expect(await report()).toMatchObject({
    progressing: false,
    outdated: [{ token: expect.stringMatching(/^[0-9a-f]{16}$/) }],
  });
});

test.each([
  ['Annotate', 'ReinstallRequired'],
  ['Ignore', 'Ignored'],
])('under %s a changed machine is %s, and nothing is under way', async (onChange, state) => {
  const { change, report } = await fleet({ onChange }, ['a']);
  await change();
  expect(await report()).toMatchObject({ current: 0, ok: true, progressing: false, outdated: [{ state }] });
});

describe('exits 1, with the cause,', () => {
  test('when user data is not ready', async () => {
    const { publish, status, report } = await fleet();
    await publish('canary: no header\n');
    expect(await status()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /\nteam-a\/web: UserDataReady is False \(InvalidContent\)\n {2}.*no header/,
      ),
    });
    expect(states(await report())).toEqual(['XR SourceUnavailable']);
  });

  test('when a correction awaits approval during a turn, and no longer once it is approved', async () => {
    const { world, xr, change, publish, status } = await fleet({ approval: 'Manual' }, ['a']);
    await change();
    world.approve(xr);
    await world.settle();
    await publish('#!/bin/sh\necho corrected\n');
    expect(await status()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Settling .* kubectl userdata approve/),
    });

    world.approve(xr);
    for (let round = 0; round < 6; round++) {
      await world.reconcile(xr);
      expect((await status()).status).toBe(0);
    }
  });

  test('when a turn is past its deadline', async () => {
    const { change, wait, status, report } = await fleet({ hooks: { drain: gate } }, ['a']);
    await change();
    expect(await status()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Draining .* wait for the drain hook/),
    });
    await wait(61);
    expect(await status()).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('UserDataStalled is True (DeadlineExceeded)'),
    });
    expect((await report()).progressing).toBe(false);
  });

  test("when the XR fails to reconcile, without Crossplane's message, which may quote content", async () => {
    const { objects, status } = await fleet();
    const [xr, ...rest] = structuredClone(objects());
    Object.assign(
      xr.status.conditions.find(({ type }) => type === 'Synced'),
      { status: 'False', reason: 'ReconcileError', message: 'canary' },
    );
    expect(await status([xr, ...rest])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Synced is False (ReconcileError)'),
    });
  });
});

describe('it shows what it can of', () => {
  test('machines and tickets without their XR', async () => {
    const { change, objects, report } = await fleet();
    await change();
    expect((await report(withoutKind(objects(), 'XServer'))).outdated).toEqual((await report()).outdated);
  });

  test('an XR without its machines', async () => {
    const { world, change, status } = await fleet();
    await change();
    expect((await status(world.composites())).stdout).toMatch(
      /^No machines were found[^]*team-a\/web +- +Replacing/,
    );
  });

  test('an XR and its claim, once', async () => {
    const { world, publish, report } = await fleet();
    await publish('no header');
    const [{ status, kind }] = world.composites();
    const xr = { apiVersion: 'example.org/v1', kind, metadata: { name: 'web-x7' }, status };
    const claim = {
      ...xr,
      kind: 'Server',
      metadata: { name: 'web', namespace: 'a' },
      spec: { resourceRef: { kind, name: 'web-x7' } },
    };
    expect((await report([claim, xr])).problems).toMatchObject([{ xr: { name: 'web-x7' } }]);
    expect((await report([claim])).problems).toMatchObject([{ xr: { name: 'web', namespace: 'a' } }]);
  });

  test('XRs of one name in two namespaces', async () => {
    const { world, change, report } = await fleet({ approval: 'Manual' }, ['a']);
    await change();
    world.addComposite({ metadata: { namespace: 'team-b' } });
    await world.settle();
    expect(await report()).toMatchObject({
      machines: 2,
      current: 1,
      outdated: [{ xr: { namespace: 'team-a' } }],
    });
  });

  test('machines that have only the annotations of the first release, or damaged ones', async () => {
    const { report } = await fleet();
    const [hash, reinstall] = ['a', 'b'].map((digit) => `v1:${digit.repeat(64)}`);
    const machine = (name, annotations) => ({
      ...machineOf(kindRow('InstanceV2')),
      metadata: { name, annotations },
    });
    const given = [
      machine('a', { [`${GROUP}/hash`]: hash }),
      machine('b', { [`${GROUP}/hash`]: hash, [`${GROUP}/reinstall`]: reinstall }),
      machine('c', { [`${GROUP}/state`]: '{canary' }),
    ];
    expect(states(await report(given))).toEqual(['b ReinstallRequired', 'c Blocked']);
  });
});

test('files with nothing of the function give exit status 2', async () => {
  const { status } = await fleet();
  expect(await status([])).toMatchObject({ status: 2, stdout: '' });
  expect(await status([{ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' } }])).toMatchObject({
    status: 2,
    stdout: '',
  });
});

test('JSON may be larger than the limit on YAML', async () => {
  const { objects } = await fleet();
  const large = { apiVersion: 'v1', kind: 'Pod', numbers: Array(300_000).fill(1) };
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...objects(), large] });
  expect((await runCommand(['status', '-'], list)).stdout).toBe('3 of 3 current\n');
});

test('approve shows a blocked machine too, since the same token approves its change', async () => {
  const { world, xr, change, objects } = await fleet({ approval: 'Manual' }, ['a', 'b']);
  world.api.patch(world.resource(xr, 'b'), { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await change();
  const [{ tokens, machines }] = readFleet(objects().map(jsonValue)).flatMap((it) => approvalOf(it));
  expect([tokens.length, states({ outdated: machines })]).toEqual([1, ['a AwaitingApproval', 'b Blocked']]);
});

test('a failed hook comes with the commands that show its log and run it again', async () => {
  const verify = { manifest: { apiVersion: 'batch/v1', kind: 'Job' } };
  const { world, change, status } = await fleet({ hooks: { drain: verify, verify } }, ['a']);
  world.jobs.outcome = (job) => (stepOf(job) === 'verify' ? 'Fail' : 'Succeed');
  await change();
  const { name } = world.hooks().find((job) => stepOf(job) === 'verify').metadata;
  expect((await status()).stdout.match(/To .*/g)).toEqual([
    `To read the hook's log: kubectl logs job.batch/${name} -n team-a`,
    `To run it again: kubectl delete job.batch/${name} -n team-a`,
  ]);
});

test('XRs with the same problem share its message', async () => {
  const { world, publish, status } = await fleet();
  world.addComposite({ metadata: { namespace: 'team-b' } });
  await publish('no header');
  expect((await status()).stdout.match(/.*UserDataReady is False/g)).toEqual([
    'team-a/web, team-b/web: UserDataReady is False',
  ]);
});

test('--all gives the version that each machine runs, and not the one that it waits for', async () => {
  const { world, xr, change, wait, objects, status } = await fleet({}, ['a', 'b']);
  const rows = async () =>
    (await status(objects(), '--all')).stdout
      .split('\n\n')[1]
      .split('\n')
      .slice(1)
      .map((row) => row.split(/ +/).slice(1));
  const [[, , before]] = await rows();
  expect(before).toMatch(/^baseline=[0-9a-f]{16}$/);
  await change();
  await wait(1);
  const [a, b] = await rows();
  expect(b).toEqual(['b', 'AwaitingTurn', before]);
  expect(a).toEqual(['a', 'Settling', expect.stringMatching(/^baseline=/)]);
  expect(a[2]).not.toBe(before);

  world.api.patch(world.resource(xr, 'b'), {
    metadata: { annotations: { [`${GROUP}/hash`]: `v1:${'a'.repeat(64)}` } },
  });
  expect((await rows())[1][2]).toBe('-');
});

test('machines whose XR no longer has the step are not called current', async () => {
  const { objects, status } = await fleet();
  const [xr, ...rest] = structuredClone(objects());
  xr.status.conditions = xr.status.conditions.filter(({ type }) => !type.startsWith('UserData'));
  expect(await status([xr, ...rest])).toMatchObject({ status: 2, stdout: '' });
});
