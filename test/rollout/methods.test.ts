// `preview` and the manual list a turn's steps from the methods. They must be the steps that a turn then takes.
import { expect, test } from '@jest/globals';
import { entrySchema } from '../../src/input/entry.js';
import { stepsOfTurn } from '../../src/rollout/turn/methods.js';
import { play } from '../scenarios/play.js';
import { withContents } from '../scenarios/stage.js';

const hook = { manifest: { apiVersion: 'batch/v1', kind: 'Job' } };
const MACHINES = {
  Delete: { is: 'InstanceV2' },
  Write: { is: 'AWS Instance' },
  Reprovision: { is: 'Metal3', spec: { online: true, image: { url: 'https://images.example.org/a' } } },
};
const hooked = { hooks: { drain: hook, verify: hook }, settle: '1s' };
const createFirst = { onChange: 'Replace', strategy: 'CreateFirst' };

test.each([
  ['Replace', 'Delete', { onChange: 'Replace' }],
  ['Replace with every step', 'Delete', { onChange: 'Replace', replaceWith: ['disk'], ...hooked }],
  ['CreateFirst', 'Delete', createFirst],
  ['CreateFirst with every step', 'Delete', { ...createFirst, replaceWith: ['disk'], ...hooked }],
  ['Update', 'Write', { onChange: 'Update', ...hooked }],
  ['Reinstall on Metal3', 'Reprovision', { onChange: 'Reinstall', ...hooked }],
] as const)('%s', async (_, act, settings) => {
  const entry = { settle: '0s', ...settings };
  const disk = 'replaceWith' in entry && { disk: { attachedTo: {} } };
  const seconds = (count: number) => Array(count).fill({ seconds: 1 });
  const scenario = {
    input: { machines: [entry] },
    machines: { server: MACHINES[act], ...disk },
    bootSeconds: 1,
    steps: [
      { put: { 'Secret boot': 'A' } },
      ...seconds(2),
      { put: { 'Secret boot': 'B' } },
      ...seconds(8),
      { then: { tickets: [], machines: { server: { has: 'B' } } } },
    ],
  };
  const shown = new Set<string>();
  await play(withContents(scenario), ({ world }) =>
    world.api.watchers.push((_, after) => after?.data?.state && shown.add(after.data.state)),
  );

  // A hand-over is over before a ticket could show it. The ticket then notes the new object, in passing, as Starting.
  if ('strategy' in entry) shown.delete('Starting');
  const listed = stepsOfTurn(entrySchema.parse(entry), act);
  expect([...listed.filter((it) => it !== 'HandingOver'), 'Releasing']).toEqual([...shown]);
  expect(listed.includes('HandingOver')).toBe('strategy' in entry);
});
