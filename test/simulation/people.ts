// What people do to a cluster, at the worst of times, and how they put it right afterwards.
import { isAttachment } from '../fake-cluster/attachments.js';
import type { JobOutcome } from '../fake-cluster/jobs.js';
import { hasLabels, isTerminating, ownerOf } from '../fake-cluster/objects.js';
import { BOOT_ERROR, boots, cloudIdOf, NEVER_READY } from '../fake-cluster/providers.js';
import {
  conditionOf,
  GROUP,
  isRecreation,
  isTicket,
  markOf,
  stepOf,
  type World,
} from '../fake-cluster/world.js';
import { rowOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { sourceTokenOf } from './changes.js';
import { BROKEN_TEXT, FAILS_IN_GUEST, isSound, SOURCE, textOf, TOKEN, type Edition } from './content.js';
import { hasFailed, hasSucceeded, subjectOf } from './hooks.js';
import { slotOfObject } from './ledger.js';
import { MISTYPED_NAMESPACE, type Policies, type Policy } from './policies.js';
import type { Random } from './random.js';
import { FIRST_WAVE, HALT, type Setup } from './setup.js';

const PAUSED = 'crossplane.io/paused';
const REFUSAL = 'The spec of a machine is refused.';
const MAX_COMPOSITES = 6;

type Faults = Record<string, () => void>;

export class People {
  /** The last valid content that the source was given. */
  edition: Edition = 'e0';
  /** Whether Jobs fail and hang at random. */
  hasFlakyJobs = false;
  readonly #editions = [this.edition];
  /** What each damaged annotation said before. */
  readonly #undamaged = new Map<string, string>();
  /** The slots in which a machine may have been replaced outside a turn. */
  readonly #interferedWith = new Set<string>();
  #made = 0;

  constructor(
    private readonly world: World,
    private readonly setup: Setup,
    private readonly policies: Policies,
    private readonly random: Random,
  ) {
    world.jobs.outcome = (job) => this.#outcomeOf(job);
    world.api.missingNamespaces.add(MISTYPED_NAMESPACE);
  }

  populate(): void {
    this.#publish(this.edition);
    this.#rotateToken();
    for (let count = 0; count < this.setup.composites; count++) this.#addComposite();
  }

  /** Makes the machines look as if they were there before the function. */
  stripAnnotations(): void {
    for (const machine of this.world.providers.machines())
      this.#annotate(machine, { hash: null, state: null });
    if (this.random.chance(0.7)) this.#publish(this.#newEdition(''));
  }

  /** Each seed draws only some of the faults, so that no one of them drowns the others. */
  chooseFaults(): [name: string, fault: () => void][] {
    const some = (faults: Faults, share: number) =>
      Object.entries(faults).filter(() => this.random.chance(share));
    return [
      ['edit the source', () => this.#publish(this.#newEdition(''))],
      ['restore the source', () => this.#publish(this.edition)],
      ['remove every obstacle', () => this.#removeObstacles()],
      ...some(this.#everydayFaults(), 0.55),
      ...some(this.#rareFaults(), 0.3),
      ...some(this.#inputEdits(), 0.15),
      ...(this.setup.rebuilds ? Object.entries(this.#rebuilds()) : []),
    ];
  }

  /** What an operator does for an XR that asks for it: approve, open a gate, run a failed hook again, restart. */
  attend(xr: Body): void {
    const { api, providers } = this.world;
    this.world.approve(xr);
    for (const object of this.world.composedBy(xr).filter((it) => !isTerminating(it))) {
      if (this.#needsRestart(object)) providers.restart(object);
      if (!stepOf(object) || hasSucceeded(object) || this.#cannotPass(object)) continue;
      if (hasFailed(object)) api.delete(object);
      else if (object.kind === 'ConfigMap') this.#annotate(object, { done: 'true' });
    }
  }

  /** Undoes all that would stop any function from creating a machine. */
  mendObjects(): void {
    this.world.api.validations.delete(REFUSAL);
    this.#repairDamage();
    for (const xr of this.world.composites()) this.#pause(xr, false);
  }

  mendEverything(): void {
    this.hasFlakyJobs = false;
    this.#removeObstacles();
    if (!this.world.composites().some((xr) => hasLabels(xr, FIRST_WAVE))) this.#addComposite(FIRST_WAVE);
    this.#publish(isSound(this.edition) && this.random.chance(0.7) ? this.edition : this.#newEdition(''));
  }

  /** The attachments are an InstanceV2's. Beside another kind, one is moved only if its machine is seen to go. */
  deleteStrandedAttachments(): void {
    if (this.setup.row.title.includes('InstanceV2')) return;
    const ids = this.world.providers.machines().map(cloudIdOf);
    for (const it of this.world.api.all().filter(isAttachment)) {
      const isStranded = it.status && !ids.includes(it.status.atProvider.instanceId);
      const isTheirs = this.#interferedWith.has(slotOfObject(it)) || this.#interferedWith.has(ownerOf(it));
      if (isStranded && (isTheirs || this.policies.ever(({ onChange }) => onChange === 'Annotate')))
        this.world.api.delete(it);
    }
  }

  /** Where no turn will replace it, a machine that came back and never started is a person's to delete. */
  deleteMachinesThatNeverStarted(): void {
    const { api, providers } = this.world;
    for (const machine of this.setup.onChange === 'Replace' ? [] : providers.machines()) {
      const isAwaited = api
        .ownedBy(ownerOf(machine))
        .some((it) => isRecreation(it) && it.data.uid === machine.metadata.uid);
      if (isAwaited && !boots(providers.servers.get(machine.metadata.uid).runs ?? NEVER_READY))
        api.delete(machine);
    }
  }

  #removeObstacles(): void {
    this.mendObjects();
    this.world.api.delete(HALT);
    this.world.api.secretQuota = Infinity;
    if (this.policies.current !== this.policies.initial) this.policies.set(this.policies.initial);
  }

  #everydayFaults(): Faults {
    const { api, providers } = this.world;
    const composites = () => this.world.composites();
    return {
      'publish content that never boots': () => this.#publish(this.#newEdition(`-${NEVER_READY}`)),
      'revert the source': () => this.#publish(this.random.pick(this.#editions.slice(-3))),
      'break the source': () => this.#put(this.setup.sourceKind, SOURCE, { userdata: BROKEN_TEXT }),
      'delete the source': () =>
        api.delete({ apiVersion: 'v1', kind: this.setup.sourceKind, metadata: SOURCE }),
      'halt or resume': () => (api.get(HALT) ? api.delete(HALT) : api.apply({ ...HALT, data: {} })),
      'rotate the token': () => this.#rotateToken(),
      'pause or resume an XR': this.#toOneOf(composites, (xr) =>
        this.#pause(xr, !xr.metadata.annotations?.[PAUSED]),
      ),
      'add an XR': () => composites().length < MAX_COMPOSITES && this.#addComposite(),
      'delete an XR': this.#toOneOf(
        composites,
        (xr) => composites().length > 1 && this.world.deleteComposite(xr),
      ),
      'scale an XR': this.#toOneOf(composites, (xr) => {
        this.#interferedWith.add(xr.metadata.uid);
        api.patch(xr, { spec: this.#someCount() });
      }),
      'delete a ticket': this.#toOneOf(
        () => this.world.tickets(),
        (ticket) => {
          this.#interferedWith.add(ownerOf(ticket));
          api.delete(ticket);
        },
      ),
      'delete a machine': this.#toOneOf(
        () => providers.machines(),
        (machine) => {
          this.#interferedWith.add(slotOfObject(machine));
          api.delete(machine);
        },
      ),
      "touch every machine's status": () => {
        for (const machine of providers.machines()) api.patch(machine, { status: { polled: api.revision } });
      },
      ...((this.setup.drain || this.setup.verify) && {
        'publish content that fails in the guest': () =>
          this.#publish(this.#newEdition(`-${FAILS_IN_GUEST}`)),
        'delete a hook': this.#toOneOf(
          () => this.world.hooks(),
          (hook) => api.delete(hook),
        ),
      }),
    };
  }

  #rareFaults(): Faults {
    const { api, providers } = this.world;
    return {
      'publish content that ends in an error state': () => this.#publish(this.#newEdition(`-${BOOT_ERROR}`)),
      'fill or free the Secret quota': () => void (api.secretQuota = api.secretQuota === 0 ? Infinity : 0),
      "refuse or accept the machines' spec": () =>
        api.validations.delete(REFUSAL) || api.validations.set(REFUSAL, (it) => !rowOf(it)),
      'damage or repair an annotation': this.#toOneOf(
        () => providers.machines(),
        (machine) => this.#repairDamage() || this.#damage(machine, this.random.pick(['hash', 'state'])),
      ),
      'damage or repair a ticket': this.#toOneOf(
        () => this.world.tickets(),
        (ticket) => this.#repairDamage() || api.patch(ticket, { data: { version: '' } }),
      ),
      'orphan an XR': this.#toOneOf(
        () => this.world.composites(),
        (xr) => this.world.composites().length > 1 && this.#orphan(xr),
      ),
      'give a source token': this.#toOneOf(
        () => this.world.composites(),
        (xr) => {
          const token = sourceTokenOf(this.random.pick(this.#editions.slice(-2)), this.setup);
          if (this.random.chance(0.5)) this.#annotate(xr, { approve: token });
          else this.policies.set({ ...this.policies.current, approve: [token] });
        },
      ),
    };
  }

  /** Each switches one field between its first value and another. */
  #inputEdits(): Faults {
    const { setup, policies } = this;
    const { initial } = policies;
    const others: Partial<Policy> = {
      approval: initial.approval === 'Manual' ? 'Automatic' : 'Manual',
      maxUnavailable: (initial.maxUnavailable % 3) + 1,
      ...(!setup.namespaced && { secretNamespace: MISTYPED_NAMESPACE }),
      ...(setup.takesTurns && { onChange: 'Annotate', drain: !initial.drain, verify: !initial.verify }),
      ...(setup.takesTurns && setup.row.change !== 'Harmless' && { ignoreChanges: true }),
      ...(setup.strategy === 'CreateFirst' && { strategy: 'DeleteFirst' }),
    };
    const toggle = (field: string) => () => {
      const value = policies.current[field] === initial[field] ? others[field] : initial[field];
      policies.set({ ...policies.current, [field]: value });
    };
    return Object.fromEntries(Object.keys(others).map((field) => [`switch ${field}`, toggle(field)]));
  }

  #rebuilds(): Faults {
    const annotate = (text: () => string | null) =>
      this.#toOneOf(
        () => this.world.composites(),
        (xr) => this.#annotate(xr, { rebuild: text() }),
      );
    return {
      'ask for a rebuild': annotate(() => `${this.random.pick(['m0', 'm*'])}=r${this.world.api.revision}`),
      'withdraw a rebuild': annotate(() => null),
    };
  }

  #outcomeOf(job: Body): JobOutcome {
    if (this.#cannotPass(job)) return 'Fail';
    if (!this.hasFlakyJobs || this.random.chance(0.7)) return 'Succeed';
    return this.random.pick(['Fail', 'Hang', 'Hang']);
  }

  #needsRestart(object: Body): boolean {
    if (!object.apiVersion.startsWith('kubevirt.io/')) return false;
    const { providers } = this.world;
    const { runs } = providers.servers.get(object.metadata.uid) ?? {};
    const runsOther = runs !== undefined && runs !== providers.contentOf(object);
    return runsOther || conditionOf(object, 'RestartRequired') !== undefined;
  }

  #cannotPass(hook: Body): boolean {
    const runs = this.world.providers.servers.get(subjectOf(hook))?.runs ?? '';
    return stepOf(hook) === 'verify' && runs.includes(FAILS_IN_GUEST);
  }

  /** Cuts off the last character, as a careless copy does. */
  #damage(machine: Body, name: string): void {
    const whole = markOf(machine, name);
    if (whole === undefined) return;
    this.#undamaged.set(whole.slice(0, -1), whole);
    this.#annotate(machine, { [name]: whole.slice(0, -1) });
  }

  /** Returns whether there was any. */
  #repairDamage(): boolean {
    const { api, providers } = this.world;
    const { revision } = api;
    for (const machine of providers.machines()) {
      for (const name of ['hash', 'state']) {
        const whole = this.#undamaged.get(markOf(machine, name));
        if (whole) this.#annotate(machine, { [name]: whole });
      }
    }
    for (const ticket of this.world.tickets()) api.patch(ticket, { data: { version: '1' } });
    return api.revision !== revision;
  }

  /** Whoever orphans an XR deletes its machines and Secrets by hand, and does not know about its tickets. */
  #orphan(xr: Body): void {
    const owned = this.world.composedBy(xr);
    this.world.deleteComposite(xr, 'orphan');
    for (const object of owned.filter((it) => !isTicket(it))) this.world.api.delete(object);
  }

  #newEdition(suffix: string): Edition {
    this.#editions.push(`e${this.#editions.length}${suffix}`);
    return this.#editions.at(-1);
  }

  #publish(edition: Edition): void {
    this.edition = edition;
    this.#put(this.setup.sourceKind, SOURCE, { userdata: textOf(edition, this.setup) });
  }

  #rotateToken(): void {
    this.#put('Secret', TOKEN, { token: `t${this.world.api.revision}` });
  }

  /** The sources' namespace has no quota. */
  #put(kind: string, metadata: Body, data: Record<string, string>): void {
    const { api } = this.world;
    const { secretQuota } = api;
    api.secretQuota = Infinity;
    this.world.putSource(kind, metadata, data);
    api.secretQuota = secretQuota;
  }

  #annotate(object: Body, values: Record<string, string | null>): void {
    const annotations = Object.entries(values).map(([name, value]) => [`${GROUP}/${name}`, value]);
    this.world.api.patch(object, { metadata: { annotations: Object.fromEntries(annotations) } });
  }

  #pause(xr: Body, paused: boolean): void {
    this.world.api.patch(xr, { metadata: { annotations: { [PAUSED]: paused ? 'true' : null } } });
  }

  #addComposite(labels = this.#made % 2 === 0 ? FIRST_WAVE : {}): void {
    const namespace = this.setup.namespaced ? this.random.pick(['team-a', 'team-b']) : null;
    this.world.addComposite({
      metadata: { namespace, name: `xr${this.#made++}`, labels },
      spec: this.#someCount(),
    });
  }

  #someCount() {
    return { count: this.random.pick([1, 1, this.setup.hasOrder ? 2 : 1, 2, 3]) };
  }

  #toOneOf(candidates: () => Body[], act: (object: Body) => unknown): () => void {
    return () => {
      const object = this.random.pick(candidates());
      if (object) act(object);
    };
  }
}
