// Turns as they really are. Nothing is done to a machine without an admitted ticket, no ticket is given up before
// its machine has recovered, and no more tickets are admitted than the budget allows. Together these bound the harm.
import { serialOf } from '../fake-cluster/api-server.js';
import { isTerminating, ownerOf } from '../fake-cluster/objects.js';
import { GROUP, stepOf, type World } from '../fake-cluster/world.js';
import type { Body, PlainResource } from '../support/wire.js';
import { isDamaged } from './changes.js';
import { NO_CONTENT } from './content.js';
import type { Holds } from './holds.js';
import { isVerified, slotOf, slotOfObject, type History, type Ledger } from './ledger.js';
import type { Pass } from './pass.js';
import { isInWindow, type Policies } from './policies.js';
import { FIRST_MACHINE, type Setup } from './setup.js';
import { demand } from './violation.js';

export interface Turn {
  readonly ticket: Body;
  readonly slot: string;
  begun?: boolean;
  /** Whoever deletes a ticket answers for what its turn goes on to do. */
  releasedByHand?: boolean;
  /** The earlier steps stopped composing the machine. */
  abandoned?: boolean;
  /** The last machine that was deleted, restarted or wiped, and the call that did it. */
  disrupted?: { history: History; pass: Pass };
  /** The last machine for which a drain hook was created. */
  drained?: History;
}

/** A ticket that a stale apply has brought back names another UID, and has no turn. */
export const isAdmitted = (ticket: Body | undefined) =>
  ticket?.data.phase === 'Admitted' && ticket.data.ticketUid === ticket.metadata.uid;

export class Turns {
  /** By the ticket's UID. */
  readonly #turns = new Map<string, Turn>();

  constructor(
    private readonly world: World,
    private readonly setup: Setup,
    private readonly policies: Policies,
    private readonly ledger: Ledger,
    private readonly holds: Holds,
  ) {}

  of(ticket: Body): Turn {
    const { uid } = ticket.metadata;
    if (!this.#turns.has(uid))
      this.#turns.set(uid, { ticket, slot: slotOf(ownerOf(ticket), ticket.data.machine) });
    return this.#turns.get(uid);
  }

  all(): Turn[] {
    return [...this.#turns.values()];
  }

  /** The turns whose tickets exist. */
  underWay(): Turn[] {
    return this.#admitted().map((ticket) => this.of(ticket));
  }

  overhear(pass: Pass): void {
    for (const { resource } of Object.values(pass.request.observed.resources)) {
      if (resource.data?.phase && !pass.composes(resource.data.machine))
        Object.assign(this.of(resource), { abandoned: true, begun: true });
    }
  }

  /** A machine that is deleted by hand under its ticket has had its turn begun for it. */
  noteDeletedByHand(machine: Body): void {
    for (const turn of this.world.tickets().map((it) => this.of(it))) {
      if (turn.slot === slotOfObject(machine)) turn.begun = true;
    }
  }

  judgeTicket(before: Body | undefined, after: Body | undefined, pass: Pass | undefined): void {
    const turn = this.of(after ?? before);
    if (!pass) turn.releasedByHand ||= !after;
    else if (isAdmitted(before) && !isAdmitted(after)) this.#judgeRelease(turn, pass);
    else if (isAdmitted(after) && !isAdmitted(before)) this.#judgeAdmission(after);
    // The function may record that a turn has begun one reconcile before anything shows it.
    if (pass && (after?.data.begun ?? after?.data.successor) && !turn.begun)
      turn.begun = this.#whyNotBegin(pass, after.data.machine) === undefined;
  }

  /** Checks that the function may act on a machine now, and returns the turn under which it does. */
  judgeAct(pass: Pass, name: string, what: string): Turn {
    const ticket = pass.ticketOf(name);
    demand(isAdmitted(ticket), `${what} without an admitted ticket`);
    const turn = this.of(ticket);
    const exists = this.world.api.get(ticket)?.metadata.uid === ticket.metadata.uid;
    demand(exists || turn.releasedByHand, `${what} after its turn had ended`);
    const why = turn.begun ? undefined : this.#whyNotBegin(pass, name);
    demand(why === undefined, `a turn began ${why}`);
    turn.begun = true;
    return turn;
  }

  /** What a changed machine has yet to do before its turn may end, or before the one that it succeeds is touched. */
  lacks(history: History, { ticket }: Turn): string | undefined {
    const mustVerify = this.policies.always(ticket, (it) => it.verify && it.onChange !== 'Annotate');
    if (history.readyAt === undefined) return 'ready';
    if (mustVerify && !isVerified(history, serialOf(ticket))) return 'verified';
    // A short restart in place can pass unseen, and then settle runs from the write.
    const from = Math.max(history.disruptedAt ?? history.readyAt, mustVerify ? history.verifiedAt : 0);
    return this.world.clock.now < from + this.setup.settle ? 'settled' : undefined;
  }

  #judgeAdmission(ticket: Body): void {
    // Another XR's failed turn does not count.
    const sharing = this.#admitted().filter(
      (it) => ownerOf(it) === ownerOf(ticket) || (this.setup.budget === 'Fleet' && !it.data.failed),
    );
    const limit = Math.max(...this.policies.since(ticket).map((it) => it.maxUnavailable));
    demand(sharing.length <= limit, 'more than maxUnavailable tickets were admitted');
  }

