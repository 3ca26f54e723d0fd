import type { Act, SecretAddress } from '../kinds/index.js';
import { controls } from '../model/composite.js';
import { asLastApplied } from '../model/last-applied.js';
import { conditionStatus } from '../model/object.js';
import type { Problem } from '../model/problem.js';
import type { Data, Value } from '../model/value.js';
import { hold, type MachineAction } from './change/action.js';
import { releaseNote } from './store/annotations.js';
import type { Approval } from './change/approval.js';
import type { ManagedMachine, ReconcileContext } from './machine.js';
import { admittedTicket } from './store/own-resources.js';
import { mustPin } from './pinning.js';
import { leftBehind } from './change/bound-resources.js';
import { creation } from './change/writing.js';
import { whyBlocked } from './change/policy.js';
import type { SecretsPlan } from './secrets/lifecycle.js';
import { describeStatus, reasonOf, type MachineFacts, type StatusLine } from './report/messages.js';
import type { MachineStatus } from './status.js';
import { attachmentsToOmit } from './turn/attachments.js';
import { withNotes } from './notes.js';
import { isUnverified, verifiesOnCreate } from './turn/first-boot.js';
import { hooksToKeep } from './turn/hooks.js';
import type { Scheduled } from './scheduler.js';
import { stallOf, type Stall } from './report/stall.js';
import { observedSuccessor, successorFate } from './turn/successor.js';
import { isTurn, type Ticket } from './store/ticket.js';

/** All that this response does for one machine, and what it reports about it. */
export interface MachineResult {
  readonly machine: ManagedMachine;
  readonly stage: Scheduled['stage'];
  readonly action: MachineAction;
  /** The composed Secret that a write refers to. */
  readonly secret: SecretAddress | undefined;
  /** The API server must refuse the apply if the machine has changed since it was observed. */
  readonly pinResourceVersion: boolean;
  readonly ticket: Ticket | undefined;
  /** Its Secrets, its hooks and whatever Crossplane has forgotten, by composition resource name. */
  readonly composed: readonly (readonly [string, Data])[];
  /** The composition resource names of its attachments, while they have to be left out. */
  readonly omitted: readonly string[];
  /** The successor to desire beside it, under CreateFirst. */
  readonly successor: Successor | undefined;
  readonly handsOver: boolean;
  /** The UID of the machine, or successor, whose provider is to look at the cloud again. */
  readonly rechecks: string | undefined;
  /** Its guest has yet to pass the verify hook, and until then its XR is not ready. */
  readonly awaitsVerdict: boolean;
  readonly wakeAt: number | undefined;

  readonly problem: Problem | undefined;
  /** The gravest comes first. */
  readonly statuses: readonly [MachineStatus, ...MachineStatus[]];
  readonly facts: MachineFacts;
  readonly stall: Stall | undefined;
  /** The resources that name its cloud ID, and will not be made again when its turn deletes it. */
  readonly leftBehind: readonly string[];
  /** Set while it is outdated: the names of what has changed, as far as that is known. */
  readonly changed: readonly string[] | undefined;
  readonly approval: Approval | undefined;
  /** What its turn will do to it, when it needs one. */
  readonly disruption: Act | undefined;
}

export type Successor =
  { readonly name: string; readonly action: MachineAction } | { readonly observed: Value };

