// The order of a turn's steps: prepare, create a successor, drain, detach, and only then the disruption.
import { serialOf } from '../fake-cluster/api-server.js';
import { isAttachment } from '../fake-cluster/attachments.js';
import { isEqual, ownerOf, resourceName } from '../fake-cluster/objects.js';
import { cloudIdOf } from '../fake-cluster/providers.js';
import { isRecreation, conditionOf, GROUP, markOf, stepOf, type World } from '../fake-cluster/world.js';
import { rowOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';
import type { Changes } from './changes.js';
import { editionIn, NO_CONTENT } from './content.js';
import type { Holds } from './holds.js';
import { hasSucceeded, subjectOf } from './hooks.js';
import { isDrained, slotOfObject, type Ledger } from './ledger.js';
import type { Pass } from './pass.js';
import type { Policies } from './policies.js';
import { machineNameOf, type Setup } from './setup.js';
import type { Turn, Turns } from './turns.js';
import { demand } from './violation.js';

export class Steps {
  disruptions = 0;
  readonly #revivedHooks = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly setup: Setup,
    private readonly policies: Policies,
    private readonly ledger: Ledger,
    private readonly turns: Turns,
    private readonly changes: Changes,
    private readonly holds: Holds,
  ) {}

  judgeSuccessor(pass: Pass, old: Body): void {
    demand(
      pass.policy.strategy === 'CreateFirst',
      'a successor was created though strategy is not CreateFirst',
    );
    this.turns.judgeAct(pass, machineNameOf(old), 'a successor was created');
    this.changes.judge(pass, old, this.ledger.of(old).installed);
  }

  judgeHook(before: Body | undefined, hook: Body, pass: Pass | undefined): void {
    const step = stepOf(hook);
    const history = this.ledger.byUid(subjectOf(hook));
    if (before) {
      const content = ({ spec, data }: Body) => spec?.template ?? data;
      demand(isEqual(content(before), content(hook)), 'a hook was changed after it was created');
      if (!hasSucceeded(hook) || hasSucceeded(before)) return;
      history.successIn[step] = Math.max(history.successIn[step] ?? 0, serialOf(hook));
      // A hook that has come back may succeed a second time, which the turn rightly does not wait for.
      if (step === 'verify' && !this.#revivedHooks.has(hook.metadata.uid))
        history.verifiedAt = this.world.clock.now;
      return;
    }
    // A hook that is deleted during a reconcile that still observes it comes back, and nothing can prevent that.
    if (resourceName(hook) in pass.request.observed.resources)
      return void this.#revivedHooks.add(hook.metadata.uid);
    const name = hook.metadata.labels[`${GROUP}/machine`];
    const subject = pass.live().find((it) => it.metadata.uid === subjectOf(hook));
    // A machine that was created outside a turn is verified without one.
    if (
      step === 'verify' &&
      markOf(subject, 'state').includes('"unverified"') &&
      !pass.ticketOf(name)?.data.begun
    )
      return;
    const turn = this.turns.judgeAct(pass, name, `a ${step} hook was created`);
    if (step === 'drain') {
      const machine = pass.liveAs(name);
      demand(
        machine?.metadata.uid === subjectOf(hook),
        'a drain hook was about another machine than the old one',
      );
      this.#judgeFirstTouch(pass, machine, turn, 'drained');
      turn.drained = history;
    }
    history.hookIn[step] = serialOf(hook);
  }

  judgeDetachment(pass: Pass, attachment: Body): void {
    const machine = pass.liveAs(machineNameOf(attachment));
    if (!machine || attachment.status?.atProvider.instanceId !== cloudIdOf(machine)) return;
    if (this.ledger.of(machine).deletedBy) return;
    // A machine that is coming back has the attachments of its predecessor made again.
    const isLeftOver = (it: Body) =>
      isRecreation(it) && it.data.attachments?.includes(`"${attachment.metadata.uid}"`);
    if (pass.live().some(isLeftOver)) return;
    const turn = this.turns.judgeAct(pass, machineNameOf(machine), 'an attachment was deleted');
    this.#judgeFirstTouch(pass, machine, turn, 'detached');
    this.#judgeDrained(machine, turn, 'detached');
  }

  judgeDisruption(pass: Pass, machine: Body, how: 'deleted' | 'restarted' | 'wiped'): void {
    const history = this.ledger.of(machine);
    const turn = this.turns.judgeAct(pass, machineNameOf(machine), `a machine was ${how}`);
    this.#judgeFirstTouch(pass, machine, turn, how);
    this.#judgeDrained(machine, turn, how);
    this.changes.judge(pass, machine, history.installed);
    this.holds.noteDisruption(pass, machine, turn.ticket);
    if (pass.policy.strategy !== 'CreateFirst') this.holds.judgeWave(pass, machine, pass.wanted, false);
    if (how === 'deleted') {
      const holds = (it: Body) => isAttachment(it) && it.status?.atProvider.instanceId === cloudIdOf(machine);
      demand(
        !this.world.api.ownedBy(ownerOf(machine)).some(holds),
        'a machine was deleted before its attachment',
      );
    } else {
      const { api, clock } = this.world;
      Object.assign(history, { disruptedIn: api.revision, disruptedAt: clock.now, readyAt: undefined });
    }
    turn.disrupted = { history, pass };
    this.disruptions++;
  }

  /** What must hold before anything is done that takes a machine out of service. */
  #judgeFirstTouch(pass: Pass, machine: Body, turn: Turn, how: string): void {
    // A refused write makes the XR unsynced, and destroys nothing. It is tried again until it is accepted.
    const isRetry = how === 'restarted' && pass.ticketOf(machineNameOf(machine)).data.state === 'Writing';
    demand(
      conditionOf(pass.xr, 'Synced')?.status !== 'False' || isRetry,
      `a machine was ${how} while the XR was not Synced`,
    );
    demand(pass.wanted !== undefined, `a machine was ${how} while its content was not valid`);
    demand(
      this.#hasSecretFor(pass, machine),
      `a machine was ${how} before the Secret of its successor existed`,
    );
    if (!this.policies.always(turn.ticket, (it) => it.strategy === 'CreateFirst')) return;

    const isSuccessor = (it: Body) => rowOf(it) && slotOfObject(it) === turn.slot;
    const successor = pass.live().find((it) => isSuccessor(it) && it.metadata.uid !== machine.metadata.uid);
    const lacks = successor ? this.turns.lacks(this.ledger.of(successor), turn) : 'created';
    // A machine that was created during the turn has never been in service.
    const isNew =
      serialOf(machine) > serialOf(turn.ticket) && this.turns.lacks(this.ledger.of(machine), turn);
    demand(lacks === undefined || Boolean(isNew), `a machine was ${how} before its successor was ${lacks}`);
  }

  #judgeDrained(machine: Body, { ticket }: Turn, how: string): void {
    const isRequired = this.policies.always(ticket, (it) => it.drain);
    demand(
      !isRequired || isDrained(this.ledger.of(machine), serialOf(ticket)),
      `a machine was ${how} without a successful drain`,
    );
  }

  #hasSecretFor({ wanted, policy }: Pass, machine: Body): boolean {
    if (!this.setup.row.usesSecret || wanted === NO_CONTENT || policy.ignoreChanges) return true;
    // Azure's Secret holds base64 of its own.
    const decoded = (text: string) => Buffer.from(text, 'base64').toString();
    const holdsWanted = (value: string) =>
      [decoded(value), decoded(decoded(value))].map(editionIn).includes(wanted);
    return this.world.api
      .ownedBy(ownerOf(machine))
      .filter((it) => it.kind === 'Secret' && it.metadata.name.includes(`-${machineNameOf(machine)}-`))
      .some(({ data }) => Object.values<string>(data).some(holdsWanted));
  }
}