  #judgeRelease(turn: Turn, { response }: Pass): void {
    const { ticket, slot, disrupted, drained } = turn;
    const isItsHook = ({ resource }: PlainResource) =>
      resource.metadata?.labels?.[`${GROUP}/machine`] === ticket.data.machine && stepOf(resource);
    const hooks = Object.values(response.desired.resources).filter(isItsHook);
    demand(hooks.length === 0 || this.setup.verifiesOnCreate, 'a hook was leaked');
    if (turn.abandoned) return;
    const objects = this.world.providers.machines().filter((it) => slotOfObject(it) === slot);
    demand(
      objects.filter((it) => !isTerminating(it)).length < 2,
      'a turn ended while a machine had a successor',
    );

    const old = disrupted?.history ?? drained;
    const candidates = this.ledger
      .inSlot(slot)
      .filter((it) => it.deletedBy !== 'Function' && (it === old || it.createdIn > serialOf(ticket)));
    if (disrupted) {
      const lacking = candidates.map((it) => this.lacks(it, turn));
      demand(
        lacking.includes(undefined),
        `a turn ended before its machine was ${lacking.at(-1) ?? 'created'}`,
      );
    } else if (drained && this.policies.always(ticket, (it) => it.verify && it.onChange !== 'Annotate')) {
      const isBack = candidates.some((it) => isVerified(it, serialOf(ticket)));
      demand(isBack, 'a turn ended with its machine drained and not verified');
    }
  }

  #whyNotBegin(pass: Pass, name: string): string | undefined {
    if (this.setup.hasWindow && !isInWindow(pass.now)) return 'outside the window';
    const held = this.holds.whyNotBegin(pass, name);
    if (held) return held;
    if (!this.setup.hasOrder || name === FIRST_MACHINE) return undefined;
    const first = pass.liveAs(FIRST_MACHINE);
    if (!first) return 'while a machine that goes before it was absent';
    if (
      isAdmitted(pass.ticketOf(FIRST_MACHINE)) &&
      this.#admitted().some((it) => this.of(it).slot === slotOfObject(first))
    )
      return 'during the turn of a machine that goes before it';
    const { given, installed } = this.ledger.of(first);
    const isPlainlyDue =
      ![undefined, NO_CONTENT, given, installed].includes(pass.wanted) &&
      !isDamaged(first) &&
      !this.policies.ever((it) => it.ignoreChanges) &&
      first.metadata.resourceVersion === this.world.api.get(first)?.metadata.resourceVersion;
    return isPlainlyDue ? 'while a machine that goes before it was outdated' : undefined;
  }

  /** The ticket of an XR that was deleted with `--cascade=orphan` has no owner, and no turn. */
  #admitted(): Body[] {
    return this.world.tickets().filter((it) => isAdmitted(it) && ownerOf(it) !== undefined);
  }
}
