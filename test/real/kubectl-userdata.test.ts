// Runs the plugin through the real kubectl, against fleets that real Crossplane rolls out.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { expect } from '@jest/globals';
import { blockWith } from '../docs/pages.js';
import { eventually } from './support/eventually.js';
import { configMap, paused, resourceName } from './support/manifests.js';
import { pluginOnSharedCluster } from './support/plugin.js';
import { attempt } from './support/processes.js';
import { mark, owners, type Scene, uidOf } from './support/rollout.js';
import { printedCommand, rolloutSuite } from './support/rollout-suite.js';

const prefix = 'userdata.fn.crossplane.io';
const scenario = rolloutSuite();

const { plugin, shell, environment } = pluginOnSharedCluster();
const statusOf = async (args: string) => JSON.parse((await plugin(`status ${args} -o json`)).stdout);
const statesOf = async (args: string) => (await statusOf(args)).outdated.map(({ state }) => state);

/** Starts a command, and waits for its question. The function that it gives answers yes. */
async function asking(args: string) {
  const child = spawn('kubectl', ['userdata', ...args.split(' ')], {
    env: { ...process.env, ...environment() },
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const closed = once(child, 'close');
  await eventually(() => expect(stderr).toContain('[y/N]'));
  return async () => {
    child.stdin.end('y\n');
    return (await closed)[0];
  };
}

const annotate = (scene: Scene, object, annotations) =>
  scene.kube.patch(object, { metadata: { annotations } });

scenario(
  'status, approve and --watch take a fleet through a canary, a failure and its correction',
  { kind: 'XPlugin', count: 3, entry: { onChange: 'Replace', approval: 'Manual' } },
  async (scene) => {
    const [canary] = scene.xrs;
    expect(await plugin('status xplugin -A')).toEqual({ status: 0, stdout: '3 of 3 current\n', stderr: '' });
    expect((await plugin('status xplugin/xplugin-1 -n xplugin-b')).stdout).toBe('1 of 1 current\n');
    expect(await plugin('status xplugin -n default')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('-A'),
    });
    expect(await plugin('status xplugin -A --context missing')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('missing'),
    });

    await scene.kube.patch(canary, { metadata: { labels: { canary: 'true' } } });
    await annotate(scene, canary, { [`${prefix}/approve`]: 'earlier' });
    await scene.publish('broken');
    await eventually(async () =>
      expect(await statesOf('xplugin -A')).toEqual(Array(3).fill('AwaitingApproval')),
    );
    const [{ token }] = (await statusOf('xplugin -A')).outdated;

    expect(await plugin('status xplugin -A --watch')).toMatchObject({ status: 3, stderr: '' });

    for (const answer of ['', 'n\n']) {
      expect(await plugin('approve xplugin -A', answer)).toMatchObject({
        status: 1,
        stdout: expect.stringContaining(token),
      });
    }
    expect(mark(await scene.kube.get(canary), 'approve')).toBe('earlier');

    // Someone else adds a token while the question waits.
    const agree = await asking('approve xplugin -A -l canary=true');
    await annotate(scene, canary, { [`${prefix}/approve`]: 'earlier, meanwhile' });
    expect(await agree()).toBe(0);
    expect(mark(await scene.kube.get(canary), 'approve')).toBe(`${token},earlier,meanwhile`);

    // The canary never becomes ready, so the fleet stays in mid-rollout.
    await eventually(async () =>
      expect(await statesOf('xplugin -A')).toEqual(['Starting', 'AwaitingApproval', 'AwaitingApproval']),
    );
    expect(owners(scene.provider.history().deleted)).toEqual([canary.metadata.name]);
    const watched = await plugin('status xplugin -A --watch --timeout 1s');
    expect(watched).toMatchObject({ status: 1, stderr: expect.stringContaining('--timeout') });
    expect(watched.stdout).toMatch(
      /^0 of 3 current\n\nXR .*\nxplugin-a\/xplugin-0 +machine-0 +Starting +\d+[sm] /,
    );
    expect(watched.stdout).not.toContain('echo');

    // The manual's way without the plugin gives the same report.
    const command = blockWith('sh', 'function-userdata status');
    const piped = command
      .replace('xservers,instancev2s', 'xplugin,instancev2s.compute.openstack.m.crossplane.io')
      .replace('-n team-a', '-n xplugin-a');
    const fromFiles = await attempt('bash', ['-c', `${piped.trim()} -o json`], { env: environment() });
    expect(JSON.parse(fromFiles.stdout)).toEqual(await statusOf('xplugin -n xplugin-a'));

    await scene.publish('second');
    await eventually(async () => {
      const { outdated } = await statusOf('xplugin -A');
      expect(outdated.filter((it) => it.token && it.token !== token)).toHaveLength(3);
    });
    expect(await plugin('status xplugin -A --watch')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('UserDataStalled is True (AwaitingApproval)'),
    });
    expect(await plugin('approve xplugin -A --yes')).toMatchObject({ status: 0, stderr: '' });
    expect(await plugin('status xplugin -A --watch')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/3 of 3 current\n$/),
    });
    await scene.converged('second');
  },
);

