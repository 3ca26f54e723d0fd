import { isoTime } from '../../../model/time.js';
import { isReady } from '../guards.js';
import { proving, type LiveTurn, type Step } from '../step.js';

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

/**
 * A status from before the write does not count, because a verify hook would ask the system that is about to be
 * wiped. But a write may give the provider nothing to do, as when it reverts one that the provider never saw.
 */
export function isUp({ machine, live, context }: Pick<LiveTurn, 'machine' | 'live' | 'context'>): boolean {
  const { updatedAt } = machine.kind;
  const { update } = machine.annotations.state ?? {};
  const isUnchanged = update && update.before === (updatedAt && live.at(updatedAt).text());
  const mayBeUpdating = isUnchanged && context.now < Date.parse(update.since) + LONGEST_UPDATE;
  return isReady(machine, live) && !mayBeUpdating;
}
