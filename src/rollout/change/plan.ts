import type { Act } from '../../kinds/index.js';
import type { Value } from '../../model/value.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import type { ApprovalCause, MachineStatus } from '../status.js';
import { isUnmanaged, lastingStateOf, type ReadableAnnotations, type State } from '../store/annotations.js';
import { hold, OMIT, type MachineAction } from './action.js';
import type { Approval } from './approval.js';
import { whyNotDetachable } from './bound-resources.js';
import { changesSince, digestsToStore, type Changes } from './changes.js';
import { whyNotCreateFirst } from './create-first.js';
import { isHashOf } from './identity.js';
import { planNew } from './import.js';
import { approvalCause, approvalOf } from './needs-approval.js';
import { disruptionBy, isAlwaysWritten, lacksPolicy, whyBlocked } from './policy.js';
import { rebuildRequests } from './rebuild.js';
import { holdsSameBytes } from './same-bytes.js';
import { installing, updateOf, writing } from './writing.js';

/** What a machine needs, before turns are given out. */
export interface MachinePlan {
  /** What is done with the machine outside a turn. */
  readonly action: MachineAction;
  readonly status: MachineStatus;
  /** Set while the machine is outdated: the names of what has changed, as far as that is known. */
  readonly changed?: readonly string[] | undefined;
  /** Set until the machine is observed with the desired content, and with every rebuild that is requested. */
  readonly change?: Change | undefined;
  readonly approval?: Approval | undefined;
  /** Set when the machine is to be given other content, now or later: the action that leaves it as it is. */
  readonly unchanged?: MachineAction;
  /** A change that is valid, approved and not blocked, but that disrupts the machine and so needs a turn. */
  readonly disruption?: Disruption;
  /** The change is valid and approved, but a halt, a failure or an earlier wave holds it back. */
  readonly isHeld?: true;
  /** The newest content, for a new machine that is given the kept content instead. */
  readonly wanted?: DesiredContent;
  /** A rebuild is requested that this machine's `onChange` or provider cannot carry out. */
  readonly ignoresRebuild?: boolean;
}

/** What tells one change from another, across machines and XRs. */
export interface Change extends Pick<Changes, 'names' | 'edited'> {
  /** The hash that the machine has. */
  readonly installed: string | undefined;
  /** Digests of the rebuild requests that are due. */
  readonly rebuilds: readonly string[];
}

export interface Disruption {
  readonly act: Act;
  /** For a method that writes to the machine: the action that does. */
  readonly write: () => Extract<MachineAction, { type: 'Write' }>;
}

export interface Planned {
  readonly machine: ManagedMachine;
  readonly plan: MachinePlan;
}

interface LiveMachine {
  readonly machine: ManagedMachine;
  readonly live: Value;
  readonly annotations: ReadableAnnotations;
  readonly state: State;
  readonly desired: DesiredContent;
  /** Whether a stored hash stands for the desired content. */
  readonly isDesired: (hash: string | undefined) => boolean;
  readonly context: ReconcileContext;
}

const CURRENT: MachineStatus = { state: 'Current' };

/** Compares what a machine has with what it should have. */
export function planMachine(machine: ManagedMachine, context: ReconcileContext): MachinePlan {
  const { desired, observed, live, annotations, holdsDesired } = machine;
  // New content would be lost on an object that is being deleted, and some API servers refuse it.
  if (observed && !live) return { action: hold(), status: { state: 'Terminating' } };
  if (annotations.unreadable) return { action: hold(), status: { state: 'Unreadable' } };
  if (desired.status !== 'Resolved')
    return live
      ? { action: hold(), status: { state: 'Held' } }
      : { action: OMIT, status: { state: 'NotCreated' } };
  const asNew = !live || annotations.state?.importing ? planNew(machine, desired, context) : undefined;
  if (asNew || !live) return asNew ?? { action: OMIT, status: { state: 'NotCreated' } };

  if (isUnmanaged(annotations)) {
    if (holdsDesired === undefined) return { action: hold(), status: { state: 'Adopting' } };
    if (holdsDesired) return { action: hold(installing(machine, desired, context)), status: CURRENT };
  }
  const isDesired = (hash: string | undefined) => isHashOf(desired, hash, machine);
  return planLive({
    machine,
    live,
    annotations,
    state: lastingStateOf(annotations),
    desired,
    isDesired,
    context,
  });
}

function planLive(known: LiveMachine): MachinePlan {
  const { machine, annotations, state, desired, context } = known;
  const act = disruptionBy(machine.entry.onChange, machine.kind);
  const requested = rebuildRequests(machine.name, context.composite).filter(
    (it) => !state.rebuild?.includes(it),
  );
  // A provider that reinstalls when the spec changes does nothing for the same content.
  const canRebuild = act === 'Delete' || act === 'Reprovision';
  const rebuilds = canRebuild ? requested : [];
  const ignoresRebuild = requested.length > rebuilds.length;
  const installed = annotations.hash;

  if (!runsDesired(known)) {
    const changes = changesSince(machine, desired);
    const plan =
      machine.entry.onChange === 'Ignore' ? planIgnored(known, changes) : planOutdated(known, act, changes);
    return { change: { installed, rebuilds, ...changes }, ignoresRebuild, ...plan };
  }
  if (!canRebuild || rebuilds.length === 0) return { ignoresRebuild, ...planCurrent(known) };
  return { ...planRebuild(known, act), change: { names: ['rebuild'], edited: [], installed, rebuilds } };
}

