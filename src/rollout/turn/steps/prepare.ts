// Nothing is drained, deleted or rewritten until all that can be known about the successor has been checked.
// The size of the responses is checked earlier, for the whole XR, in `response-size.ts`.
import { controls, isSynced } from '../../../model/composite.js';
import { isoTime } from '../../../model/time.js';
import { marksOf } from '../../fleet/failures.js';
import type { PrepareCause } from '../../status.js';
import { chooseSecret } from '../../secrets/choice.js';
import { isUnmanaged } from '../../store/annotations.js';
import type { Ticket } from '../../store/ticket.js';
import { unsettled } from '../records.js';
import type { LiveTurn, Step } from '../step.js';
import { isDraining } from './drain.js';

export const prepare: Step = {
  states: () => ['Preparing'],
  pending(turn) {
    const { ticket } = turn;
    // A drain that has started is left to run. The checks are made again when it has succeeded.
    const cause = isDraining(turn) ? undefined : whyNotPrepared(turn);
    if (!cause) return undefined;
    const record = { ...unsettled(ticket), ...recordForSuccessor(turn, ticket), ...noteError(turn) };
    if (cause !== 'NotSynced') return { state: 'Preparing', status: { state: 'Preparing', cause }, record };
    // An error that passes needs nobody.
    const repeats = Number(record.errors) >= PAUSES.length;
    const status = { state: 'Preparing', cause: repeats ? cause : 'PassingError' } as const;
    return { state: 'Preparing', status, record, wakeAt: pausedUntil(record) };
  },
};

/** What the ticket must hold before the machine goes, because nothing else will remember it afterwards. */
export function recordForSuccessor(
  { machine, plan, context }: Pick<LiveTurn, 'machine' | 'plan' | 'context'>,
  ticket?: Ticket,
) {
  const { annotations, desired } = machine;
  // A Secret that was never created may be in a mistyped namespace, which the successor must not be tied to.
  const { address, exists } = chooseSecret(machine, context);
  const secret = exists ? address : undefined;
  // A part that is already missing now was covered by the approval of this change. An adoption's covered the rest.
  const present = desired.status === 'Resolved' ? desired.presence.had : [];
  // After a correction to another source, the edit that failed must stay halted.
  const marks = [...(ticket?.change ?? []), ...(plan.change ? marksOf(plan.change, context.composite) : [])];
  return {
    hash: annotations.hash,
    prepared: desired.status === 'Resolved' ? desired.hash : undefined,
    change: [...new Set(marks)],
    had: isUnmanaged(annotations)
      ? [...present]
      : annotations.state?.had?.filter((id) => present.includes(id)),
    secretName: secret?.name,
    secretNamespace: secret?.namespace,
  } satisfies Partial<Ticket>;
}

/**
 * The error may come from the turn's own next step, such as a drain Job that a policy denies. Holding that step
 * back makes the XR synced again, so without a pause the turn would try it again at once, in an endless loop.
 */
const PAUSES = [2000, 8000, 15_000];
/** Errors that are further apart than this are not one error that repeats. */
const FORGOTTEN_AFTER = 120_000;

type Errors = Pick<Ticket, 'unsyncedAt' | 'errors'>;

function pausedUntil({ unsyncedAt, errors }: Errors): number {
  const pause = PAUSES[Math.min(Number(errors ?? PAUSES.length), PAUSES.length) - 1] ?? 0;
  return (Date.parse(unsyncedAt ?? '') || 0) + pause;
}

/** The note changes only once in each pause, because each write causes a reconcile. */
function noteError({ ticket, context: { composite, now } }: LiveTurn): Errors {
  const { unsyncedAt, errors } = ticket;
  if (isSynced(composite) || now < pausedUntil(ticket)) return { unsyncedAt, errors };
  const earlier = now < pausedUntil(ticket) + FORGOTTEN_AFTER ? Number(errors ?? 1) : 0;
  return { unsyncedAt: isoTime(now), errors: String(Math.min(earlier + 1, PAUSES.length)) };
}

function whyNotPrepared(turn: LiveTurn): PrepareCause | undefined {
  const { machine, live, ticket, context } = turn;
  if (!isSynced(context.composite) || context.now < pausedUntil(ticket)) return 'NotSynced';
  if (!controls(context.composite, live)) return 'NotControlled';
  if (!chooseSecret(machine, context).exists) return 'SecretMissing';
  const record = recordForSuccessor(turn, ticket);
  const isRecorded = (['hash', 'prepared', 'change', 'had', 'secretName'] as const).every(
    (key) => String(record[key] ?? '') === String(ticket[key] ?? ''),
  );
  return isRecorded && machine.annotations.state?.changing ? undefined : 'NotRecorded';
}
