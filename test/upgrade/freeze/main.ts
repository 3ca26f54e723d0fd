// Freezes what the working tree stores. Run it once for each release: npx tsx test/upgrade/freeze/main.ts VERSION
import { mkdirSync, writeFileSync } from 'node:fs';
import { callOverWire } from '../../fake-cluster/calls.js';
import { FROZEN, toLines } from '../recording.js';
import { KINDS, SETTINGS } from './at-rest.js';
import { record } from './recorder.js';
import { TURNS } from './turns.js';

const [version] = process.argv.slice(2);
if (!version) throw new Error('Give the version of the release, such as v0.2.0.');

// This fails if the release has been frozen already.
mkdirSync(`${FROZEN}/${version}`);
for (const [folder, histories] of Object.entries({ kinds: KINDS, settings: SETTINGS, turns: TURNS })) {
  mkdirSync(`${FROZEN}/${version}/${folder}`);
  for (const [name, history] of Object.entries(histories)) {
    const lines = toLines(await record(history, callOverWire)).map((line) => `${JSON.stringify(line)}\n`);
    writeFileSync(`${FROZEN}/${version}/${folder}/${name}.jsonl`, lines.join(''));
  }
}
