import type { Act, SecretAddress } from '../kinds/index.js';
import { controls, type Composite } from '../model/composite.js';
import { Problem } from '../model/problem.js';
import type { Approval } from './approval.js';
import { NOT_CREATED, type Plan } from './change.js';
import type { Decision, Finding } from './decision.js';
import { releaseNote, stateOf } from './marks.js';
import type { SecretsPlan } from './secrets.js';
import type { Subject } from './subject.js';
import { disruptionBy } from './support.js';
import type { ObservedTicket } from './ticket.js';
import type { Step } from './turn.js';

/** The one decision for a machine, and what to say of it. */
export interface Verdict {
  readonly subject: Subject;
  readonly decision: Decision;
  /** The composed Secret that a write refers to. */
  readonly secret: SecretAddress | undefined;
  /** The machine must be applied only if it is still as observed. */
  readonly guarded: boolean;
  readonly problem: Problem | undefined;
  readonly findings: readonly Finding[];
  readonly approval: Approval | undefined;
  /** What is done to the machine in its turn, when one is due. */
  readonly due: Act | undefined;
}

/** What each stage made of one machine. Each may overrule the decision of the one before. */
interface Stages {
  readonly subject: Subject;
  readonly plan: Plan;
  readonly step: Step;
  readonly secrets: SecretsPlan;
  readonly held: ObservedTicket | undefined;
}

const NOT_YET_WRITTEN: Finding = {
  reason: 'ReinstallRequired',
  message: 'runs older user data, and is given the new once its Secret can be had.',
};

export function conclude(stages: Stages, composite: Composite): Verdict {
  const { subject, plan, secrets } = stages;
  const { observed, wanted } = subject;
  const wouldBeForgotten = secrets.decision.action === 'omit' && observed && !controls(composite, observed);
  return {
    subject,
    decision: wouldBeForgotten ? { action: 'hold' } : withNotes(stages),
    secret: secrets.address,
    guarded: staleWriteHarms(stages),
    problem: wanted instanceof Problem ? wanted : secrets.problem,
    findings: findingsOf(stages),
    approval: plan.approval,
    due: plan.onTurn?.act,
  };
}

function findingsOf({ subject, step, secrets }: Stages): readonly Finding[] {
  // Outside a turn, what was planned speaks of the write as done.
  const planned =
    secrets.problem && !step.ticket ? [subject.live ? NOT_YET_WRITTEN : NOT_CREATED] : step.findings;
  return secrets.finding ? [secrets.finding, ...planned] : planned;
}

/** What Crossplane observes comes from a cache, so the machine may have moved on since. */
function staleWriteHarms({ subject: { live, entry, machine }, secrets, held }: Stages): boolean {
  // The object that is dying may have a successor by now.
  if (!live) return true;
  // Even a hold could put older content back on a machine that has just been given the new.
  if (entry.onChange === 'Update' || disruptionBy(entry.onChange, machine.kind)) return true;
  return secrets.inFlux || held?.ticket?.phase === 'Admitted';
}

/** Adds to a machine's state what was settled after its marks were planned. */
function withNotes({ subject, step, secrets, held }: Stages): Decision {
  const { decision, address } = secrets;
  if (decision.action === 'omit') return decision;
  const marks = decision.marks ?? subject.marks;
  if (marks === 'Unreadable') return decision;

  const released = [...secrets.released];
  if (subject.live && held && step.releases) released.push(releaseNote(held.object, subject.live));
  const hasNotes = released.length > 0 || marks.state?.released !== undefined;
  if (decision.action === 'hold' && !hasNotes) return decision;

  const state = { ...stateOf(marks), released: released.sort() };
  if (decision.action === 'write') state.secret = address?.name;
  return { ...decision, marks: { ...marks, state } };
}
