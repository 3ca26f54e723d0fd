// Crossplane's view role reads everything but Secrets. Such a reader can run the function too, on a copy of all that
// it sees and with a guess in place of the secret. Its copy must look no more like the cluster if the guess is right.
import { expect, test } from '@jest/globals';
import { callDirectly, callOverWire } from '../fake-cluster/calls.js';
import { GROUP, World } from '../fake-cluster/world.js';
import { machineOf } from '../support/kinds/machines.js';
import { KIND_ROWS } from '../support/kinds/table.js';
import type { Body } from '../support/wire.js';

const script = (text: string) => `#!/bin/sh\necho ${text}\n`;
const pin = { secretRef: { name: 'pin' } };
const template = { inline: script('((values.pin))'), template: true };

/** The places that a four-digit value can come from. */
const SOURCES = {
  'a part and a value': { userData: [{ secretRef: { name: 'boot' } }, template], values: { pin } },
  'a value with ignoreChanges': { userData: [template], values: { pin: { ...pin, ignoreChanges: true } } },
  credentials: { userData: [{ credentialsRef: { name: 'boot' } }] },
};

/** Every word that could be a hash, a digest, a token or a name, from every step of a rollout. */
async function watch(row: Body, source: string, secret: string, secretUidPrefix: string) {
  const onChange = row.title.includes('Metal3') ? 'Reinstall' : 'Replace';
  const hooks = { verify: { manifest: { apiVersion: 'batch/v1', kind: 'Job' } } };
  const entry = { ...SOURCES[source], onChange, approval: 'Manual', settle: '0s', hooks };
  const apiVersion = Object.keys(row.apiVersions).at(-1);
  const world = new World({
    compose: () => ({ server: machineOf(row, apiVersion) }),
    input: {
      waves: [{ name: 'dev', namespaces: ['team-a'] }],
      statusFieldPath: 'status.own',
      machines: [entry],
    },
  });
  world.call = source === 'credentials' ? callOverWire : callDirectly;
  world.api.secretUidPrefix = secretUidPrefix;
  const seen = new Set<string>();
  const note = (visible: unknown) => {
    for (const word of JSON.stringify(visible).match(/[0-9a-f]{8,}/g) ?? []) seen.add(word);
  };
  // The XR's resourceRefs show the names of its Secrets.
  world.api.watchers.push((_, after) => after && note(after.kind === 'Secret' ? after.metadata.name : after));
  const xr = world.addComposite();
  async function settle() {
    await world.settle();
    note(world.responses.map(({ conditions, results }) => [conditions, results]));
  }
  async function publish(edition: string) {
    world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata: script(edition + secret) });
    world.putSource('Secret', { namespace: 'team-a', name: 'pin' }, { pin: secret });
    world.composition.credentials = { boot: { userdata: script(edition + secret) } };
    await settle();
    world.approve(xr);
    await settle();
  }

  await publish('first');
  world.jobs.outcome = () => 'Fail';
  world.api.patch(xr, { metadata: { annotations: { [`${GROUP}/rebuild`]: 'server=1' } } });
  await publish('failing');
  expect(world.tickets()).toMatchObject([{ data: { failed: 'true' } }]);
  world.jobs.outcome = () => 'Succeed';
  await publish('corrected');
  return seen;
}

/** How many words the cluster has in common with the reader's copy, for a right guess and for a wrong one. */
async function likeness(row: Body, source: string, knownUids = 'x') {
  const cluster = await watch(row, source, '4711', 'y');
  const shared = async (guess: string) =>
    [...(await watch(row, source, guess, knownUids))].filter((it) => cluster.has(it)).length;
  return { right: await shared('4711'), wrong: await shared('4712') };
}

const rows = KIND_ROWS.filter(({ usesSecret }) => usesSecret);
const orc = rows.find(({ title }) => title.includes('ORC'));

test.each([
  ...rows.map((row) => [row.title, 'a part and a value', row]),
  [orc.title, 'a value with ignoreChanges', orc],
  [orc.title, 'credentials', orc],
])('on %s, nothing confirms a guess at %s', async (_, source: string, row) => {
  const { right, wrong } = await likeness(row, source);
  expect(right).toBe(wrong);
});

test.each(Object.keys(SOURCES))(
  'whoever knew the UIDs of the Secrets could confirm a guess at %s',
  async (source) => {
    const { right, wrong } = await likeness(orc, source, 'y');
    expect(right).toBeGreaterThan(wrong);
  },
);
