import type { Act } from '../../kinds/index.js';
import { formatFieldPath } from '../../model/field-path.js';
import type { Value } from '../../model/value.js';
import { hold, OMIT, type MachineAction } from './action.js';
import { isUnmanaged, lastingStateOf, type ReadableAnnotations, type State } from '../store/annotations.js';
import { approvalFor, type Approval } from './approval.js';
import { changesSince, digestsToStore, type Changes } from './changes.js';
import { whyNotRead, type DesiredContent, type ManagedMachine, type ReconcileContext } from '../machine.js';
import { whyNotDetachable } from './bound-resources.js';
import { canObserveOnly, existsInCloud, namesCloudMachine } from './import.js';
import { disruptionBy, isAlwaysWritten, lacksPolicy, whyBlocked } from './policy.js';
import { rebuildRequests } from './rebuild.js';
import { holdsSameBytes } from './same-bytes.js';
import type { ApprovalCause, MachineStatus } from '../report/status.js';
import { whyNotCreateFirst } from './create-first.js';

/** What a machine needs, before turns are given out. */
export interface MachinePlan {
  /** What is done with the machine outside a turn. */
  readonly action: MachineAction;
  readonly status: MachineStatus;
  /** Set while the machine is outdated: the names of what has changed, as far as that is known. */
  readonly changed?: readonly string[] | undefined;
  readonly approval?: Approval | undefined;
  /** Set when the machine is to be given other content, now or later: the action that leaves it as it is. */
  readonly unchanged?: MachineAction;
  /** A change that is valid, approved and not blocked, but that disrupts the machine and so needs a turn. */
  readonly disruption?: Disruption;
  /** A rebuild is requested that this machine's `onChange` or provider cannot carry out. */
  readonly ignoresRebuild?: boolean;
}

export interface Disruption {
  readonly act: Act;
  readonly action: MachineAction;
}

export interface Planned {
  readonly machine: ManagedMachine;
  readonly plan: MachinePlan;
}

interface LiveMachine {
  readonly machine: ManagedMachine;
  readonly live: Value;
  readonly annotations: ReadableAnnotations;
  /** The observed state, without the fields that each response works out afresh. */
  readonly state: State;
  readonly desired: DesiredContent;
  readonly context: ReconcileContext;
}

const CURRENT: MachineStatus = { state: 'Current' };

/** Compares what a machine has with what it should have. */
export function planMachine(machine: ManagedMachine, context: ReconcileContext): MachinePlan {
  const { desired, observed, live, annotations, holdsDesired } = machine;
  if (!observed) {
    if (desired.status !== 'Resolved') return { action: OMIT, status: { state: 'NotCreated' } };
    return planAbsent(machine, desired, context);
  }
  // New content would be lost on an object that is being deleted, and some API servers refuse it.
  if (!live) return { action: hold(), status: { state: 'Terminating' } };
  if (annotations.unreadable) return { action: hold(), status: { state: 'Unreadable' } };
  if (desired.status !== 'Resolved') return { action: hold(), status: { state: 'Held' } };

  if (annotations.state?.importing && !existsInCloud(live))
    return planImport(machine, live, desired, context);
  if (isUnmanaged(annotations)) {
    if (holdsDesired === undefined) return { action: hold(), status: { state: 'Adopting' } };
    if (holdsDesired) return { action: hold(installing(machine, desired, context)), status: CURRENT };
  }
  const state = lastingStateOf(annotations);
  const known = { machine, live, annotations, state, desired, context };
  const act = disruptionBy(machine.entry.onChange, machine.kind);
  const wantsRebuild = rebuildRequests(machine.name, context.composite).some(
    (it) => !state.rebuild?.includes(it),
  );
  // A provider that reinstalls when the spec changes does nothing for the same content.
  const rebuilds = wantsRebuild && (act === 'Delete' || act === 'Reprovision');

  let plan: MachinePlan;
  if (runsDesired(known)) plan = rebuilds ? planRebuild(known, act) : planCurrent(known);
  else plan = machine.entry.onChange === 'Ignore' ? planIgnored(known) : planOutdated(known, act);
  return wantsRebuild && !rebuilds ? { ...plan, ignoresRebuild: true } : plan;
}

function planAbsent(
  machine: ManagedMachine,
  desired: DesiredContent,
  context: ReconcileContext,
): MachinePlan {
  const status = { state: 'Importing' } as const;
  if (lacksPolicy(machine.body, 'Create')) return { action: hold({}), status };
  if (namesCloudMachine(machine, context)) {
    if (canObserveOnly(machine, context)) return { action: hold({ state: { importing: true } }), status };
    // This provider may find the machine or create it, so it gets the content, but no hash that says it runs that.
    const annotations = { reinstall: desired.content.hash, state: writing(machine, desired) };
    if (machine.kind.cloudAssignsId)
      return { action: { type: 'Write', annotations, fallback: OMIT }, status };
  }
  return { action: creation(machine, desired, context), status: CURRENT };
}