export function resultOf(
  scheduled: Scheduled,
  secrets: SecretsPlan,
  context: ReconcileContext,
): MachineResult {
  const { machine, plan, stage, next, firstBoot } = scheduled;
  const { effects = {} } = next;
  const { observed, desired } = machine;
  const observedTicket = context.own.tickets.get(machine.name);
  const admitted = admittedTicket(context.own, machine.name);
  const statuses = statusesOf(scheduled, secrets);
  const successor = observedSuccessor(machine, context);
  const fate = successor && successorFate(machine, successor, admitted);

  const released = [...secrets.released];
  const toRelease = [effects.releases && observedTicket?.object, fate === 'Release' && successor];
  for (const object of toRelease)
    if (object && machine.live) released.push(releaseNote(object, machine.live));
  // Crossplane does not delete an object that the XR does not control. It would forget it, and leave it running.
  const wouldBeForgotten =
    secrets.action.type === 'Omit' && observed && !controls(context.composite, observed);
  const keepsHooks = next.ticket?.phase === 'Admitted' || effects.hook === 'All' || firstBoot !== undefined;
  const hooks = keepsHooks ? hooksToKeep(machine, [effects.hook, firstBoot?.hook], context) : [];
  const composed = [...secrets.composed, ...hooks];
  if (effects.forgotten)
    composed.push([effects.forgotten.key, asLastApplied(effects.forgotten.object, { pin: true })]);
  const keptSuccessor = successor && fate !== 'Drop' ? { observed: successor } : undefined;
  const inFlux = secrets.inFlux || successor !== undefined;
  const writeProblem = scheduled.action.type === 'Write' ? secrets.problem : undefined;

  return {
    machine,
    stage,
    action: wouldBeForgotten ? hold() : withNotes(scheduled, secrets, statuses[0], released, context),
    secret: secrets.address,
    pinResourceVersion: mustPin(machine, observedTicket?.ticket, inFlux),
    ticket: next.ticket,
    composed,
    omitted:
      admitted && next.ticket?.attachments
        ? attachmentsToOmit(machine, admitted, effects.detaches === true, context)
        : [],
    successor: successor ? keptSuccessor : newSuccessor(scheduled, secrets, context),
    handsOver: effects.handsOver === true,
    rechecks: effects.rechecks,
    awaitsVerdict: awaitsVerdict(scheduled, context),
    wakeAt: next.wakeAt ?? ('until' in plan.status ? plan.status.until : undefined),
    problem: desired.status === 'Resolved' ? writeProblem : desired.problem,
    statuses,
    facts: factsOf(scheduled),
    stall: stallOf(scheduled, statuses, context),
    leftBehind: plan.changed && machine.entry.onChange === 'Replace' ? leftBehind(machine, context) : [],
    changed: plan.changed,
    approval: next.approval ?? plan.approval,
    disruption: plan.disruption?.act,
  };
}

export function statusLines({ statuses, facts }: MachineResult): StatusLine[] {
  return statuses.map((status) => describeStatus(status, facts));
}

/** A turn that corrects a new XR's machine takes over from its first boot, and must not let the XR become ready. */
function awaitsVerdict({ machine, next, firstBoot }: Scheduled, { composite }: ReconcileContext): boolean {
  if (!verifiesOnCreate(machine)) return false;
  const isProving = isTurn(next.ticket) && next.ticket?.begun !== undefined && !next.ticket.verified;
  return isUnverified(firstBoot) || (isProving && conditionStatus(composite.body, 'Ready') !== 'True');
}

function newSuccessor(
  { machine, next }: Scheduled,
  secrets: SecretsPlan,
  context: ReconcileContext,
): Successor | undefined {
  const name = next.effects?.createsSuccessor ? next.ticket?.successor : undefined;
  if (name === undefined || machine.desired.status !== 'Resolved' || secrets.problem) return undefined;
  const action = creation(machine, machine.desired, context);
  if (action.type !== 'Write') return undefined;
  const state = { ...action.annotations.state, secret: secrets.address?.name };
  return { name, action: { ...action, annotations: { ...action.annotations, state } } };
}

function statusesOf(
  { machine, plan, next, action, firstBoot }: Scheduled,
  secrets: SecretsPlan,
): MachineResult['statuses'] {
  // Outside a turn, the planned status assumes that the write goes ahead.
  const isPutOff = action.type === 'Write' && secrets.action.type !== 'Write' && !next.ticket;
  const status: MachineStatus = isPutOff
    ? { state: machine.live ? 'AwaitingWrite' : 'NotCreated' }
    : next.status;
  const others: MachineStatus[] = [];
  // A machine that is about to get other content no longer needs the Secret.
  if (secrets.lost !== undefined && !isPutOff && !plan.disruption && !isTurn(next.ticket))
    others.push({ state: 'SecretLost', name: secrets.lost });
  // During a turn, say too what keeps a correction from going ahead.
  if (
    status !== plan.status &&
    ['Blocked', 'AwaitingApproval', 'AwaitingWave'].includes(reasonOf(plan.status))
  )
    others.push(plan.status);
  if (plan.ignoresRebuild) others.push({ state: 'RebuildIgnored' });
  if (!firstBoot || !isUnverified(firstBoot)) return [status, ...others];
  return status.state === 'Current' ? [firstBoot.status, ...others] : [status, firstBoot.status, ...others];
}

function factsOf({ machine, plan }: Scheduled): MachineFacts {
  const { entry, live, kind } = machine;
  return {
    onChange: entry.onChange,
    noun: kind.noun,
    changed: plan.changed ?? [],
    whyNotDelete: () => live && whyBlocked(machine, live, 'Delete'),
  };
}
