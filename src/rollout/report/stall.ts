import type { Entry } from '../../input/index.js';
import type { Value } from '../../model/value.js';
import type { ReconcileContext } from '../machine.js';
import { reasonOf, type MachineStatus } from './status.js';
import type { Scheduled } from '../scheduler.js';
import { observedSuccessor } from '../turn/successor.js';
import type { Ticket } from '../store/ticket.js';

/** The reasons of UserDataStalled. With several machines, the first that applies is reported. */
export const STALL_REASONS = ['Blocked', 'AwaitingApproval', 'HookFailed', 'DeadlineExceeded'] as const;

/** A turn that will not go on until a person acts. */
export interface Stall {
  readonly reason: (typeof STALL_REASONS)[number];
  /** What the turn waits for. */
  readonly status: MachineStatus;
  /** The machine's own conditions that are not true, such as `Ready=False (Creating)`. */
  readonly conditions: readonly string[];
  /** The step that is past the deadline. */
  readonly step?: { readonly state: string; readonly since: string };
}

export function stallOf(
  { machine, next }: Scheduled,
  statuses: readonly MachineStatus[],
  context: ReconcileContext,
): Stall | undefined {
  const { ticket, effects: { hook, releases } = {} } = next;
  const hasTurn = ticket?.phase === 'Admitted' && !(releases && !ticket.begun);
  if (!hasTurn && next.status.state !== 'TicketUnreadable') return undefined;
  const subject = observedSuccessor(machine, context) ?? machine.observed;
  const stall = (reason: Stall['reason'], status: MachineStatus) => ({
    reason,
    status,
    conditions: troubleOf(subject),
  });

  // These come first: after a failed hook, the next thing to do may be to approve the correction.
  for (const reason of ['Blocked', 'AwaitingApproval'] as const) {
    const status = statuses.find((it) => reasonOf(it) === reason);
    if (status) return stall(reason, status);
  }
  if (hook !== 'All' && hook?.progress === 'Failed') return stall('HookFailed', next.status);
  return ticket && next.status.state !== 'Settling'
    ? overdue(ticket, machine.entry, next.status, subject, context.now)
    : undefined;
}

/** A stall, if the ticket has been in its state for longer than the entry's deadline. */
export function overdue(
  { state = '', since = '' }: Ticket,
  { deadline }: Entry,
  status: MachineStatus,
  subject: Value | undefined,
  now: number,
): Stall | undefined {
  if (!(now - Date.parse(since) > deadline)) return undefined;
  return { reason: 'DeadlineExceeded', status, conditions: troubleOf(subject), step: { state, since } };
}

/** Only reasons are given. A provider's message may quote the user data. */
function troubleOf(object: Value | undefined): string[] {
  return (object?.at(['status', 'conditions']).items() ?? []).flatMap((condition) => {
    const [type, status, reason] = ['type', 'status', 'reason'].map(
      (key) => condition.at([key]).text() ?? '',
    );
    const text = `${type ?? ''}=${status ?? ''} (${reason ?? ''})`;
    return /^\w{1,40}=(False|Unknown) \(\w{1,60}\)$/.test(text) ? [text] : [];
  });
}
