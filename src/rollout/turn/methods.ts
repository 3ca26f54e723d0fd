// A turn is a list of steps. Each response works on the first step that is not done.
import type { Entry } from '../../input/index.js';
import type { Act } from '../../kinds/index.js';
import type { TurnStateName } from './states.js';
import { isTurn } from '../store/ticket.js';
import { INTERRUPTIONS } from './interruptions.js';
import type { LiveTurn, Pending, Step, Turn } from './step.js';
import { attach } from './steps/attach.js';
import { cleanUp } from './steps/clean-up.js';
import { createSuccessor } from './steps/create-successor.js';
import { create } from './steps/create.js';
import { deprovision } from './steps/deprovision.js';
import { detach } from './steps/detach.js';
import { drain } from './steps/drain.js';
import { handOver } from './steps/hand-over.js';
import { onSuccessor } from './steps/on-successor.js';
import { prepare } from './steps/prepare.js';
import { release } from './steps/release.js';
import { remove } from './steps/remove.js';
import { settle } from './steps/settle.js';
import { start } from './steps/start.js';
import { verify } from './steps/verify.js';
import { write } from './steps/write.js';

/** Steps that are skipped unless the machine is alive and the condition holds. */
const only =
  (applies: (turn: Turn) => boolean) =>
  (...steps: Step[]): Step<Turn>[] =>
    steps.map(({ states, pending }) => ({
      states,
      pending: (turn) => (isLive(turn) && applies(turn) ? pending(turn) : undefined),
    }));

const isLive = (turn: Turn | LiveTurn): turn is LiveTurn => 'live' in turn;
const onceBegun = only(({ ticket }) => ticket.begun !== undefined);
const whileLive = only(() => true);

/** Every method ends alike, because at any step a person may delete the machine or withdraw the change. */
const BACK_IN_SERVICE = [
  handOver,
  create,
  ...onceBegun(start, attach, verify, settle),
  ...whileLive(cleanUp),
];

const PROVE_SUCCESSOR = [start, verify, settle].map(onSuccessor);

export const METHODS = {
  Replace: [...whileLive(prepare, drain, detach, remove), ...BACK_IN_SERVICE],
  CreateFirst: [
    ...whileLive(createSuccessor, ...PROVE_SUCCESSOR, prepare, drain, detach, remove),
    ...BACK_IN_SERVICE,
  ],
  Rewrite: [...whileLive(prepare, drain, write), ...BACK_IN_SERVICE],
  Reprovision: [...whileLive(prepare, drain, deprovision, write), ...BACK_IN_SERVICE],
};

/** For a machine that went outside a turn. One that needs a turn to become ready must be free to queue for it. */
const RECREATION = [
  handOver,
  create,
  ...only(({ plan }) => !plan.disruption)(start),
  ...whileLive(attach, cleanUp),
];

export function methodOf({ strategy }: Entry, act: Act): keyof typeof METHODS {
  if (act === 'Delete') return strategy === 'CreateFirst' ? 'CreateFirst' : 'Replace';
  return act === 'Write' ? 'Rewrite' : 'Reprovision';
}

/** What the turn needs from this response. */
export function nextStep(known: Turn): Pending {
  const { live } = known.machine;
  const turn = live ? { ...known, live } : known;
  for (const interruption of INTERRUPTIONS) {
    const pending = isLive(turn) ? interruption(turn) : undefined;
    if (pending) return pending;
  }
  for (const step of stepsLeft(turn)) {
    const pending = step.pending(turn);
    if (pending) return pending.isLastRecord ? together(pending, known) : pending;
  }
  return release(turn);
}

/** A write to the ticket costs a reconcile. The finished hook stays desired, in case the record is refused. */
function together({ record, effects }: Pending, turn: Turn): Pending {
  const next = nextStep({ ...turn, ticket: { ...turn.ticket, ...record } });
  const hook = next.effects?.hook ?? effects?.hook;
  return { ...next, record: { ...record, ...next.record }, effects: { ...next.effects, hook } };
}

function stepsLeft({ machine, ticket, due }: Turn): Step<Turn>[] {
  if (!isTurn(ticket)) return RECREATION;
  // Once the change has been made or withdrawn, only the steps that all methods end with are left.
  return due ? METHODS[methodOf(machine.entry, due.act)] : BACK_IN_SERVICE;
}

/** The states that a turn passes through once it is admitted, if nothing goes wrong. */
export function stepsOfTurn(entry: Entry, act: Act): TurnStateName[] {
  const states = [...new Set(METHODS[methodOf(entry, act)].flatMap((step) => step.states(entry)))];
  // What a successor has proved is not proved again once it has taken the machine's place.
  return states.filter((state) => !states.some((other) => other === `${state}Successor`));
}