/** The provider has not found the machine, or has not looked yet. */
function planImport(
  machine: ManagedMachine,
  live: Value,
  desired: DesiredContent,
  context: ReconcileContext,
): MachinePlan {
  if (namesCloudMachine(machine, context)) {
    if (existsInCloud(live) === undefined) return { action: hold(), status: { state: 'Importing' } };
    if (machine.kind.cloudAssignsId) return { action: hold(), status: { state: 'ImportNotFound' } };
  }
  const annotations = installing(machine, desired, context);
  return { action: { type: 'Write', annotations, fallback: hold() }, status: CURRENT };
}

/** The action that creates a machine, or its successor, with the desired content. */
export function creation(
  machine: ManagedMachine,
  desired: DesiredContent,
  context: ReconcileContext,
): MachineAction {
  return { type: 'Write', annotations: installing(machine, desired, context), fallback: OMIT };
}

function runsDesired({
  machine,
  live,
  annotations: { hash },
  state,
  desired,
  context,
}: LiveMachine): boolean {
  if (hash === undefined || hash !== state.written) return false;
  const secrets = context.own.secrets.get(machine.name) ?? [];
  return hash === desired.content.hash || holdsSameBytes(machine, live, desired.content, secrets);
}

/** The machine runs the desired content, though a part with `ignoreChanges` may have changed or gone. */
function planCurrent(known: LiveMachine): MachinePlan {
  const { machine, state, desired } = known;
  const held = holdCurrent(known);
  if (machine.kind.onWrite !== 'Harmless') return { action: held, status: CURRENT };
  const annotations = {
    hash: desired.content.hash,
    state: { ...writing(machine, desired), digests: digestsToStore(desired.content), rebuild: state.rebuild },
  };
  const plan: MachinePlan = { action: { type: 'Write', annotations, fallback: held }, status: CURRENT };
  return hasLostPart(known) ? onceApproved(known, 'LostPart', held, plan) : plan;
}

function holdCurrent(known: LiveMachine): MachineAction {
  const { content, presence } = known.desired;
  // A loss stays on record, so that the next change needs approval.
  const had = hasLostPart(known) ? known.state.had : [...presence.had];
  const state = { ...known.state, written: content.hash, had, digests: digestsToStore(content) };
  return hold({ hash: content.hash, state });
}

function planRebuild(known: LiveMachine, act: Act): MachinePlan {
  const held = holdCurrent(known);
  const plan = { ...planTurn(known, act, held), changed: ['rebuild'] };
  return plan.disruption && hasLostPart(known) ? onceApproved(known, 'LostPart', held, plan) : plan;
}

function planIgnored({ annotations, state, desired }: LiveMachine): MachinePlan {
  return {
    action: hold({ hash: annotations.hash, state: annotations.state && state }),
    status: { state: 'Ignored' },
    changed: changesSince(annotations, desired).names,
  };
}

function planOutdated(known: LiveMachine, disruption: Act | undefined): MachinePlan {
  const { machine, annotations, state, desired } = known;
  const { kind, entry } = machine;
  const { hash } = desired.content;
  const changes = changesSince(annotations, desired);
  const changed = changes.names;
  const held = hold({ hash: annotations.hash, reinstall: isAlwaysWritten(kind) ? undefined : hash, state });
  // After a revert the machine may run the desired content already, with only its spec left to put back.
  const onlySpecDiffers =
    annotations.hash === hash && (kind.onWrite === 'Harmless' || kind.onWrite === 'Accepted');
  const act = onlySpecDiffers ? undefined : disruption;

  if ((act === undefined || act === 'Write') && !isAlwaysWritten(kind)) {
    if (state.written === hash) return { action: held, status: { state: 'Written' }, changed };
    if (entry.onChange === 'Annotate' && kind.onWrite !== 'Harmless')
      return { action: held, status: { state: 'Outdated' }, changed };
  }
  const plan = act ? { ...planTurn(known, act, held), changed } : planWrite(known, held, changed);
  const cause = plan.status.state === 'Blocked' ? undefined : approvalCause(known, changes);
  return cause ? onceApproved(known, cause, held, plan, changes) : plan;
}

