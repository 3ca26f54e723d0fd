// Runs a cluster until its turns have ended, and tells what that did to the machines.
import { isAttachment } from '../fake-cluster/attachments.js';
import { isTerminating, resourceName } from '../fake-cluster/objects.js';
import { conditionOf, markOf, stepOf, type World } from '../fake-cluster/world.js';
import { reportsReady } from '../real/support/machine-status.js';
import { rowOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

export interface Outcome {
  /** What was done to each XR's machines, attachments and hooks, in order. */
  happened: Record<string, string[]>;
  /** The reason of each XR's UserDataCurrent, or `Unfinished` if a turn cannot end without a person's help. */
  ends: Record<string, string>;
  /** The most XRs that had no ready machine at one time. */
  mostDown: number;
  /** The composed Secrets that are left to hold user data. */
  secrets: number;
  /** How many seconds it took. */
  waited: number;
}

const MAX_ROUNDS = 300;
const WAIT_MS = { first: 30_000, longest: 1_000_000 };

export const holdsUserData = (object: Body) => markOf(object, 'content-hash') !== undefined;

/**
 * Yields before each round of reconciles. The clock moves only while nothing is written, by twice as much each
 * time, and a turn that outlasts the longest wait counts as stuck.
 */
export async function* rounds(world: World): AsyncGenerator<void> {
  let wait = WAIT_MS.first;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    yield;
    const { revision } = world.api;
    for (const xr of world.composites()) await world.reconcile(xr);
    world.runControllers();
    if (world.api.revision !== revision) wait = WAIT_MS.first;
    else if (round > 0) {
      if (world.tickets().length === 0 || wait > WAIT_MS.longest) return;
      world.clock.now += wait;
      wait *= 2;
    }
  }
  throw new Error('Objects are written without end.');
}

/** `onRound` is told how many rounds have run, before each one. */
export async function runToEnd(world: World, onRound?: (count: number) => void): Promise<Outcome> {
  const start = world.clock.now;
  const witness = new Witness(world);
  let count = 0;
  for (const each = rounds(world); !(await each.next()).done;) {
    witness.look();
    onRound?.(count++);
  }
  const endOf = (xr: Body) =>
    world.composedBy(xr).some((it) => world.tickets().includes(it))
      ? 'Unfinished'
      : conditionOf(xr, 'UserDataCurrent').reason;
  return {
    happened: witness.happened,
    ends: Object.fromEntries(world.composites().map((xr) => [xr.metadata.name, endOf(xr)])),
    mostDown: witness.mostDown,
    secrets: world.api.all().filter(holdsUserData).length,
    waited: (world.clock.now - start) / 1000,
  };
}

/** Sees only what an owner of the machines would. It names no hash or Secret, since a new one may differ. */
class Witness {
  readonly happened: Outcome['happened'] = {};
  mostDown = 0;
  readonly #seen = new Map<string, { content: string | undefined; boots: number }>();

  constructor(private readonly world: World) {
    world.api.watchers.push((before, after) => {
      const object = after ?? before;
      const isMachinery = rowOf(object) !== undefined || isAttachment(object);
      if (!before && stepOf(object)) this.#note(object, stepOf(object));
      else if (!before && isMachinery) this.#note(object, `create ${nameOf(object)}`);
      else if (isMachinery && !isTerminating(before) && (!after || isTerminating(after)))
        this.#note(object, `delete ${nameOf(object)}`);
    });
  }

  look(): void {
    const { providers } = this.world;
    const live = providers.machines().filter((it) => !isTerminating(it));
    for (const machine of live) {
      const { uid } = machine.metadata;
      const { boots, runs } = providers.servers.get(uid);
      const content = providers.contentOf(machine);
      const seen = this.#seen.get(uid) ?? { content, boots: 0 };
      if (content !== seen.content) this.#note(machine, `give ${nameOf(machine)} ${hostnameIn(content)}`);
      if (boots !== seen.boots) this.#note(machine, `boot ${nameOf(machine)} with ${hostnameIn(runs)}`);
      this.#seen.set(uid, { content, boots });
    }
    const isUp = (xr: Body) => this.world.composedBy(xr).some((it) => live.includes(it) && reportsReady(it));
    this.mostDown = Math.max(this.mostDown, this.world.composites().filter((xr) => !isUp(xr)).length);
  }

  #note({ metadata }: Body, event: string): void {
    (this.happened[metadata.ownerReferences[0].name] ??= []).push(event);
  }
}

const nameOf = (object: Body) => resourceName(object).replace(/^userdata-next-.*/, 'successor');

/** The contents that turns deliver differ in their host name. */
const hostnameIn = (content = '') => /hostname: (\S+)/.exec(content)?.[1] ?? 'other content';
