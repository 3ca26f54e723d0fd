// One seed's life: a fleet comes up, faults rain on it, and then it must converge.
import type { Call } from '../fake-cluster/calls.js';
import type { Reconcile } from '../fake-cluster/crossplane.js';
import { ownerOf } from '../fake-cluster/objects.js';
import { Unsettled } from '../fake-cluster/pipeline.js';
import { World } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { sourceIn } from './content.js';
import { whatRemains } from './convergence.js';
import { haltsIn } from './holds.js';
import { memoized } from './memo.js';
import { Pass } from './pass.js';
import { People } from './people.js';
import { Policies } from './policies.js';
import { Random } from './random.js';
import { Referee } from './referee.js';
import { chooseSetup, composerOf, type Setup } from './setup.js';
import type { Turn } from './turns.js';
import { demand } from './violation.js';

const RECONCILES_WITH_FAULTS = 500;
const MAX_CALM_ROUNDS = 1500;
const MAX_ROUNDS_TO_RECREATE = 100;
/** Longer than any wait for a window, a boot, `settle` or `deadline`. */
const MAX_IDLE_ROUNDS = 30;
const SECOND = 1000;

interface InFlight {
  steps: Reconcile;
  pass?: Pass;
  halts: string[];
}

export class Episode {
  readonly setup: Setup;
  readonly world: World;
  readonly referee: Referee;
  readonly faults: [name: string, fault: () => void][];
  reconciles = 0;
  /** Told of each thing that happens, for a replay. */
  trace?: (line: string) => void;
  readonly #random: Random;
  readonly #policies: Policies;
  readonly #people: People;
  readonly #call: Call;
  /** These two are by the XR's UID. */
  readonly #inFlight = new Map<string, InFlight>();
  readonly #passes = new Map<string, Pass>();

  constructor(seed: number, call: Call) {
    const random = (this.#random = new Random(seed));
    const setup = (this.setup = chooseSetup(random));
    const engine = { version: setup.version, order: <T>(items: T[]) => random.shuffled(items) };
    const world = (this.world = new World({ compose: composerOf(setup) }, engine));
    world.providers.delay = () => random.pick([0, 0, 10, 30, 90, 400]) * SECOND;
    world.jobs.delay = world.attachments.delay = () => random.pick([0, 0, 0, 10, 30]) * SECOND;
    this.#policies = new Policies(world, setup);
    this.referee = new Referee(world, setup, this.#policies);
    this.#people = new People(world, setup, this.#policies, random);
    this.faults = this.#people.chooseFaults();
    this.#call = memoized(call);
  }

  /** Throws a Violation. */
  run(): void {
    this.#people.populate();
    if (this.setup.adopts || this.#random.chance(0.8)) this.#calmDown();
    if (this.setup.adopts) this.#people.stripAnnotations();
    this.#rainFaults();

    this.trace?.('the faults stop');
    // A reconcile that is still under way has already met the faults.
    for (const xr of this.world.composites())
      while (this.#inFlight.has(xr.metadata.uid)) this.#advanceUnderFaults(xr);
    this.#catchUp();
    this.#people.mendObjects();
    this.#recreateDeletedMachines();

    this.trace?.('everything is mended');
    this.#people.mendEverything();
    this.#calmDown();
  }

  #rainFaults(): void {
    const { world, setup } = this;
    const random = this.#random;
    const catchUpRate = random.pick([0.15, 0.5]);
    const stopHalfway = random.pick([0, 0.002, 0.02]);

    this.#people.hasFlakyJobs = true;
    world.cache.maxLag = setup.maxLag;
    const end = this.reconciles + RECONCILES_WITH_FAULTS;
    while (this.reconciles < end) {
      const roll = random.fraction();
      const xr = this.#pickComposite();
      if (random.chance(setup.faultRate)) {
        const [name, fault] = random.pick(this.faults);
        this.trace?.(name);
        fault();
      } else if (random.chance(stopHalfway) && this.#inFlight.delete(xr.metadata.uid))
        this.trace?.(`${xr.metadata.name} stops halfway`);
      else if (roll < 0.02) this.#pass(random.pick([5, 30, 130, 400]) * SECOND);
      else if (roll < 0.05) this.#people.attend(xr);
      else if (roll < 0.13) world.runControllers();
      else if (roll < 0.13 + catchUpRate)
        world.cache.catchUp(random.pick(world.cache.types()), random.pick([1, 1, 2, Infinity]));
      else this.#advanceUnderFaults(xr);
    }
  }

  /** A source that changes between two calls can keep the requirements from settling. Crossplane then tries again. */
  #advanceUnderFaults(xr: Body): void {
    try {
      this.#advance(xr);
    } catch (error) {
      if (!(error instanceof Unsettled)) throw error;
      this.referee.pass = undefined;
      this.#inFlight.delete(xr.metadata.uid);
    }
  }

  /** Those with a ticket come up more often, as their watches would make them. */
  #pickComposite(): Body {
    const composites = this.world.composites();
    const ticket = this.#random.chance(0.6) && this.#random.pick(this.world.tickets());
    const owner = ticket && composites.find(({ metadata }) => metadata.uid === ownerOf(ticket));
    return owner || this.#random.pick(composites);
  }

  /** Takes one step of an XR's reconcile, so that other XRs' steps come between its own. */
  #advance(xr: Body): void {
    const { uid } = xr.metadata;
    const { world, referee } = this;
    if (!this.#inFlight.has(uid)) {
      const steps = world.crossplane.reconcile(xr, world.composition);
      this.#inFlight.set(uid, { steps, halts: haltsIn(world) });
      this.reconciles++;
    }
    const reconcile = this.#inFlight.get(uid);
    referee.pass = reconcile.pass;
    const step = reconcile.steps.next(reconcile.pass?.response);
    referee.pass = undefined;
    if (step.done === true) this.#inFlight.delete(uid);
    else if (step.value) {
      const { now } = world.clock;
      const visible = haltsIn(world);
      reconcile.halts = reconcile.halts.filter((it) => visible.includes(it));
      const response = this.#call(step.value, now);
      reconcile.pass = new Pass(step.value, response, now, reconcile.halts, this.setup, this.#policies);
      referee.overhear(reconcile.pass);
      this.#passes.set(uid, reconcile.pass);
      this.trace?.(describeCall(reconcile.pass));
    }
    // With no settle, nothing waits for a provider to notice a write.
    if (this.setup.settle === 0) world.providers.actOnAll();
  }

  #pass(milliseconds: number): void {
    this.world.runControllers();
    this.world.clock.now += milliseconds;
    this.world.runControllers();
  }

  #catchUp(): void {
    const { cache } = this.world;
    cache.maxLag = 0;
    for (const type of cache.types()) cache.catchUp(type);
  }

