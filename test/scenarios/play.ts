import { readdirSync, readFileSync } from 'node:fs';
import { expect } from '@jest/globals';
import { parse } from 'yaml';
import type { Body } from '../support/wire.js';
import { ACTIONS } from './actions.js';
import { EXPECTATIONS } from './expectations.js';
import { CANARY, Stage, withContents } from './stage.js';

const FOLDER = 'test/scenarios';

export const SCENARIO_FILES = readdirSync(FOLDER).filter((file) => file.endsWith('.yaml'));

export function scenariosIn(file: string): [name: string, scenario: Body][] {
  const scenarios: Body[] = parse(readFileSync(`${FOLDER}/${file}`, 'utf8'), {
    merge: true,
    maxAliasCount: -1,
  });
  return scenarios.map(({ name, ...rest }) => [name, withContents(rest)]);
}

/** `prepare` may change the stage before the first step. */
export async function play({ steps, ...scenario }: Body, prepare?: (stage: Stage) => void): Promise<void> {
  const stage = new Stage(scenario);
  prepare?.(stage);
  expect(steps.at(-1)).toHaveProperty('then');
  for (const [index, { then = {}, until, reconciles, ...actions }] of steps.entries()) {
    try {
      stage.writes.length = 0;
      await run(ACTIONS, stage, actions);
      await goOn(stage, until, reconciles);
      expectSoundResponses(stage);
      await run(EXPECTATIONS, stage, then);
    } catch (error) {
      error.message = `In step ${index + 1}: ${error.message}`;
      throw error;
    }
  }
}

const MAX_ROUNDS = 40;

/** Lets the cluster settle, unless the step stops it in the middle of its work. */
async function goOn(stage: Stage, until: string | undefined, reconciles: number | undefined) {
  const { world } = stage;
  if (until === undefined && reconciles === undefined) return world.settle();
  world.responses = [];
  for (let round = 0; round < (reconciles ?? MAX_ROUNDS); round++) {
    if (until) world.runControllers();
    await world.reconcile(stage.xr);
    const { state, phase } = stage.find('ticket')?.data ?? {};
    if (until && (state ?? phase) === until) return;
  }
  if (until) throw new Error(`No ticket came to ${until}.`);
}

async function run(table: Body, stage: Stage, fields: Body) {
  for (const [name, argument] of Object.entries(fields)) {
    if (!Object.hasOwn(table, name)) throw new Error(`Unknown: ${name}`);
    await table[name](stage, argument);
  }
}

function expectSoundResponses({ world }: Stage) {
  for (const { desired, ...rest } of world.responses) {
    const metadata = Object.values(desired.resources).map(({ resource }) => resource.metadata);
    expect(JSON.stringify([rest, metadata])).not.toContain(CANARY);
    // Real Crossplane copies a desired UID into resourceRefs, whose schema refuses it.
    expect(metadata.filter((it) => it?.uid)).toEqual([]);
  }
}
