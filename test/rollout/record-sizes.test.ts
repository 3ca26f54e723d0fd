// The Secrets in which an XR keeps things stay within their limits.
import { expect, test } from '@jest/globals';
import { callDirectly } from '../fake-cluster/calls.js';
import { conditionOf } from '../fake-cluster/world.js';
import { Stage } from '../scenarios/stage.js';

const script = (bytes: number, text = '') => `#!/bin/sh\n#${text}`.padEnd(bytes, 'x');

function stageOf(entry: object, machines: object, xr: object = {}) {
  const stage = new Stage({ xr, machines, input: { machines: [{ approval: 'Manual', ...entry }] } });
  const { world } = stage;
  world.call = callDirectly;
  const put = (name: string, userdata: string) => {
    world.putSource('Secret', { namespace: 'team-a', name }, { userdata });
    return world.settle();
  };
  const warns = () => conditionOf(stage.xr, 'UserDataReady').message.includes('too large to keep');
  return { stage, put, warns };
}

const from = (...names: string[]) => ({ userData: names.map((name) => ({ secretRef: { name } })) });
const gcp = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`m${n}`, { is: 'GCP Instance' }]));

test.each([
  [500_000, true],
  [530_000, false],
])('two sources of %i bytes each are kept only if they fit in a Secret', async (bytes, isKept) => {
  const { stage, put, warns } = stageOf(from('a', 'b'), { server: { is: 'InstanceV2' } });
  await put('a', script(bytes, 'a'));
  await put('b', script(bytes, 'b'));
  expect([stage.find('kept') !== undefined, warns()]).toEqual([isKept, !isKept]);
});

test('no copy is made that would take the response past its limit', async () => {
  const { stage, put, warns } = stageOf(from('a'), gcp(16));
  await put('a', script(250_000));
  expect([stage.find('kept'), warns()]).toEqual([undefined, true]);
});

test('a copy stays while an edit is too large to roll out', async () => {
  const { stage, put, warns } = stageOf({ ...from('a'), onChange: 'Replace' }, gcp(17));
  await put('a', script(100));
  await put('a', script(250_000));
  expect([stage.find('kept') !== undefined, warns()]).toEqual([true, false]);
});

test('a local render composes no copy', async () => {
  const xr = { metadata: { creationTimestamp: null } };
  const { stage, put } = stageOf(from('a'), { server: { is: 'InstanceV2' } }, xr);
  stage.world.api.patch(stage.xr, xr);
  await put('a', script(100));
  expect([stage.find('server') !== undefined, stage.find('kept')]).toEqual([true, undefined]);
});

test("a failed turn's report has the last 64 contents that its source has held", async () => {
  const hooks = { verify: { manifest: { apiVersion: 'batch/v1', kind: 'Job' } } };
  const { stage, put } = stageOf(
    { ...from('a'), onChange: 'Replace', hooks },
    { server: { is: 'InstanceV2' } },
  );
  const reported = (): string[] =>
    Object.values<string[]>(JSON.parse(atob(stage.find('report').data['record.json'])).failed)[0];
  stage.world.jobs.outcome = () => 'Fail';
  await put('a', script(20, 'good'));
  await put('a', script(20, 'bad'));
  stage.world.approve(stage.xr);
  await stage.world.settle();
  expect(reported()).toHaveLength(1);

  const [first] = reported();
  for (let edit = 0; edit < 64; edit++) await put('a', script(20, String(edit)));
  expect(reported()).toHaveLength(64);
  expect(reported()).not.toContain(first);
});
