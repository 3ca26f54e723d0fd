import { isoTime } from '../../../model/time.js';
import { isReady } from '../guards.js';
import { proving, type LiveTurn, type Step } from '../step.js';

type Subject = Pick<LiveTurn, 'machine' | 'live' | 'context'>;

/** Terraform's time limit for an update of an Equinix device. One that takes longer is reported as failed. */
const LONGEST_UPDATE = 30 * 60_000;

export const start: Step = {
  states: () => ['Starting'],
  pending(turn) {
    if (isUp(turn)) return undefined;
    const { ticket, context } = turn;
    const relapsedAt = ticket.relapsedAt ?? (ticket.readySince && isoTime(context.now));
    return { ...proving('Starting'), record: { readySince: undefined, relapsedAt } };
  },
};

export const isUp = (turn: Subject) => isReady(turn.machine, turn.live) && !hasEarlierStatus(turn);

/** The status is still from before the write. A verify hook would then ask the system that is about to be wiped. */
function hasEarlierStatus({ machine: { kind, annotations }, live, context }: Subject): boolean {
  const { update, secret } = annotations.state ?? {};
  if (!update || update.before !== (kind.updatedAt && live.at(kind.updatedAt).text())) return false;
  // A write that goes back to what the status describes may give the provider nothing to do, and nothing to report.
  return secret !== update.secret || context.now < Date.parse(update.since) + LONGEST_UPDATE;
}
