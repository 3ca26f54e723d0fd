// An XR's life in the fake cluster: its machines are created, a source is edited, and a rollout begins.
import { setImmediate } from 'node:timers/promises';
import { callDirectly } from '../../fake-cluster/calls.js';
import { World } from '../../fake-cluster/world.js';
import { encodeRequest, type Body, type PlainRequest } from '../../support/wire.js';
import { MACHINE, SOURCE } from '../workload.js';

/** Enough for the longest turn to end. */
const MAX_RECONCILES = 24;
/** Enough for a turn to be admitted and to begin. */
const FIRST_RECONCILES = 3;

/** In one reconcile. */
const MAX_CALLS = 6;

/** What the story is about. Each dimension adds to it. */
export class Job {
  composed: Record<string, Body> = { 'machine-a': MACHINE, 'machine-b': MACHINE };
  input: Body = {};
  /** Each has a `match`. One more entry takes the machines that are left. */
  entries: Body[] = [];
  /** Fields of every entry. */
  entry: Body = { onChange: 'Replace', settle: '0s' };
  parts: Body[] = [{ secretRef: { name: SOURCE.name, key: 'userdata' }, template: true }];
  values: Body = {};
  /** Lines of the script that every machine gets. */
  lines: string[] = [];
  /** The other keys of its Secret. */
  keys: Record<string, string> = {};
  xr = { metadata: { annotations: {} as Body, labels: {} as Body }, spec: {} as Body };
  context: Body = {};
  /** The late steps of a turn cost more in this job than the first ones do. */
  playsWholeTurns = false;
  beforeCreation: ((world: World) => void)[] = [];
  beforeEdit: ((world: World) => void)[] = [];
  /** These run once the XR has asked for its first turn. */
  afterEdit: ((world: World) => void)[] = [];
  /** These run once a turn has been admitted. */
  inTurn: (() => void)[] = [];
}

function worldOf({ composed, input, entries, entry, parts, values }: Job): World {
  const machines = [...entries, {}].map(({ userData = [], ...own }: Body) => ({
    ...entry,
    ...own,
    userData: [...parts, ...userData],
    values,
  }));
  const world = new World({ compose: () => composed, input: { ...input, machines } });
  // The server that is measured reads the real clock.
  world.clock.now = Date.now();
  return world;
}

/**
 * Plays the story, and gives the request that creates the machines and the one that cost the most after that.
 * With `like`, the latter is from the same moment as in that other story, so that the two do the same work.
 */
export async function requestsOf(job: Job, like?: { moment: number }) {
  const world = worldOf(job);
  const publish = (release: string) => {
    const userdata = ['#!/bin/sh', `echo ${release}`, ...job.lines, ''].join('\n');
    world.putSource('Secret', SOURCE, { ...job.keys, userdata });
  };
  let calls: { request: PlainRequest; time: number; moment: number }[] = [];
  let moment = 0;
  world.call = (plain, now) => {
    const request = { ...plain, context: { ...job.context, ...plain.context } };
    const before = process.cpuUsage();
    const response = callDirectly(request, now);
    calls.push({ request, time: process.cpuUsage(before).user, moment: moment++ });
    return response;
  };
  /** Returns whether anything was written. */
  const reconcile = async () => {
    const { revision } = world.api;
    await world.reconcile(world.composites()[0]);
    world.responses = [];
    world.runControllers();
    // Lets the client notice when the server retires its connection.
    await setImmediate();
    return world.api.revision > revision;
  };

  publish('first');
  for (const step of job.beforeCreation) step(world);
  world.addComposite(job.xr);
  await reconcile();
  const creation = calls.at(-1).request;
  for (let round = 0; round < MAX_RECONCILES && (await reconcile());) round++;

  for (const step of job.beforeEdit) step(world);
  publish('second');
  await reconcile();
  // That reconcile prepared the new content, which `creation` measures.
  calls = [];
  const first = world.tickets().map(({ metadata }) => metadata.uid);
  for (const step of job.afterEdit) step(world);
  const turnsHaveEnded = () =>
    first.length > 0 && !world.tickets().some(({ metadata }) => first.includes(metadata.uid));
  let heaviest: (typeof calls)[number];
  const weightOf = (call: typeof heaviest) => (like ? -Math.abs(call.moment - like.moment) : call.time);
  const rounds = job.playsWholeTurns ? MAX_RECONCILES : FIRST_RECONCILES;
  for (let round = 0, goesOn = true; goesOn && round < rounds; round++) {
    if (world.tickets().some(({ data }) => data.state)) for (const step of job.inTurn.splice(0)) step();
    moment = round * MAX_CALLS;
    goesOn = (await reconcile()) && !turnsHaveEnded();
    [heaviest] = calls = calls.sort((a, b) => weightOf(b) - weightOf(a)).slice(0, 1);
  }
  return {
    creation: encodeRequest(creation),
    heaviest: encodeRequest(heaviest.request),
    moment: heaviest.moment,
  };
}