function runsDesired({
  machine,
  live,
  annotations: { hash },
  state,
  desired,
  isDesired,
  context,
}: LiveMachine): boolean {
  if (isDesired(hash) && isDesired(state.written)) return true;
  const secrets = context.own.secrets.get(machine.name) ?? [];
  return (
    hash !== undefined && hash === state.written && holdsSameBytes(machine, live, desired.content, secrets)
  );
}

/** The machine runs the desired content, though a part with `ignoreChanges` may have changed or gone. */
function planCurrent(known: LiveMachine): MachinePlan {
  const { machine, state, desired } = known;
  const held = holdCurrent(known);
  if (machine.kind.onWrite !== 'Harmless') return { action: held, status: CURRENT };
  const hash = currentHash(known);
  const digests = digestsToStore(desired, hash);
  const annotations = {
    hash,
    state: { ...writing(machine, desired), written: hash, digests, rebuild: state.rebuild },
  };
  const plan: MachinePlan = { action: { type: 'Write', annotations, fallback: held }, status: CURRENT };
  return hasLostPart(known) ? onceApproved(known, 'LostPart', held, plan) : plan;
}

/** A machine keeps the hash that it has for this content, whatever key a new machine would get. */
function currentHash({ state: { written }, desired, isDesired }: LiveMachine): string {
  return written !== undefined && isDesired(written) ? written : desired.hash;
}

function holdCurrent(known: LiveMachine): MachineAction {
  const { desired } = known;
  const hash = currentHash(known);
  // A loss stays on record, so that the next change needs approval.
  const had = hasLostPart(known) ? known.state.had : [...desired.presence.had];
  return hold({
    hash,
    state: { ...known.state, written: hash, had, digests: digestsToStore(desired, hash) },
  });
}

function planRebuild(known: LiveMachine, act: Act): MachinePlan {
  const held = holdCurrent(known);
  const plan = { ...planTurn(known, act, held), changed: ['rebuild'] };
  return plan.disruption && hasLostPart(known) ? onceApproved(known, 'LostPart', held, plan) : plan;
}

function planIgnored({ annotations, state }: LiveMachine, changes: Changes): MachinePlan {
  return {
    action: hold({ hash: annotations.hash, state: annotations.state && state }),
    status: { state: 'Ignored' },
    changed: changes.names,
  };
}

function planOutdated(known: LiveMachine, disruption: Act | undefined, changes: Changes): MachinePlan {
  const { machine, annotations, state, desired, isDesired } = known;
  const { kind, entry } = machine;
  const changed = changes.names;
  const reinstall = isAlwaysWritten(kind) ? undefined : desired.hash;
  const held = hold({ hash: annotations.hash, reinstall, state });
  // After a revert the machine may run the desired content already, with only its spec left to put back.
  const onlySpecDiffers =
    isDesired(annotations.hash) && (kind.onWrite === 'Harmless' || kind.onWrite === 'Accepted');
  const act = onlySpecDiffers ? undefined : disruption;

  if ((act === undefined || act === 'Write') && !isAlwaysWritten(kind)) {
    if (isDesired(state.written)) return { action: held, status: { state: 'Written' }, changed };
    if (entry.onChange === 'Annotate' && kind.onWrite !== 'Harmless')
      return { action: held, status: { state: 'Outdated' }, changed };
  }
  const plan = act ? { changed, ...planTurn(known, act, held) } : planWrite(known, held, changed);
  const cause = plan.status.state === 'Blocked' ? undefined : approvalCause(machine, desired, changes);
  return cause ? onceApproved(known, cause, held, plan, changes) : plan;
}

function planTurn(known: LiveMachine, act: Act, held: MachineAction): MachinePlan {
  const { machine, live, context } = known;
  const cause =
    whyBlocked(machine, live, act) ?? whyNotCreateFirst(machine, live) ?? whyNotDetachable(machine, context);
  if (cause) return { action: held, status: { state: 'Blocked', cause } };
  const write = () => rewrite(known, held, act);
  return { action: held, status: { state: 'Due' }, unchanged: held, disruption: { act, write } };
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
  { machine, live, annotations, state, desired, isDesired, context }: LiveMachine,
  fallback: MachineAction,
  act: Act | undefined,
) {
  const isReinstall = act !== undefined && machine.entry.onChange === 'Reinstall';
  const { hash } = desired;
  const runs = isReinstall || machine.kind.role === 'Template' || isDesired(annotations.hash);
  const written: State = {
    ...writing(machine, desired),
    reinstalls: (isReinstall && act === 'Write') || state.reinstalls,
    update: updateOf(machine, live, context),
    digests: runs ? digestsToStore(desired) : state.digests,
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

function onceApproved(
  { machine, desired, context }: LiveMachine,
  cause: ApprovalCause,
  held: MachineAction,
  plan: MachinePlan,
  changes?: Changes,
): MachinePlan {
  const approval = approvalOf(machine, desired, cause, changes, context.composite);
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