  /** Reconciles every XR once, and returns whether anything was written. */
  #round(): boolean {
    const { world } = this;
    const { revision } = world.api;
    for (const xr of this.#random.shuffled(world.composites())) {
      do this.#advance(xr);
      while (this.#inFlight.has(xr.metadata.uid));
      this.#people.attend(xr);
    }
    world.runControllers();
    return world.api.revision !== revision;
  }

  /** A deleted machine can always be created again: also while the quota is full, or secretNamespace is mistyped. */
  #recreateDeletedMachines(): void {
    const { api } = this.world;
    const isOwed = ({ ticket, slot, disrupted, abandoned }: Turn) => {
      if (disrupted?.history.deletedBy !== 'Function' || abandoned) return false;
      const source = sourceIn(disrupted.pass.request);
      const hasSameContent =
        source !== undefined &&
        source === api.get(source) &&
        this.#policies.always(ticket, (it) => it.ignoreChanges === disrupted.pass.policy.ignoreChanges);
      return hasSameContent && this.referee.ledger.inSlot(slot).at(-1) === disrupted.history;
    };
    const anyOwed = () => this.referee.turns.underWay().some(isOwed);
    for (let round = 0; round < MAX_ROUNDS_TO_RECREATE && anyOwed(); round++) {
      this.#round();
      this.#pass(60 * SECOND);
    }
    demand(!anyOwed(), 'a deleted machine could not be created again');
  }

  #calmDown(): void {
    const { world, setup, referee } = this;
    const remains = () =>
      whatRemains({
        world,
        setup,
        ledger: referee.ledger,
        wanted: this.#people.edition,
        passes: this.#passes,
      });
    for (let round = 0, idle = 0; round < MAX_CALM_ROUNDS && idle < MAX_IDLE_ROUNDS; round++) {
      if (this.#round()) idle = 0;
      else if (remains() === undefined) return;
      else {
        idle++;
        this.#people.deleteStrandedAttachments();
        this.#people.deleteMachinesThatNeverStarted();
        this.#pass(130 * SECOND);
      }
    }
    demand(false, `after the faults stopped, ${remains() ?? 'objects were written without end'}`);
  }
}

function describeCall({ xr, request, response, wanted }: Pass): string {
  const seen = Object.values(request.observed.resources).map((it) => it.resource.metadata.resourceVersion);
  const omitted = Object.keys(request.observed.resources).filter(
    (name) => !(name in response.desired.resources),
  );
  const fatal = response.results.find(({ severity }) => severity === 'Fatal')?.message ?? '';
  return `${xr.metadata.name} calls, wanting ${wanted}, observing versions ${seen.join()}${omitted.length > 0 ? `, omits ${omitted.join()}` : ''} ${fatal}`;
}
