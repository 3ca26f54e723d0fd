// Stopping a bad change, with real Crossplane, ORC, ssh and cloud-init. The built-in Job's own command asks a guest
// that has booted the bytes that reached the mock cloud.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { withCommands } from './support/commands.js';
import { defineComposite } from './support/composites.js';
import type { ControlPlane } from './support/control-plane.js';
import { controllersCluster } from './support/controllers.js';
import { eventually } from './support/eventually.js';
import { reconcile } from './support/examples.js';
import type { BootOptions } from './support/guest.js';
import type { Kube } from './support/kube.js';
import { condition, configMap, type Manifest, secret } from './support/manifests.js';
import { serverType, startCloud } from './support/orc.js';
import { startProbeJobs } from './support/probe-jobs.js';
import { attempt, Group } from './support/processes.js';
import { uniqueNumber } from './support/sandbox.js';
import { SSH_USER, SshGuests, sshKeyPair } from './support/ssh-guests.js';
import { templateStep, userdataStep } from './support/steps.js';

const SERVERS = `{{ range $name := .observed.composite.resource.spec.machines }}
---
apiVersion: ${serverType.apiVersion}
kind: Server
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: {{ $name }}
    gotemplating.fn.crossplane.io/ready: {{ (getResourceCondition "Available" (dig "resources" $name (dict) $.observed)).Status | eq "True" | ternary "True" "False" | quote }}
spec:
  cloudCredentialsRef: {cloudName: openstack, secretName: clouds}
  resource: {imageRef: ubuntu, flavorRef: small, ports: [{portRef: {{ $name }} }]}
{{ end }}`;

let cluster: ControlPlane;
let kube: Kube;
let key: Awaited<ReturnType<typeof sshKeyPair>>;
const running = new Group();

beforeAll(async () => {
  cluster = await controllersCluster();
  ({ kube } = cluster);
  key = await sshKeyPair();
});
afterAll(() => running.stop());

const baseline = (edition: string, more = '') =>
  `#cloud-config\n# ${edition}\nusers: [{name: ${SSH_USER}, ssh_authorized_keys: [${key.publicKey}]}]\n${more}`;
const probe = (fields: Manifest = {}) => ({
  verify: { cloudInit: { user: SSH_USER, keySecretName: 'probe', image: 'ssh', ...fields } },
});