scenario(
  'approve and rebuild annotate the claim, and act only on what they showed',
  { kind: 'XClaimed', scope: 'Legacy', machines: 2, entry: { onChange: 'Replace', approval: 'Manual' } },
  async (scene) => {
    const [claim] = scene.fronts;
    const claims = `${claim.kind} -n ${claim.metadata.namespace}`;
    const uids = () =>
      Object.fromEntries(scene.provider.machines().map((it) => [resourceName(it), uidOf(it)]));
    const before = uids();

    expect((await plugin(`rebuild ${claims} --yes`)).status).toBe(2);
    expect(await plugin(`rebuild ${claims} -m machine-0 -m machine-7 --yes`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('machine-7'),
    });
    await annotate(scene, claim, { [`${prefix}/rebuild`]: 'other=kept' });
    expect((await plugin('rebuild xclaimed -m *-1', 'y\n')).status).toBe(0);
    expect(mark(await scene.kube.get(claim), 'rebuild')).toMatch(/^machine-1=[^,]+,other=kept$/);
    expect((await plugin(`status ${claims} --watch`)).status).toBe(0);
    expect(uids()).toEqual({
      'machine-0': before['machine-0'],
      'machine-1': expect.not.stringContaining(before['machine-1']),
    });

    // The source is edited again while the question waits, so the answer is about a change that no longer exists.
    await scene.publish('second');
    await eventually(async () => expect(await statesOf(claims)).toEqual(Array(2).fill('AwaitingApproval')));
    const [{ token }] = (await statusOf(claims)).outdated;
    const agree = await asking(`approve ${claims}`);
    await scene.publish('third');
    await eventually(async () => expect(JSON.stringify(await statusOf(claims))).not.toContain(token));
    expect(await agree()).toBe(0);
    expect(mark(await scene.kube.get(claim), 'approve')).toBe(token);
    await scene.reconcile();
    expect(await statesOf(claims)).toEqual(Array(2).fill('AwaitingApproval'));

    expect((await plugin(`approve ${claims} -y`)).status).toBe(0);
    await scene.converged('third');
  },
);

scenario(
  'approve and --watch do not exit 0 while an XR cannot report',
  { kind: 'XSilent', count: 2, entry: { onChange: 'Replace', approval: 'Manual' } },
  async (scene) => {
    const [awake, asleep] = scene.xrs;
    await scene.kube.patch(asleep, paused(true));
    await scene.kube.waitFor(asleep, 'Synced', { reason: 'ReconcilePaused' });
    await scene.publish('second');
    await scene.reported(awake, 'AwaitingApproval');

    const stderr = expect.stringContaining('No fresh report came from XSilent xsilent-b/xsilent-1 (paused).');
    expect(await plugin('approve xsilent -A --yes')).toMatchObject({ status: 1, stderr });
    // The paused XR still says that it is up to date.
    expect(await plugin('status xsilent -A --watch')).toEqual({
      status: 3,
      stdout: expect.stringContaining('2 of 2 current'),
      stderr,
    });
    expect(owners(scene.provider.history().deleted)).toEqual([awake.metadata.name]);

    await scene.kube.patch(asleep, paused(false));
    expect(await plugin('approve xsilent -A --yes')).toMatchObject({ status: 0, stderr: '' });
    expect((await plugin('status xsilent -A --watch')).status).toBe(0);
    await scene.converged('second');
  },
);

scenario(
  'status shows the tickets of other XRs that hold a turn, and its command frees one',
  { kind: 'XAhead', count: 2, entry: { onChange: 'Replace', approval: 'Manual' } },
  async (scene) => {
    const [first, second] = scene.xrs;
    await scene.publish('broken');
    await scene.reported(first, 'AwaitingApproval');
    await plugin('approve xahead -n xahead-a --yes');
    await eventually(async () => expect(await statesOf('xahead -n xahead-a')).toEqual(['Starting']));
    // It holds nothing up until the second XR wants a turn.
    expect((await statusOf('xahead -n xahead-b')).tickets).toEqual([]);
    await plugin('approve xahead -n xahead-b --yes');
    await scene.reported(second, 'AwaitingTurn');
    const [ahead] = (await statusOf('xahead -n xahead-b')).tickets;
    expect(ahead).toMatchObject({
      xr: 'xahead-0',
      xrState: 'Active',
      machine: 'machine-0',
      state: 'Starting',
    });
    expect(await shell(ahead.commands[0].command)).toMatch(/xahead-0 +machine-0 +Starting/);

    const ticket = (await scene.tickets()).find(({ data }) => data.phase === 'Admitted');
    await scene.publish('first');
    await scene.kube.waitFor(first, 'UserDataStalled', { reason: 'AwaitingApproval' });
    await plugin('approve xahead -A --yes');
    await scene.converged('first');

    // A finalizer keeps this copy from the garbage collector, which is as if that had missed it.
    const { labels, ownerReferences } = ticket.metadata;
    const owner = { ...ownerReferences[0], name: 'gone', uid: randomUUID() };
    const left = await scene.kube.apply(
      configMap(
        {
          name: 'left-behind',
          namespace: 'xahead-c',
          labels,
          ownerReferences: [owner],
          finalizers: [`${prefix}/test`],
        },
        ticket.data,
      ),
    );
    const { stdout } = await plugin('status xahead -n xahead-b');
    expect(stdout).toMatch(
      /^1 of 1 current\n\nThe ticket xahead-c\/left-behind .*\n.* of gone, which no longer exists/,
    );
    await shell(`${printedCommand(stdout, 'To free its place')} --wait=false`);
    await scene.kube.patch(left, { metadata: { finalizers: null } });
    await eventually(async () => expect((await statusOf('xahead -n xahead-b')).tickets).toEqual([]));
  },
);
