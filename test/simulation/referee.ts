// The safety rules, checked at every write. What the function was told decides whether it had the right
// to act. What is really in the cluster decides whether harm was done.
import { serialOf } from '../fake-cluster/api-server.js';
import { isAttachment } from '../fake-cluster/attachments.js';
import { isTerminating, ownerOf, resourceName } from '../fake-cluster/objects.js';
import { cloudIdOf, rebootsOnWrite, secretsOf } from '../fake-cluster/providers.js';
import { isTicket, markOf, stepOf, type World } from '../fake-cluster/world.js';
import { guestOf, rowOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import { Changes } from './changes.js';
import { editionIn, NO_CONTENT, type Edition } from './content.js';
import { Holds, keptIgnoresChanges, keptIn } from './holds.js';
import { Ledger, slotOf, slotOfObject } from './ledger.js';
import type { Pass } from './pass.js';
import type { Policies } from './policies.js';
import { FIRST_MACHINE, machineNameOf, RECORD, VOLUME, type Setup } from './setup.js';
import { Steps } from './steps.js';
import { isAdmitted, Turns } from './turns.js';
import { demand } from './violation.js';

const isSuccessor = (machine: Body) => resourceName(machine) !== machineNameOf(machine);

export class Referee {
  /** The call whose response Crossplane is applying. Undefined while anyone else writes. */
  pass: Pass | undefined;
  readonly ledger = new Ledger();
  readonly turns: Turns;
  readonly #changes: Changes;
  readonly #holds: Holds;
  readonly #steps: Steps;

  constructor(
    private readonly world: World,
    private readonly setup: Setup,
    private readonly policies: Policies,
  ) {
    this.#holds = new Holds(world, setup, policies, this.ledger);
    this.turns = new Turns(world, setup, policies, this.ledger, this.#holds);
    this.#changes = new Changes(setup, policies, this.ledger);
    this.#steps = new Steps(world, setup, policies, this.ledger, this.turns, this.#changes, this.#holds);
    world.api.watchers.push((before, after) => this.#judge(before, after));
  }

  get disruptions(): number {
    return this.#steps.disruptions;
  }

  overhear(pass: Pass): void {
    this.turns.overhear(pass);
    this.#changes.overhear(pass);
  }

  #judge(before: Body | undefined, after: Body | undefined): void {
    const { pass } = this;
    const object = after ?? before;
    const deletes = before && !isTerminating(before) && (!after || isTerminating(after));
    if (isTicket(object)) this.turns.judgeTicket(before, after, pass);
    else if (stepOf(object)) {
      if (after) this.#steps.judgeHook(before, after, pass);
    } else if (rowOf(object)) {
      if (!pass) this.#noteOthersWrite(object, deletes);
      else if (!before) this.#judgeCreation(after);
      else if (deletes) this.#judgeDeletion(before);
      else this.#judgeUpdate(before, after);
    } else if (!pass) return;
    else if (resourceName(object) === RECORD) this.#judgeRecord(before, after);
    else if (!deletes) return;
    else if (resourceName(object) === VOLUME) demand(false, "a machine's volume was deleted");
    else if (object.kind === 'Secret') this.#judgeSecretGoing(object);
    else if (isAttachment(object) && pass.composes(resourceName(object)))
      this.#steps.judgeDetachment(pass, object);
  }

  #noteOthersWrite(machine: Body, deletes: boolean): void {
    const history = this.ledger.of(machine);
    const server = this.world.providers.servers.get(machine.metadata.uid);
    if (deletes) {
      history.deletedBy = 'Person';
      this.turns.noteDeletedByHand(machine);
    } else if (server?.runs !== undefined && !isTerminating(machine)) {
      const edition = editionIn(server.runs);
      const isFirstBoot = machine.metadata.finalizers && history.bootedWith === undefined;
      // Under ignoreChanges all editions have one hash, so a Secret that is composed late may hold a later one.
      const mayBeLater = this.setup.row.usesSecret && this.policies.ever((it) => it.ignoreChanges);
      if (isFirstBoot && mayBeLater && edition !== undefined && edition !== NO_CONTENT)
        Object.assign(history, { given: edition, installed: history.installed && edition });
      const runsGiven = edition === history.given;
      if (server.ready && (runsGiven || history.disruptedAt === undefined))
        history.readyAt ??= this.world.clock.now;
      if (!(history.editions.get(edition) > 0))
        history.editions.set(edition, server.ready ? this.world.clock.now : NaN);
      demand(!isFirstBoot || runsGiven, 'a machine booted without its content');
      if (isFirstBoot) history.bootedWith = edition;
    }
  }

  #judgeSecretGoing({ metadata: { name } }: Body): void {
    const { providers } = this.world;
    const machines = providers.machines().filter((it) => !isTerminating(it));
    // Nothing in a view of the deleted machine tells that it is back.
    const isOutOfSight = (it: Body) => {
      const seen = this.pass.request.observed.resources[resourceName(it)]?.resource;
      return this.ledger.of(it).revived && ![undefined, it.metadata.uid].includes(seen?.metadata.uid);
    };
    const users = machines.filter((it) => secretsOf(it).includes(name));
    demand(users.every(isOutOfSight), 'a Secret went while a machine referred to it');
    if (!this.setup.row.title.includes('KubeVirt')) return;
    const running = machines.filter((it) =>
      providers.servers.get(it.metadata.uid)?.bootedWith?.includes(name),
    );
    demand(running.every(isOutOfSight), 'a Secret went while a running instance used it');
  }

  /** Under CreateFirst, what an earlier step derives from a machine goes straight from the old one to the new. */
  #judgeRecord(before: Body | undefined, after: Body | undefined): void {
    if (!before?.data.id || after?.data.id) return;
    // A new machine is read live until the cache has it, and the cache may then show it before it had an ID.
    const observed = this.pass.liveAs(FIRST_MACHINE);
    if (after && observed && cloudIdOf(observed) === before.data.id) return;
    const slot = slotOf(ownerOf(before), FIRST_MACHINE);
    const wasInterferedWith =
      this.ledger.inSlot(slot).some((it) => it.deletedBy === 'Person') ||
      this.turns.all().some((it) => it.slot === slot && it.releasedByHand) ||
      this.policies.ever((it) => it.strategy !== 'CreateFirst' || it.onChange !== 'Replace');
    demand(wasInterferedWith, "a record of a machine's ID went blank or was deleted");
  }

  #judgeCreation(machine: Body): void {
    const { pass } = this;
    const name = machineNameOf(machine);
    // An apply from a stale view brings back a machine that was deleted by hand or scaled away, as it was.
    const seen = pass
      .observed()
      .find((it) => it.kind === machine.kind && it.metadata.name === machine.metadata.name);
    const previous = seen && this.ledger.of(seen);
    const turn = this.turns.all().find((it) => previous && it.disrupted?.history === previous);
    // If the reconcile that deleted it stopped halfway, the next may see it alive, and have cause to keep it.
    const wasReplaced = previous?.deletedBy === 'Function' && turn && isTerminating(seen);
    demand(!wasReplaced || turn.releasedByHand, 'a machine that a turn had deleted was brought back');
    const edition = this.#editionApplied(machine) ?? previous?.given;
    // A stale write may have reached it while it was being deleted, and it comes back as it was seen.
    const editionSeen = seen && editionIn(this.world.providers.contentOf(seen));
    const allowed = [
      pass.wanted,
      ...keptIn(pass),
      this.#editionObserved(machine),
      previous?.given,
      editionSeen,
    ];
    const takesAny = pass.policy.ignoreChanges || keptIgnoresChanges(pass);
    const isAllowed = allowed.includes(edition) || (takesAny && edition !== NO_CONTENT);
    demand(edition !== undefined && isAllowed, 'a machine was created without its content');
    if (!seen) this.#holds.judgeWave(pass, machine, edition, !pass.liveAs(name));
    this.ledger.add(machine, {
      given: edition,
      // A write that was meant for the deleted machine carries its hash, and no function could know better.
      installed: seen && markOf(machine, 'reinstall') && edition !== previous.installed ? undefined : edition,
      builtWith: seen ? previous.builtWith : pass.rebuildOf(name),
      // It may also come from a look-up by name, if it is what would be created anyway.
      revived: seen !== undefined || markOf(machine, 'state').includes('"object"'),
    });

    const others = this.#othersInSlot(machine);
    demand(others.filter((it) => !isTerminating(it)).length < 2, 'a machine had two successors at once');
    if (seen) return;
    if (isSuccessor(machine) && pass.liveAs(name)) return this.#steps.judgeSuccessor(pass, pass.liveAs(name));

    const ticket = pass.ticketOf(name);
    const old = ticket && this.turns.of(ticket).disrupted?.history;
    if (!old) return;
    demand(!others.some((it) => this.ledger.of(it) === old), 'a machine overlapped its successor');
    const hasLostPart =
      edition === NO_CONTENT &&
      this.turns.of(ticket).disrupted.pass.wanted !== NO_CONTENT &&
      old.given !== NO_CONTENT;
    demand(
      !hasLostPart || this.#changes.hasOwnToken(pass) || this.#hasHadNoContent(machine, ticket),
      'a successor lost an optional part without approval',
    );
  }

  /** Once one machine of a turn has been created without the optional part, its loss has been approved. */
  #hasHadNoContent(machine: Body, ticket: Body): boolean {
    const earlier = this.ledger.inSlot(slotOfObject(machine)).slice(0, -1);
    return earlier.some((it) => it.createdIn > serialOf(ticket) && it.given === NO_CONTENT);
  }

  #judgeDeletion(machine: Body): void {
    const { pass } = this;
    const name = machineNameOf(machine);
    const history = this.ledger.of(machine);
    if (pass.composes(name) && isSuccessor(machine)) {
      const earlier = this.ledger
        .inSlot(history.slot)
        .filter((it) => it.createdIn < history.createdIn && !it.discarded);
      // A copy that a late apply brought back may be younger than the machine that has since taken its place.
      const old = earlier.findLast((it) => !it.deletedBy && !it.revived) ?? earlier.at(-1);
      const isExcused =
        pass.liveAs(name) && this.turns.all().some((it) => it.slot === history.slot && it.releasedByHand);
      demand(
        old.deletedBy !== 'Function' || Boolean(isExcused),
        'a successor was deleted after the old machine had been',
      );
      history.discarded = true;
    } else if (
      history.revived &&
      !isAdmitted(pass.ticketOf(name)) &&
      markOf(machine, 'state').includes('"pending"')
    ) {
      // A person had deleted it already, and this copy has the old content.
      this.turns.noteDeletedByHand(machine);
      history.deletedBy = 'Person';
      return;
    } else if (pass.composes(name)) {
      demand(pass.policy.onChange === 'Replace', 'a machine was deleted though onChange is not Replace');
      this.#steps.judgeDisruption(pass, machine, 'deleted');
    }
    history.deletedBy = 'Function';
  }

  #judgeUpdate(before: Body, after: Body): void {
    const { pass, setup } = this;
    const history = this.ledger.of(before);
    const fieldsOf = (it: Body) =>
      setup.row.usesSecret ? secretsOf(it).join() : this.world.providers.contentOf(it);
    const isRewritten = fieldsOf(before) !== fieldsOf(after);
    if (isTerminating(before)) {
      // A stale view of an idle machine shows it alive. One that is scaled away and back looks absent.
      const isSeen = resourceName(before) in pass.request.observed.resources && !this.#observed(before);
      const isInTurn = this.turns.underWay().some((it) => it.disrupted?.history === history);
      const isHarmful = isRewritten && (isSeen || isInTurn);
      return demand(!isHarmful, 'a machine was rewritten while it was being deleted');
    }
    if (setup.reprovisions) return this.#judgeHostUpdate(before, after, isRewritten);
    if (!isRewritten) return;

    const known = pass.observed().flatMap((it) => (rowOf(it) ? secretsOf(it) : it.metadata.name));
    const exists = secretsOf(after).every((name) => known.includes(name));
    demand(exists, 'a live machine was moved to a Secret that may not exist');
    const edition = this.#editionApplied(after);
    const isHarmless = setup.row.change === 'Harmless';
    const mayWrite = isHarmless || ['Update', 'Reinstall'].includes(pass.policy.onChange);
    demand(mayWrite, 'a live machine was rewritten though onChange forbids it');
    // On a harmless kind, a rotated token or a stale view may put back what the machine has or had.
    if (!isHarmless || edition !== this.#editionObserved(before)) {
      demand(
        edition === pass.wanted || pass.policy.ignoreChanges,
        'a machine was given content that is not wanted',
      );
      // Putting back what a machine runs needs no approval.
      const isChange = !isHarmless || ![history.given, history.installed].includes(edition);
      if (rebootsOnWrite(after)) this.#steps.judgeDisruption(pass, before, 'restarted');
      else if (isChange) {
        this.#changes.judge(pass, this.#observed(before) ?? before, history.given);
        demand(!this.#holds.isHalted(pass), 'a machine was written to under a halt');
      }
    }
    history.given = edition;
    if (rebootsOnWrite(after)) history.installed = edition;
  }

  /** A Metal3 host is disrupted when its image is taken away. Until that is back, it is as good as absent. */
  #judgeHostUpdate(before: Body, after: Body, isRewritten: boolean): void {
    const { pass } = this;
    const history = this.ledger.of(before);
    if (before.spec.image && !after.spec.image) {
      demand(pass.policy.onChange === 'Reinstall', 'a host was wiped though onChange is not Reinstall');
      this.#steps.judgeDisruption(pass, before, 'wiped');
    }
    if (isRewritten) {
      demand(!before.spec.image || !after.spec.image, 'a provisioned host was rewritten, which does nothing');
      history.given = this.#editionApplied(after);
      demand(
        history.given === pass.wanted || pass.policy.ignoreChanges,
        'a machine was given content that is not wanted',
      );
    }
    if (!before.spec.image && after.spec.image) {
      const { hostState } = this.world.providers.servers.get(before.metadata.uid) ?? {};
      demand(hostState !== 'provisioned', 'an image was put back before its host had been wiped');
      // Without its source or its ticket, a wiped host gets back what it had. That is not the rebuild that was asked for.
      const name = machineNameOf(after);
      const isInTurn = pass.wanted !== undefined && pass.ticketOf(name)?.data.phase === 'Admitted';
      const rebuild = isInTurn ? pass.rebuildOf(name) : undefined;
      Object.assign(history, { installed: history.given, builtWith: rebuild ?? history.builtWith });
    }
  }

  #othersInSlot(machine: Body): Body[] {
    const isOther = (it: Body) =>
      it.metadata.uid !== machine.metadata.uid && slotOfObject(it) === slotOfObject(machine);
    return this.world.providers.machines().filter(isOther);
  }

  /** A Secret that is applied in the same reconcile may come after its machine, or have been lost. */
  #editionApplied(machine: Body): Edition | undefined {
    const desired = Object.values(this.pass.response.desired.resources).map(({ resource }) => resource);
    const composed = guestOf(machine, desired).userData?.toString();
    return editionIn(composed ?? this.world.providers.contentOf(machine)) ?? this.#editionObserved(machine);
  }

  #editionObserved(machine: Body): Edition | undefined {
    const observed = this.#observed(machine);
    return (
      observed && (editionIn(this.world.providers.contentOf(observed)) ?? this.ledger.of(observed).given)
    );
  }

  /** The live machine that the request shows in this one's place. */
  #observed(machine: Body): Body | undefined {
    return this.pass.liveAs(resourceName(machine));
  }
}
