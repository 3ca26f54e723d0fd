import type { Entry } from '../../input/index.js';
import type { Kind } from '../../kinds/index.js';
import { createdAt } from '../../model/object.js';
import { isoTime } from '../../model/time.js';
import type { Value } from '../../model/value.js';
import type { ReconcileContext } from '../machine.js';
import type { Scheduled } from '../scheduler.js';
import { isOverdue, keepsRelapsing, type Ticket } from '../store/ticket.js';
import { isUnverified } from '../turn/first-boot.js';
import { observedSuccessor } from '../turn/successor.js';
import { reasonOf } from './messages.js';
import type { MachineStatus } from '../status.js';

/** The reasons of UserDataStalled. With several machines, the first that applies is reported. */
export const STALL_REASONS = ['Blocked', 'AwaitingApproval', 'HookFailed', 'DeadlineExceeded'] as const;

/** A turn that will not go on until a person acts. */
export interface Stall {
  readonly reason: (typeof STALL_REASONS)[number];
  /** What the turn waits for. */
  readonly status: MachineStatus;
  /** What the machine itself says is wrong, such as `Ready=False (Creating)`. */
  readonly trouble?: readonly string[];
  /** The step that is past the deadline. */
  readonly step?: { readonly state: string; readonly since: string };
}

export function stallOf(
  scheduled: Scheduled,
  statuses: readonly MachineStatus[],
  context: ReconcileContext,
): Stall | undefined {
  const { machine } = scheduled;
  const stall = causeOf(scheduled, statuses, context.now) ?? firstBootStall(scheduled, context.now);
  const subject = stall && (observedSuccessor(machine, context) ?? machine.observed);
  return subject ? { ...stall, trouble: troubleOf(subject, machine.kind) } : stall;
}

function causeOf(
  { machine, next }: Scheduled,
  statuses: readonly MachineStatus[],
  now: number,
): Stall | undefined {
  const { ticket, status, effects: { hook, releases } = {} } = next;
  const hasTurn = ticket?.phase === 'Admitted' && !(releases && !ticket.begun);
  if (!hasTurn && status.state !== 'TicketUnreadable') return undefined;

  // These come first: after a failed hook, the next thing to do may be to approve the correction.
  for (const reason of ['Blocked', 'AwaitingApproval'] as const) {
    const found = statuses.find((it) => reasonOf(it) === reason);
    if (found && (ticket?.budget !== undefined || found === status)) return { reason, status: found };
  }
  if (hook !== 'All' && hook?.progress === 'Failed') return { reason: 'HookFailed', status };
  // The stall lasts while the machine is up again, or an alert would never see it for long enough to fire.
  const isUnsteady = status.state === 'Starting' || status.state === 'Settling';
  if (ticket?.failed && isUnsteady && keepsRelapsing(ticket, machine.entry, now))
    return {
      reason: 'DeadlineExceeded',
      status,
      step: { state: 'Settling', since: ticket.relapsedAt ?? '' },
    };
  return ticket && status.state !== 'Settling' ? overdue(ticket, machine.entry, status, now) : undefined;
}

function firstBootStall({ machine: { live, entry }, firstBoot }: Scheduled, now: number): Stall | undefined {
  if (!firstBoot || !live || !isUnverified(firstBoot)) return undefined;
  const { status, hook } = firstBoot;
  if (reasonOf(status) === 'Blocked') return { reason: 'Blocked', status };
  if (hook?.progress === 'Failed') return { reason: 'HookFailed', status };
  return overdue(
    { state: hook ? 'Verifying' : 'Starting', since: isoTime(createdAt(live) || now) },
    entry,
    status,
    now,
  );
}

/** A stall, if a step has taken longer than the entry's deadline. */
export function overdue(
  step: Pick<Ticket, 'state' | 'since'>,
  entry: Entry,
  status: MachineStatus,
  now: number,
): Stall | undefined {
  const { state = '', since = '' } = step;
  return isOverdue(step, entry, now)
    ? { reason: 'DeadlineExceeded', status, step: { state, since } }
    : undefined;
}

/** Only reasons and states are given. A provider's message may quote the user data. */
function troubleOf(object: Value, kind: Kind): string[] {
  const conditions = object
    .at(['status', 'conditions'])
    .items()
    .flatMap((condition) => {
      const [type = '', status = '', reason = ''] = ['type', 'status', 'reason'].map((key) =>
        condition.at([key]).text(),
      );
      const text = `${type}=${status} (${reason})`;
      return /^\w{1,40}=(False|Unknown) \(\w{1,60}\)$/.test(text) ? [{ type, text }] : [];
    });
  const clause = kind.trouble?.(object);
  const saysMore = clause !== undefined && !conditions.some(({ type }) => clause.startsWith(`${type} `));
  return [...(saysMore ? [`that ${clause}`] : []), ...conditions.map(({ text }) => text)];
}
