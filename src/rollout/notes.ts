// Adds to a machine's state what was decided after its annotations were planned.
import { isoTime } from '../model/time.js';
import type { MachineAction } from './change/action.js';
import { waveOf } from './fleet/waves.js';
import type { ReconcileContext } from './machine.js';
import { reasonOf } from './report/messages.js';
import type { MachineStatus } from './status.js';
import type { Scheduled } from './scheduler.js';
import type { SecretsPlan } from './secrets/lifecycle.js';
import { stateWith, type State } from './store/annotations.js';
import { isUnverified } from './turn/first-boot.js';
import { markOf } from './turn/recreation.js';

export function withNotes(
  scheduled: Scheduled,
  { action, address }: SecretsPlan,
  status: MachineStatus,
  released: string[],
  context: ReconcileContext,
): MachineAction {
  const { machine, plan, next, firstBoot } = scheduled;
  if (action.type === 'Omit') return action;
  const annotations = action.annotations ?? machine.annotations;
  if (annotations.unreadable) return action;
  const hasNotes = released.length > 0 || annotations.state?.released !== undefined;
  // A machine that is only held, or that the function has never annotated, is not written to without need.
  const isLeftAlone = action.annotations ? !annotations.hash && !annotations.state : !hasNotes;
  if (isLeftAlone)
    return action.annotations
      ? { ...action, annotations: { ...annotations, outdated: !!plan.changed } }
      : action;

  const hasBeenChanged = action.type === 'Write' && annotations.reinstall === undefined;
  const outdated = plan.changed !== undefined && !hasBeenChanged;
  const place = waveOf(context);
  const state = stateWith(annotations, {
    released,
    unverified: isUnverified(firstBoot) || undefined,
    wave: place?.wave?.name,
    waveIndex: place?.index,
    ...(outdated && whileOutdated(scheduled, status, context)),
  });
  if (action.type === 'Write') state.secret = address?.name;
  if (next.ticket?.phase === 'Admitted') state.changing = true;
  const { hash, reinstall } = annotations;
  return {
    ...action,
    annotations: { hash, reinstall, state, outdated: outdated || annotations.outdated === true },
  };
}

function whileOutdated(
  { machine, plan, next, stage }: Scheduled,
  status: MachineStatus,
  context: ReconcileContext,
): State {
  const before = machine.annotations.state;
  const now = isoTime(context.now);
  const isInTurn = next.ticket?.phase === 'Admitted' && plan.disruption;
  const state = isInTurn ? 'Replacing' : reasonOf(plan.disruption ? status : plan.status);
  const wait = plan.status.state === 'Outdated' ? plan.status.held : plan.status;
  return {
    object: markOf(machine, context),
    queueingSince: stage === 'Queueing' ? (before?.queueingSince ?? now) : undefined,
    pending: {
      state,
      since: before?.pending?.state === state ? before.pending.since : now,
      changed: [...(plan.changed ?? [])],
      token: plan.approval?.granted === false ? plan.approval.token : undefined,
      waveToken: wait?.state === 'AwaitingWave' ? wait.token : undefined,
    },
  };
}
