import type { Act, SecretAddress } from '../kinds/index.js';
import { controls } from '../model/composite.js';
import { isTerminating } from '../model/object.js';
import { Problem } from '../model/problem.js';
import type { Data, Value } from '../model/value.js';
import type { Approval } from './approval.js';
import { planChange } from './change.js';
import type { Decision, Finding } from './decision.js';
import type { Helpers } from './helpers.js';
import { releaseNote, stateOf } from './marks.js';
import { keptSecretBody } from './secret.js';
import { planSecrets } from './secrets.js';
import type { Subject, Surroundings } from './subject.js';
import { ticketBody, ticketName, unchangedTicketBody, type Ticket } from './ticket.js';
import { replacing, stepAbandoned, type Step } from './turn.js';
import { Turns, type Planned } from './turns.js';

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

export interface Rollout {
  readonly verdicts: readonly Verdict[];
  /** Secrets and tickets, by composition resource name. */
  readonly composed: ReadonlyMap<string, Data>;
  /** Turns of machines that the earlier steps no longer compose, by machine. */
  readonly abandoned: ReadonlyMap<string, Finding>;
  readonly hasTickets: boolean;
}

/** Decides for all of one XR's machines, which come sorted by name. */
export function rollOut(
  subjects: readonly Subject[],
  helpers: Helpers,
  observed: ReadonlyMap<string, Value>,
  surroundings: Surroundings,
): Rollout {
  const { composite } = surroundings;
  const composed = new Map<string, Data>();
  let hasTickets = helpers.tickets.size > 0;

  function desireTicket(machine: string, ticket: Ticket | undefined): void {
    const held = helpers.tickets.get(machine);
    if (ticket) {
      composed.set(
        held?.key ?? ticketName(machine, composite),
        ticketBody(ticket, held?.object, surroundings),
      );
      hasTickets = true;
    } else if (held && (!held.ticket || !controls(composite, held.object))) {
      composed.set(held.key, unchangedTicketBody(held.object));
    }
  }

  const planned = subjects.map((subject) => ({ subject, plan: planChange(subject, composite) }));
  const verdicts = new Turns(helpers.tickets, surroundings).take(planned).map((it) => {
    desireTicket(it.subject.machine.name, it.step.ticket);
    return conclude(it, helpers, composed, surroundings);
  });

  const names = new Set(subjects.map(({ machine }) => machine.name));
  const abandoned = new Map<string, Finding>();
  for (const [machine, held] of helpers.tickets) {
    if (names.has(machine)) continue;
    const ticket = held.ticket && stepAbandoned(held.ticket, observed.get(machine), surroundings);
    desireTicket(machine, ticket);
    if (ticket)
      abandoned.set(
        machine,
        replacing('left the Composition during its turn, which ends settle after its object is gone.'),
      );
  }
  for (const [machine, secrets] of helpers.secrets) {
    if (names.has(machine)) continue;
    // The machine goes first: its deletion may yet be denied.
    const object = observed.get(machine);
    for (const secret of secrets) {
      if ((object && !isTerminating(object)) || !controls(composite, secret.object)) {
        composed.set(secret.key, keptSecretBody(secret, secret.used, undefined));
      }
    }
  }
  return { verdicts, composed, abandoned, hasTickets };
}

function conclude(
  { subject, plan, step }: Planned & { step: Step },
  helpers: Helpers,
  composed: Map<string, Data>,
  surroundings: Surroundings,
): Verdict {
  const { machine, observed, live, wanted } = subject;
  const secrets = planSecrets(subject, step.decision, helpers.secrets.get(machine.name) ?? [], surroundings);
  for (const [key, body] of secrets.composed) composed.set(key, body);

  const held = helpers.tickets.get(machine.name);
  const released =
    live && held && step.releases ? [...secrets.released, releaseNote(held.object, live)] : secrets.released;
  const wouldBeForgotten =
    secrets.decision.action === 'omit' && observed && !controls(surroundings.composite, observed);
  return {
    subject,
    decision: wouldBeForgotten
      ? { action: 'hold' }
      : withNotes(secrets.decision, subject, secrets.address, released),
    secret: secrets.address,
    guarded: live !== undefined && (secrets.inFlux || held?.ticket?.phase === 'Admitted'),
    problem: wanted instanceof Problem ? wanted : secrets.problem,
    findings: secrets.finding ? [secrets.finding, ...step.findings] : step.findings,
    approval: plan.approval,
    due: plan.onTurn?.act,
  };
}

/** Adds to a machine's state what was settled after its marks were planned. */
function withNotes(
  decision: Decision,
  { marks: observed }: Subject,
  secret: SecretAddress | undefined,
  released: readonly string[],
): Decision {
  if (decision.action === 'omit') return decision;
  const marks = decision.marks ?? observed;
  if (marks === 'Unreadable') return decision;
  if (decision.action === 'hold' && released.length === 0 && marks.state?.released === undefined)
    return decision;
  const state = { ...stateOf(marks), released: released.toSorted() };
  return {
    ...decision,
    marks: { ...marks, state: decision.action === 'write' ? { ...state, secret: secret?.name } : state },
  };
}
