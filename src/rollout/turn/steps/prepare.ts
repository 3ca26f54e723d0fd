// Nothing is drained, deleted or rewritten until all that can be known about the successor has been checked.
// The size of the responses is checked earlier, for the whole XR, in `response-size.ts`.
import { controls, isSynced } from '../../../model/composite.js';
import { isoTime } from '../../../model/time.js';
import type { ManagedMachine, ReconcileContext } from '../../machine.js';
import type { PrepareCause } from '../../report/status.js';
import { chooseSecret } from '../../secrets/choice.js';
import type { Ticket } from '../../store/ticket.js';
import { unsettled } from '../records.js';
import type { LiveTurn, Step } from '../step.js';
import { isDraining } from './drain.js';

export const prepare: Step = {
  states: () => ['Preparing'],
  pending(turn) {
    const { machine, ticket, context } = turn;
    // A drain that has started is left to run. The checks are made again when it has succeeded.
    const cause = isDraining(turn) ? undefined : whyNotPrepared(turn);
    if (!cause) return undefined;
    // The time moves only once in each pause, because each write causes a reconcile.
    const isNoted = isSynced(context.composite) || wasRecentlyUnsynced(ticket, context.now);
    return {
      state: 'Preparing',
      status: { state: 'Preparing', cause },
      record: {
        ...unsettled(ticket),
        ...recordForSuccessor(machine, context),
        unsyncedAt: isNoted ? ticket.unsyncedAt : isoTime(context.now),
      },
    };
  },
};

/** What the ticket must hold before the machine goes, because nothing else will remember it afterwards. */
export function recordForSuccessor(machine: ManagedMachine, context: ReconcileContext) {
  const { annotations, desired } = machine;
  // A Secret that was never created may be in a mistyped namespace, which the successor must not be tied to.
  const { address, exists } = chooseSecret(machine, context);
  const secret = exists ? address : undefined;
  // A part that is already missing now was covered by the approval of this change.
  const isPresent = (id: string) => desired.status === 'Resolved' && desired.presence.had.includes(id);
  return {
    hash: annotations.hash,
    had: annotations.state?.had?.filter(isPresent),
    secretName: secret?.name,
    secretNamespace: secret?.namespace,
  } satisfies Partial<Ticket>;
}

/**
 * The error may come from the turn's own next step, such as a drain Job that a policy denies. Holding that step
 * back makes the XR synced again, so without a pause the turn would try it again at once, in an endless loop.
 */
const PAUSE_AFTER_ERROR = 15_000;

function wasRecentlyUnsynced({ unsyncedAt }: Ticket, now: number): boolean {
  return unsyncedAt !== undefined && now < Date.parse(unsyncedAt) + PAUSE_AFTER_ERROR;
}

function whyNotPrepared({ machine, live, ticket, context }: LiveTurn): PrepareCause | undefined {
  if (!isSynced(context.composite) || wasRecentlyUnsynced(ticket, context.now)) return 'NotSynced';
  if (!controls(context.composite, live)) return 'NotControlled';
  if (!chooseSecret(machine, context).exists) return 'SecretMissing';
  const record = recordForSuccessor(machine, context);
  const isRecorded =
    record.hash === ticket.hash &&
    String(record.had ?? []) === String(ticket.had ?? []) &&
    record.secretName === ticket.secretName;
  return isRecorded && machine.annotations.state?.changing ? undefined : 'NotRecorded';
}
