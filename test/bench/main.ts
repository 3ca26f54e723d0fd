// npm run bench [-- PART...]: prints Markdown tables, and exits 1 if a target is missed.
import assert from 'node:assert/strict';
import { availableParallelism, cpus } from 'node:os';
import { measureGrowth } from './growth.js';
import { measureLimits } from './limits.js';
import { comparePeers } from './peers.js';

const PARTS = { peers: comparePeers, growth: measureGrowth, limits: measureLimits };

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
assert(
  asked.every((name) => name in PARTS),
  `The parts are: ${Object.keys(PARTS).join(', ')}.`,
);
console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0].model}`);
for (const name of asked) await PARTS[name]();
