import { CHANNELS } from '../model/channel.js';
import { controls } from '../model/composite.js';
import { checkResponseSize } from '../model/limits.js';
import { isTerminating } from '../model/object.js';
import { Problem } from '../model/problem.js';
import type { Data, Value } from '../model/value.js';
import { planChange } from './change.js';
import type { Decision, Finding } from './decision.js';
import type { Helpers } from './helpers.js';
import { keptSecretBody } from './secret.js';
import { planSecrets } from './secrets.js';
import type { Subject, Surroundings } from './subject.js';
import { ticketAddress, ticketBody, unchangedTicketBody, type Ticket } from './ticket.js';
import { replacing, stepAbandoned } from './turn.js';
import { Turns } from './turns.js';
import { conclude, type Verdict } from './verdict.js';

export type { Verdict } from './verdict.js';

export interface Rollout {
  readonly verdicts: readonly Verdict[];
  /** Secrets and tickets, by composition resource name. An observed one that is not here is dropped. */
  readonly composed: ReadonlyMap<string, Data>;
  /** Turns of machines that the earlier steps no longer compose, by machine. */
  readonly abandoned: ReadonlyMap<string, Finding>;
  readonly hasTickets: boolean;
}

const ABANDONED = replacing(
  'left the Composition during its turn, which ends settle after its object is gone.',
);

/** Decides for all of one XR's machines, which come sorted by name. */
export function rollOut(
  subjects: readonly Subject[],
  helpers: Helpers,
  observed: ReadonlyMap<string, Value>,
  surroundings: Surroundings,
): Rollout {
  const { composite } = surroundings;
  const composed = new Map<string, Data>();
  const tickets = new Map<string, Ticket>();

  const planned = subjects.map((subject) => ({ subject, plan: planChange(subject, composite) }));
  const stepped = new Turns(helpers.tickets, surroundings).take(planned);
  checkResponseSize(
    stepped.reduce((sum, { subject, step }) => sum + bytesWritten(subject, step.decision), 0),
  );
  const verdicts = stepped.map(({ subject, plan, step }) => {
    const { name } = subject.machine;
    const secrets = planSecrets(subject, step.decision, helpers.secrets.get(name) ?? [], surroundings);
    for (const [key, body] of secrets.composed) composed.set(key, body);
    if (step.ticket) tickets.set(name, step.ticket);
    return conclude({ subject, plan, step, secrets, held: helpers.tickets.get(name) }, composite);
  });

  const decided = new Set(subjects.map(({ machine }) => machine.name));
  const abandoned = new Map<string, Finding>();
  for (const [machine, held] of helpers.tickets) {
    if (decided.has(machine) || !held.ticket) continue;
    const ticket = stepAbandoned(held.ticket, observed.get(machine), surroundings);
    if (!ticket) continue;
    tickets.set(machine, ticket);
    abandoned.set(machine, ABANDONED);
  }
  for (const [machine, secrets] of helpers.secrets) {
    if (decided.has(machine)) continue;
    // The machine goes first: its deletion may yet be denied.
    const object = observed.get(machine);
    const isLive = object !== undefined && !isTerminating(object);
    for (const secret of secrets) {
      if (isLive || !controls(composite, secret.object)) composed.set(secret.key, keptSecretBody(secret));
    }
  }

  for (const [key, body] of ticketBodies(tickets, helpers, surroundings)) composed.set(key, body);
  return { verdicts, composed, abandoned, hasTickets: tickets.size + helpers.tickets.size > 0 };
}

function bytesWritten({ wanted }: Subject, { action }: Decision): number {
  if (action !== 'write' || wanted instanceof Problem) return 0;
  return CHANNELS.reduce((sum, channel) => sum + (wanted.content.payloads[channel]?.bytes.length ?? 0), 0);
}

function* ticketBodies(
  desired: ReadonlyMap<string, Ticket>,
  { tickets: observed }: Helpers,
  surroundings: Surroundings,
): Iterable<[key: string, body: Data]> {
  for (const [machine, ticket] of desired) {
    const held = observed.get(machine);
    const key = held?.key ?? ticketAddress(machine, surroundings).name;
    yield [key, ticketBody(ticket, held?.object, surroundings)];
  }
  for (const [machine, { key, object, ticket }] of observed) {
    const mayDrop = ticket !== undefined && controls(surroundings.composite, object);
    if (!desired.has(machine) && !mayDrop) yield [key, unchangedTicketBody(object)];
  }
}
