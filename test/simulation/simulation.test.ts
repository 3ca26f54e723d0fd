import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { SABOTAGES } from './sabotage.js';

const RECONCILES = '40000';
const TIMEOUT_MS = 900_000;

function simulate(...flags: string[]) {
  const command = ['--import', 'tsx', 'test/simulation/main.ts', '--reconciles', RECONCILES, ...flags];
  return spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: Infinity });
}

test(
  'the first seeds break no rule',
  () => {
    expect(simulate()).toMatchObject({ status: 0, stdout: expect.stringContaining('no rule was broken') });
  },
  TIMEOUT_MS,
);

test.each(Object.keys(SABOTAGES))(
  'without the rule "%s", one of them does, and its seed replays that',
  (rule) => {
    const { status, stdout } = simulate('--without', rule);
    const [failure, seed] = /^Seed (\d+) broke a rule: .*/m.exec(stdout) ?? [stdout];
    expect([status, failure]).toEqual([1, expect.stringContaining('broke a rule')]);
    expect(simulate('--without', rule, '--replay', seed).stdout).toContain(failure);
  },
  TIMEOUT_MS,
);
