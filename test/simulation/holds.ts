// What must hold a change back: the switch, a failure of the same change, and an earlier wave. A new machine may then
// get what its XR last ran instead.
import { hasLabels, ownerOf } from '../fake-cluster/objects.js';
import { isTicket, markOf, type World } from '../fake-cluster/world.js';
import type { Body } from '../support/wire.js';
import { editionIn, NO_CONTENT, type Edition } from './content.js';
import type { History, Ledger } from './ledger.js';
import type { Pass } from './pass.js';
import type { Policies } from './policies.js';
import { BAKE, FIRST_WAVE, HALT, machineNameOf, type Setup } from './setup.js';
import { demand } from './violation.js';

/** The UIDs of the switch and the failed tickets, as far as Crossplane's cache shows them. */
export function haltsIn({ cache }: World): string[] {
  const failed = cache
    .ofKind('ConfigMap')
    .filter((it) => isTicket(it) && it.data.failed && it.data.version && ownerOf(it));
  return [...failed, cache.get(HALT) ?? []].flat().map(({ metadata }) => metadata.uid);
}

const keptDataIn = ({ request }: Pass): Body =>
  request.observed.resources['userdata-kept']?.resource.data ?? {};

function copiesIn(pass: Pass): Body[] {
  const record = keptDataIn(pass)['record.json'];
  return record ? JSON.parse(atob(record)).copies : [];
}

/** The content of the XR's kept copies. Each entry has its own, and they may differ. */
export function keptIn(pass: Pass): Edition[] {
  const sources = Object.entries<string>(keptDataIn(pass)).filter(([key]) => key !== 'record.json');
  const texts = sources.map(([, it]) => Buffer.from(it, 'base64').toString());
  const hasEmptyCopy = copiesIn(pass).some(({ keys }) => keys.length === 0);
  return [...texts, ...(hasEmptyCopy ? [''] : [])].map((it) => editionIn(it));
}

/** A copy from a time when the source had `ignoreChanges` takes any edition of it, as the input then did. */
export function keptIgnoresChanges(pass: Pass): boolean {
  return copiesIn(pass).some(({ parts }) => parts.some((part: Body) => part.ignoreChanges));
}

export class Holds {
  /** The UIDs of the XRs of the first wave, of the switch, and of the tickets whose turn is for an edit. */
  readonly #firstWave = new Set<string>();
  readonly #switches = new Set<string>();
  readonly #editsBy = new Map<string, string>();

  constructor(
    private readonly world: World,
    private readonly setup: Setup,
    private readonly policies: Policies,
    private readonly ledger: Ledger,
  ) {
    world.api.watchers.push((_, after) => {
      if (after?.kind === 'XServer' && hasLabels(after, FIRST_WAVE)) this.#firstWave.add(after.metadata.uid);
      if (after?.metadata.name === HALT.metadata.name) this.#switches.add(after.metadata.uid);
    });
  }

  /** A mistyped secretNamespace hides the switch. */
  isHalted({ halts, policy }: Pass): boolean {
    return !policy.secretNamespace && halts.some((uid) => this.#switches.has(uid));
  }

  whyNotBegin(pass: Pass, name: string): string | undefined {
    if (this.isHalted(pass)) return 'under a halt';
    const { uid } = pass.xr.metadata;
    const own = pass.ticketOf(name)?.metadata.uid;
    const isSame = (it: string) =>
      it !== own && this.#editsBy.has(it) && (this.setup.budget === 'Fleet' || this.#editsBy.get(it) === uid);
    return this.#isEdit(pass, pass.liveAs(name)) && pass.halts.some(isSame)
      ? 'after the same change had failed'
      : undefined;
  }

  noteDisruption(pass: Pass, machine: Body, ticket: Body): void {
    if (this.#isEdit(pass, machine)) this.#editsBy.set(ticket.metadata.uid, pass.xr.metadata.uid);
  }

  /** `edition` is what a machine of an XR that has had machines before is about to run. */
  judgeWave(pass: Pass, machine: Body, edition: Edition, isNew: boolean): void {
    const { xr } = pass;
    if (!this.setup.hasWaves || hasLabels(xr, FIRST_WAVE) || this.#isOpaque(edition)) return;
    const all = this.ledger.all();
    const hasRun = (it: History) => it.editions.has(edition);
    const ownerIn = ({ slot }: History) => slot.split('/')[0];
    // A rebuild does not wait, nor does the correction of a turn that has failed.
    if (all.some((it) => ownerIn(it) === xr.metadata.uid && hasRun(it))) return;
    if (pass.ticketOf(machineNameOf(machine))?.data.failed || (isNew && !this.#mayUseKept(pass))) return;
    const hasBaked = (it: History) =>
      this.#firstWave.has(ownerIn(it)) && it.editions.get(edition) + BAKE <= this.world.clock.now;
    demand(all.some(hasBaked), 'a machine got content that the first wave had not baked');
  }

  /** A copy is used if it matches a machine that the XR has, or if the XR has no trace of any. */
  #mayUseKept(pass: Pass): boolean {
    const kept = keptIn(pass);
    // An entry with no copy borrows another's sources, and a copy without the source has none to lend.
    if (this.setup.hasOrder && kept.includes(NO_CONTENT)) return false;
    const machines = pass.live().filter((it) => this.ledger.of(it));
    const runs = (edition: Edition) => (it: Body) =>
      this.ledger.of(it).installed === edition &&
      pass.composes(machineNameOf(it)) &&
      markOf(it, 'hash')?.length === 67;
    return kept.length > 0 && kept.every((edition) => machines.some(runs(edition)));
  }

  #isEdit({ wanted }: Pass, machine: Body | undefined): boolean {
    const installed = machine && this.ledger.of(machine).installed;
    return ![wanted, installed].some((it) => this.#isOpaque(it)) && wanted !== installed;
  }

  /** Under ignoreChanges an edit is no change, and the loss of a source is not an edit to it. */
  #isOpaque(edition: Edition | undefined): boolean {
    return edition === undefined || edition === NO_CONTENT || this.policies.ever((it) => it.ignoreChanges);
  }
}
