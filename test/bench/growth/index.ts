// npm run bench -- growth [--alone] [DIMENSION...]: how CPU time and memory grow with each dimension, alone and in pairs.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { prepare } from '../../../src/content/index.js';
import { handler } from '../../../src/server/handler.js';
import { createTaskRunner } from '../../../src/server/workers/task.js';
import { decodeResponse } from '../../support/wire.js';
import { figure, median, tableWriter, target } from '../measure.js';
import { MEMORY_LIMIT_MIB, startServer, type Server } from '../servers.js';
import { SOURCE } from '../workload.js';
import { DIMENSIONS } from './dimensions.js';
import { Job, requestsOf } from './story.js';

/** Ten times the job may take this many times the CPU. */
const MAX_GROWTH = 15;
const RUNS_IN_PROCESS = 7;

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

/** What answers the calls, and the CPU time that it has used. */
type Answerer = Pick<Server, 'call' | 'cpuMilliseconds'>;

function inProcess(): Answerer {
  const runTask = createTaskRunner(handler, prepare);
  return {
    call: async (request) =>
      runTask({ request, tenant: String(tenants), returnsContent: false }).answer.response,
    cpuMilliseconds: () => process.cpuUsage().user / 1000,
  };
}

async function measure(answerer: Answerer, next: () => Buffer, runs: number) {
  const request = next();
  const response = await answerer.call(request);
  const times = [];
  for (let run = 0; run < runs; run++) {
    const [bytes, before] = [next(), answerer.cpuMilliseconds()];
    await answerer.call(bytes);
    times.push(answerer.cpuMilliseconds() - before);
  }
  const { conditions, results } = decodeResponse(response);
  const { reason } = results.find(({ severity }) => severity === 'Fatal') ?? conditions[0];
  assert(!['InternalError', 'InvalidInput'].includes(reason), results[0]?.message);
  return { time: median(times), bytes: request.length + response.length, reason };
}

async function growthIn(answerer: Answerer, [small, large]: (() => Buffer)[], runs: number) {
  const [before, after] = [await measure(answerer, small, runs), await measure(answerer, large, runs)];
  // In some pairs the job itself is a product: ten times the machines each get ten times the content.
  const allowed = MAX_GROWTH * Math.max(1, after.bytes / before.bytes / 10);
  return { time: after.time, growth: after.time / before.time, allowed, reason: after.reason };
}

/**
 * The larger call often moves from the event loop to a worker, where it costs a few times as much. That is one step,
 * and no growth. So a miss is measured again with both calls on this thread.
 */
async function compare(server: Server, requests: (() => Buffer)[]) {
  const served = await growthIn(server, requests, 1);
  if (served.growth <= served.allowed) return { ...served, shown: served.growth };
  const { growth } = await growthIn(inProcess(), requests, RUNS_IN_PROCESS);
  return { ...served, growth, shown: `${figure(served.growth)}; on one thread ${figure(growth)}` };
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
    const large = await requestsOf(jobOf(sizes, 10));
    const stories = [await requestsOf(jobOf(sizes, 1), large), large];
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
    writeRow([title, fresh.time, fresh.shown, heaviest.time, heaviest.shown, fresh.reason, peak]);

    const names = sizes.map(([name]) => name).join(' ');
    for (const { growth, allowed } of [fresh, heaviest])
      target(growth <= allowed, `growth of at most ${figure(allowed)} for ${names}`);
    target(peak < MEMORY_LIMIT_MIB, `under ${MEMORY_LIMIT_MIB} MiB for ${names}`);
  }
  await server.stop();
}