/** A namespace with a cloud, in which each machine has a port of its own name. A guest answers once `isUp` says so. */
async function startSite(name: string, machines: string[], guests: SshGuests, isUp = () => true) {
  const addresses = machines.map(() => `127.0.1.${uniqueNumber('guest-address')}`);
  const cloud = running.add(await startCloud(kube, name, machines, addresses));
  const keySecret = secret({ name: 'probe', namespace: name }, { 'ssh-privatekey': key.privateKey });
  await kube.apply({ ...keySecret, type: 'kubernetes.io/ssh-auth' });
  for (const address of addresses)
    await guests.listen(address, () => (isUp() ? cloud.serverAt(address)?.userData : undefined));
  const editions = () => cloud.running().map(({ userData }) => /^# (\w+)$/m.exec(String(userData))[1]);
  return { cloud, addresses, editions };
}

test.concurrent(
  'a change that fails in the guest stops in the first wave, and its correction goes through all three',
  async () => {
    const names = ['wave-dev', 'wave-staging', 'wave-prod'];
    const guests = running.add(new SshGuests());
    const dev = await startSite(names[0], ['a', 'b', 'c', 'd'], guests);
    const staging = await startSite(names[1], ['a'], guests);
    const prod = await startSite(names[2], ['a', 'added'], guests);
    const jobs = running.add(await startProbeJobs(kube, names));
    const source = { name: 'baseline', namespace: names[0] };
    const publish = (edition: string, more?: string) =>
      kube.apply(configMap(source, { userdata: baseline(edition, more) }));
    // Alone, this command would decide the status of the one script that cloud-init makes of them all.
    const tenant = { inline: '#cloud-config\nruncmd: [echo tenant]\n' };
    const entry = {
      userData: [{ configMapRef: source }, tenant],
      onChange: 'Replace',
      maxUnavailable: 3,
      settle: '0s',
      hooks: probe(),
    };
    const waves = [
      { name: 'dev', namespaces: [names[0]], bake: '2s' },
      { name: 'staging', namespaces: [names[1]] },
    ];
    const pipeline = [templateStep(SERVERS), userdataStep({ ttl: '10s', waves, machines: [entry] })];
    const { xr } = await defineComposite(kube, { kind: 'XWaved', scope: 'Namespaced', pipeline });
    await publish('first');
    const places = [...['a', 'b', 'c', 'd'].map((it) => [names[0], it]), [names[1], 'a'], [names[2], 'a']];
    const xrs = await Promise.all(
      places.map(([namespace, name]) => kube.apply(xr({ namespace, name }, { machines: [name] }))),
    );
    for (const it of xrs) await kube.waitFor(it, 'Ready');
    const reasons = async (type: string) =>
      Promise.all(xrs.map(async (it) => condition(await kube.get(it), type)?.reason));

    // No check can know that the image has no such group.
    await publish('broken', `runcmd: [usermod --append --groups docker ${SSH_USER}]\n`);
    await eventually(async () => {
      const [current, stalled] = [await reasons('UserDataCurrent'), await reasons('UserDataStalled')];
      // One that was admitted but had not begun when the first failed is halted too.
      expect(current.map((it, index) => (stalled[index] === 'HookFailed' ? 'Halted' : it))).toEqual(
        xrs.map(() => 'Halted'),
      );
      expect(stalled).toContain('HookFailed');
    });
    const status = await attempt('kubectl', ['userdata', 'status', 'xwaveds', '-A'], {
      env: withCommands(cluster.env),
    });
    expect(status.stdout).toContain('cloud-init failed in the guest');

    await kube.patch(xrs.at(-1), { spec: { machines: ['a', 'added'] } });
    await eventually(() =>
      expect(jobs.runs().filter(({ namespace }) => namespace === names[2])).toHaveLength(2),
    );
    for (const it of xrs) await reconcile(kube, it, 1);
    const failed = dev.cloud
      .running()
      .filter(({ userData }) => userData.includes('# broken'))
      .map(({ name }) => name);
    expect(failed.length).toBeLessThanOrEqual(3);
    expect([staging.editions(), prod.editions()]).toEqual([['first'], ['first', 'first']]);

    const [eventsBefore, runsBefore] = [dev.cloud.events.length, jobs.runs().length];
    await publish('corrected');
    await eventually(() =>
      expect([dev, staging, prod].flatMap((it) => it.editions())).toEqual(Array(7).fill('corrected')),
    );
    await eventually(async () =>
      expect(new Set(await reasons('UserDataCurrent'))).toEqual(new Set(['UpToDate'])),
    );
    const deleted = dev.cloud.events.slice(eventsBefore).flatMap((it) => /^delete (.*)/.exec(it)?.[1] ?? []);
    expect(deleted.slice(0, failed.length).sort()).toEqual(failed.sort());
    const passed = [...Array(4).fill(names[0]), names[1], names[2], names[2]];
    expect(jobs.runs().slice(runsBefore)).toEqual(passed.map((namespace) => ({ namespace, log: 'done\n' })));
    expect(new Set(jobs.runs().map(({ log }) => log))).toEqual(new Set(['done\n', 'error\n']));
  },
);

/** An XR with one new machine, under the default onChange. */
async function startOne(
  kind: string,
  userData: string,
  fields: Manifest,
  isUp?: () => boolean,
  options?: BootOptions,
) {
  const namespace = kind.toLowerCase();
  const site = await startSite(namespace, ['a'], running.add(new SshGuests(options)), isUp);
  const jobs = running.add(await startProbeJobs(kube, [namespace]));
  const pipeline = [
    templateStep(SERVERS),
    userdataStep({ machines: [{ userData: [{ inline: userData }], hooks: probe(fields) }] }),
  ];
  const { xr } = await defineComposite(kube, { kind, scope: 'Namespaced', pipeline });
  return { ...site, jobs, xr: await kube.apply(xr({ namespace, name: 'web' }, { machines: ['a'] })) };
}

test.concurrent('a guest that never answers fails, and its machine stays', async () => {
  const { xr, addresses, cloud } = await startOne(
    'XSilent',
    baseline('first'),
    { timeout: '7s' },
    () => false,
  );
  const stalled = await kube.waitFor(xr, 'UserDataStalled', { reason: 'HookFailed' });
  expect(condition(stalled, 'UserDataStalled').message).toContain(`no answer from ${addresses[0]}`);
  expect(condition(await reconcile(kube, xr), 'Ready').status).toBe('False');
  expect(cloud.events).toHaveLength(1);
});

test.concurrent(
  'a new XR is not ready until its guest has finished, and a degraded guest passes',
  async () => {
    let [asked, isUp] = [false, false];
    const answers = () => {
      asked = true;
      return isUp;
    };
    // A key that cloud-init does not know is a recoverable error.
    const content = baseline('first', 'no_such_module: true\n');
    const { xr, jobs } = await startOne('XDegraded', content, {}, answers, { release: 'trixie' });
    await eventually(() => asked);
    expect(condition(await reconcile(kube, xr), 'Ready').status).toBe('False');
    isUp = true;
    await kube.waitFor(xr, 'Ready');
    expect(jobs.runs()).toMatchObject([{ log: 'degraded\n' }]);
  },
);
