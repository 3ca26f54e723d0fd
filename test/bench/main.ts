// npm run bench [-- PART [ARGUMENT...]]: prints Markdown tables, and exits 1 if a target is missed.
import assert from 'node:assert/strict';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { measureFleet } from './fleet.js';
import { measureGrowth } from './growth/index.js';
import { measureMemory } from './memory.js';
import { comparePeers } from './peers.js';
import { measureTenants } from './tenants.js';
import { measureTurns } from './turns.js';

const QUICK_PARTS = { peers: comparePeers, tenants: measureTenants, memory: measureMemory };
/** The others take many minutes, so they run only when they are named. */
const PARTS = { ...QUICK_PARTS, growth: measureGrowth, fleet: measureFleet, turns: measureTurns };

const [name, ...args] = process.argv.slice(2);
assert(name === undefined || name in PARTS, `The parts are: ${Object.keys(PARTS).join(', ')}.`);

console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0].model}`);
for (const part of name ? [PARTS[name]] : Object.values(QUICK_PARTS)) await part(args);
console.log(`\nThe load average at the end was ${loadavg()[0].toFixed(1)}.`);
process.exit();
