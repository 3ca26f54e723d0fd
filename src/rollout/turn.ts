import { controls } from '../model/composite.js';
import { uidOf } from '../model/object.js';
import type { Value } from '../model/value.js';
import type { Plan } from './change.js';
import { OMIT, type Decision, type Finding } from './decision.js';
import { releaseNote, stateOf } from './marks.js';
import type { Subject, Surroundings } from './subject.js';
import { sighting, type Ticket } from './ticket.js';

/** What becomes of one machine and its ticket. */
export interface Step {
  readonly decision: Decision;
  readonly findings: readonly Finding[];
  /** The ticket to desire. Undefined drops it. */
  readonly ticket?: Ticket | undefined;
  /** The machine is to note that it is done with the ticket. */
  readonly releases?: boolean;
  /** The machine is being deleted or rewritten by this very response. */
  readonly acts?: boolean;
}

export const replacing = (message: string): Finding => ({ reason: 'Replacing', message });

export function asPlanned({ decision, finding }: Plan): Step {
  return { decision, findings: [finding] };
}

/** The life of an admitted ticket. `wait` is why a turn could not begin now. */
export function stepAdmitted(
  subject: Subject,
  plan: Plan,
  held: Ticket,
  object: Value,
  wait: Finding | undefined,
  surroundings: Surroundings,
): Step {
  const { observed, live, marks, machine } = subject;
  const during = (ticket: Ticket, message: string, decision = plan.decision): Step => ({
    decision,
    ticket,
    // What holds up a correction is still worth telling.
    findings: [
      replacing(message),
      ...(['Blocked', 'AwaitingApproval'].includes(plan.finding.reason) ? [plan.finding] : []),
    ],
  });
  const restarted: Ticket = { ...held, begun: 'true', readySince: undefined, goneSince: undefined };

  if (!observed) {
    // Crossplane forgets an object as soon as it deletes it, however long that takes.
    return isGone(held, surroundings)
      ? during(restarted, 'its old object is gone, and it is created again once its user data is available.')
      : during(restarted, 'its old object is being deleted.', OMIT);
  }
  if (marks === 'Unreadable' && live) return { ...asPlanned(plan), ticket: held };

  const state = marks === 'Unreadable' ? {} : stateOf(marks);
  const seen = sighting(observed, state.written);
  if (!live) return during({ ...restarted, ...seen }, 'its old object is being deleted.', OMIT);
  // A turn has begun when its effect is seen, since any apply may have failed.
  if (seen.uid !== held.uid || seen.name !== held.name || seen.written !== held.written) {
    return during({ ...restarted, ...seen }, 'has its new user data, and is not yet ready.');
  }
  if (state.released?.includes(releaseNote(object, live))) return asPlanned(plan);

  if (plan.onTurn && (held.begun || !wait)) {
    const ticket = { ...held, readySince: undefined };
    if (!controls(surroundings.composite, live))
      return during(ticket, 'its turn goes on once this XR controls it again.');
    const message =
      plan.onTurn.act === 'Delete' ? 'its old object is being deleted.' : 'is being given its new user data.';
    return { ...during(ticket, message, plan.onTurn.decision), acts: true };
  }
  if (!held.begun) {
    return {
      decision: plan.decision,
      findings: [wait ?? plan.finding],
      ticket: held,
      releases: !isUnanswered(subject),
    };
  }
  if (!machine.kind.ready(live))
    return during({ ...held, readySince: undefined }, 'has its new user data, and is not yet ready.');
  const readySince = held.readySince ?? new Date(surroundings.now).toISOString();
  const until = settledAt(readySince, held);
  return {
    ...during({ ...held, readySince }, `is ready, and its turn ends at ${isoTime(until)} if it stays so.`),
    releases: surroundings.now >= until,
  };
}

/** The ticket of a machine that the earlier steps no longer compose. Undefined drops it. */
export function stepAbandoned(
  held: Ticket,
  observed: Value | undefined,
  surroundings: Surroundings,
): Ticket | undefined {
  if (held.phase !== 'Admitted') return undefined;
  const begun: Ticket = { ...held, begun: 'true', readySince: undefined };
  if (observed) return { ...begun, ...sighting(observed, undefined), goneSince: undefined };
  if (!isGone(held, surroundings)) return begun;
  const goneSince = held.goneSince ?? new Date(surroundings.now).toISOString();
  return surroundings.now >= settledAt(goneSince, held) ? undefined : { ...begun, goneSince };
}

/** A first pass knows nothing of the sources, and so is no reason to give up a place. */
export function isUnanswered({ wanted }: Subject): boolean {
  return 'reason' in wanted && wanted.reason === 'Pending';
}

function isGone({ apiVersion, kind, namespace, name, uid }: Ticket, { fetcher }: Surroundings): boolean {
  const found = fetcher.get({ apiVersion, kind, namespace, name });
  return found === 'NotFound' || (found !== 'Unanswered' && uidOf(found) !== uid);
}

function settledAt(since: string, { settleSeconds }: Ticket): number {
  return Date.parse(since) + Number(settleSeconds) * 1000;
}

export function isoTime(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
}
