// npm run bench -- growth [--alone] [DIMENSION...]: how CPU time and memory grow with each dimension, alone and in pairs.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { decodeResponse } from '../../support/wire.js';
import { figure, median, tableWriter, target } from '../measure.js';
import { MEMORY_LIMIT_MIB, startServer, type Server } from '../servers.js';
import { SOURCE } from '../workload.js';
import { DIMENSIONS } from './dimensions.js';
import { Job, requestsOf } from './story.js';

/** Ten times the job may take this many times the CPU. */
const MAX_GROWTH = 15;
const RUNS = 1;
/** A miss is measured again with this many, because one collection of garbage can double a call's time. */
const CAREFUL_RUNS = 7;

type Case = [name: string, size: number][];

/** Each dimension that is named, or every one, and their pairs unless `--alone` is given. */
function casesOf(args: string[]): Case[] {
  const options = { alone: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const all = Object.keys(DIMENSIONS);
  const names = positionals.length > 0 ? positionals : all;
  assert(
    names.every((name) => all.includes(name)),
    `The dimensions are: ${all.join(', ')}.`,
  );
  const pairs = names.flatMap((name, index) => names.slice(index + 1).map((other) => [name, other]));
  return [
    ...names.map((name): Case => [[name, DIMENSIONS[name].sizes[0]]]),
    ...(values.alone ? [] : pairs).map((pair): Case => pair.map((name) => [name, DIMENSIONS[name].sizes[1]])),
  ];
}

let tenants = 0;

/** The caches are kept by tenant, so the same request from a new namespace finds nothing in them. */
function fromNewTenant(request: Buffer): Buffer {
  const namespace = `t${(tenants++).toString(36)}`.padEnd(SOURCE.namespace.length, 'x');
  return Buffer.from(request.toString('latin1').replaceAll(SOURCE.namespace, namespace), 'latin1');
}

async function measure(server: Server, next: () => Buffer, runs: number) {
  const request = next();
  const response = await server.call(request);
  const times = [];
  for (let run = 0; run < runs; run++) {
    const [bytes, before] = [next(), server.cpuMilliseconds()];
    await server.call(bytes);
    times.push(server.cpuMilliseconds() - before);
  }
  const { conditions, results } = decodeResponse(response);
  const { reason } = results.find(({ severity }) => severity === 'Fatal') ?? conditions[0];
  assert(!['InternalError', 'InvalidInput'].includes(reason), results[0]?.message);
  return { time: median(times), bytes: request.length + response.length, reason };
}

async function compare(server: Server, [small, large]: (() => Buffer)[], runs = RUNS) {
  const [before, after] = [await measure(server, small, runs), await measure(server, large, runs)];
  // In some pairs the job itself is a product: ten times the machines each get ten times the content.
  const allowed = MAX_GROWTH * Math.max(1, after.bytes / before.bytes / 10);
  const growth = after.time / before.time;
  if (growth > allowed && runs === RUNS) return compare(server, [small, large], CAREFUL_RUNS);
  return { time: after.time, growth, allowed, reason: after.reason };
}

function jobOf(sizes: Case, factor: number): Job {
  const job = new Job();
  for (const [name, size] of sizes) DIMENSIONS[name].grow(job, size * factor);
  return job;
}

export async function measureGrowth(asked: string[] = []): Promise<void> {
  const cases = casesOf(asked);
  // One server takes every case, so that each meets the caches and garbage that the earlier ones left.
  const server = await startServer('userdata');
  const writeRow = tableWriter(
    "The server's CPU time for one call, and its growth from a tenth of the size",
    ['Size', 'New content, ms', 'Growth', 'Heaviest of a rollout, ms', 'Growth', 'Answer', 'Peak MiB so far'],
  );
  for (const sizes of cases) {
    const stories = [await requestsOf(jobOf(sizes, 1)), await requestsOf(jobOf(sizes, 10))];
    const fresh = await compare(
      server,
      stories.map((it) => () => fromNewTenant(it.creation)),
    );
    const heaviest = await compare(
      server,
      stories.map((it) => () => it.heaviest),
    );
    const peak = server.memory('VmHWM');
    const title = sizes.map(([name, size]) => `${size * 10} ${DIMENSIONS[name].unit}`).join(' × ');
    writeRow([title, fresh.time, fresh.growth, heaviest.time, heaviest.growth, fresh.reason, peak]);

    const names = sizes.map(([name]) => name).join(' ');
    for (const { growth, allowed } of [fresh, heaviest])
      target(growth <= allowed, `growth of at most ${figure(allowed)} for ${names}`);
    target(peak < MEMORY_LIMIT_MIB, `under ${MEMORY_LIMIT_MIB} MiB for ${names}`);
  }
  await server.stop();
}
