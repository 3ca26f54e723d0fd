// With `onCreate`, a machine that is created outside a turn goes through a turn's `start` and `verify` steps too. It
// has no ticket, so its own state says that it has yet to pass, and its UID names the hook.
import { runsOnCreate } from '../../input/hooks.js';
import { uidOf } from '../../model/object.js';
import type { MachineAction } from '../change/action.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import type { HookRun } from '../store/hook.js';
import { admittedTicket } from '../store/own-resources.js';
import { isTurn } from '../store/ticket.js';
import { isUp } from './steps/start.js';
import { verify } from './steps/verify.js';

export interface FirstBoot {
  readonly status: MachineStatus;
  readonly hook?: HookRun | undefined;
}

export const verifiesOnCreate = ({ entry, kind }: ManagedMachine) =>
  runsOnCreate(entry.hooks?.verify) && kind.role === 'Machine';

/** Undefined for a machine that has passed, that was there before, or that a turn will verify. */
export function firstBoot(
  machine: ManagedMachine,
  action: MachineAction,
  context: ReconcileContext,
): FirstBoot | undefined {
  if (!verifiesOnCreate(machine)) return undefined;
  const { live, annotations } = machine;
  const ticket = admittedTicket(context.own, machine.name);
  if (isTurn(ticket) && (ticket?.begun || !live)) return undefined;
  const isBuilt = action.type === 'Write' && action.annotations.hash !== undefined;
  const isNew = isBuilt && (!live || annotations.state?.importing === true);
  if (!isNew && !(live && annotations.state?.unverified)) return undefined;
  if (!context.composesNamespaced()) return { status: { state: 'CannotVerify' } };
  if (!live || !isUp({ machine, live, context })) return { status: { state: 'FirstBoot' } };

  const hook = verify.pending({ machine, live, ticket: { ticketUid: uidOf(live) }, context })?.effects?.hook;
  return hook && hook !== 'All' ? { status: { state: 'FirstBoot', hook }, hook } : undefined;
}

export const isUnverified = (boot: FirstBoot | undefined) =>
  boot !== undefined && boot.hook?.progress !== 'Succeeded';