function planTurn(known: LiveMachine, act: Act, held: MachineAction): MachinePlan {
  const { machine, live, context } = known;
  const cause =
    whyBlocked(machine, live, act) ?? whyNotCreateFirst(machine, live) ?? whyNotDetachable(machine, context);
  if (cause) return { action: held, status: { state: 'Blocked', cause } };
  const action = act === 'Delete' ? OMIT : rewrite(known, held, act);
  return { action: held, status: { state: 'Due' }, unchanged: held, disruption: { act, action } };
}

/** A write that disrupts nothing, and so needs no turn. */
function planWrite(known: LiveMachine, held: MachineAction, changed: readonly string[]): MachinePlan {
  const { machine, annotations, context } = known;
  if (lacksPolicy(machine.body, 'Update'))
    return {
      action: held,
      status: { state: 'Blocked', cause: 'its managementPolicies lack Update' },
      changed,
    };
  const announced = hold({
    ...(held.type === 'Hold' && held.annotations),
    state: { ...known.state, changing: true },
  });
  // A stale apply can put the old content back. Under Annotate that does no harm, unless it undoes an approval.
  const { onChange, approval } = machine.entry;
  const mustAnnounce = (onChange !== 'Annotate' || approval === 'Manual') && !context.composite.local;
  if (mustAnnounce && !annotations.state?.changing)
    return { action: announced, status: { state: 'AwaitingWrite' }, unchanged: held, changed };

  const action = rewrite(known, mustAnnounce ? announced : held, undefined);
  return action.annotations.reinstall === undefined
    ? { action, status: CURRENT, unchanged: held }
    : { action, status: { state: 'Written' }, unchanged: held, changed };
}

/** The action that gives a live machine the desired content. Its `hash` changes only if it will run that content. */
function rewrite(
  { machine, annotations, state, desired, context }: LiveMachine,
  fallback: MachineAction,
  act: Act | undefined,
) {
  const isReinstall = act !== undefined && machine.entry.onChange === 'Reinstall';
  const { hash } = desired.content;
  const runs = isReinstall || machine.kind.role === 'Template' || annotations.hash === hash;
  const written: State = {
    ...writing(machine, desired),
    reinstalls: (isReinstall && act === 'Write') || state.reinstalls,
    digests: runs ? digestsToStore(desired.content) : state.digests,
    rebuild: isReinstall ? rebuildRequests(machine.name, context.composite) : state.rebuild,
  };
  return {
    type: 'Write',
    annotations: { hash: runs ? hash : annotations.hash, reinstall: runs ? undefined : hash, state: written },
    fallback,
  } as const;
}

function hasLostPart({ desired, state }: LiveMachine): boolean {
  return desired.presence.lostAnyOf(state.had ?? []);
}

function approvalCause(known: LiveMachine, changes: Changes): ApprovalCause | undefined {
  const { machine, annotations, state } = known;
  if (annotations.hash === undefined || state.written === undefined) return 'Adoption';
  if (hasLostPart(known)) return 'LostPart';
  if (changes.onlyIgnoreChanges && disruptionBy(machine.entry.onChange, machine.kind)) return 'IgnoreChanges';
  const hasEffect = machine.kind.role === 'Template' || disruptionBy(machine.entry.onChange, machine.kind);
  if (hasEffect && whyNotRead(machine)) return 'NotRead';
  if (hasEffect && changes.hasWarning) return 'Warning';
  return machine.entry.approval === 'Manual' ? 'Manual' : undefined;
}

function onceApproved(
  { machine, annotations, desired, context }: LiveMachine,
  cause: ApprovalCause,
  held: MachineAction,
  plan: MachinePlan,
  changes?: Changes,
): MachinePlan {
  // A source token vouches for one file. It says nothing about an adoption, or about a part that has gone.
  const sourceTokens = cause === 'Manual' ? changes?.sourceTokens : undefined;
  const change = { installed: annotations.hash, desired: desired.content.hash, sourceTokens };
  const approval = approvalFor(change, machine.entry, context.composite);
  if (approval.granted) return { ...plan, approval };
  const changed = plan.changed ?? changes?.names ?? [];
  return {
    action: held,
    status: { state: 'AwaitingApproval', cause, approval },
    changed,
    approval,
    unchanged: held,
  };
}

function installing(
  machine: ManagedMachine,
  desired: DesiredContent,
  { composite }: ReconcileContext,
): ReadableAnnotations {
  const { content } = desired;
  const rebuild = rebuildRequests(machine.name, composite);
  return {
    hash: content.hash,
    state: { ...writing(machine, desired), digests: digestsToStore(content), rebuild },
  };
}

function writing({ kind }: ManagedMachine, { content, presence }: DesiredContent): State {
  const { customField, wrapper } = kind;
  const field = customField && formatFieldPath([...(wrapper?.manifest ?? []), ...customField]);
  return { written: content.hash, had: [...presence.had], field };
}
