// Where each machine stands that is not current, and what a person should do about it.
import { CURRENT_CONDITION, READY_CONDITION, STALLED_CONDITION } from '../../model/names.js';
import { conditionOf, conditionStatus, isTerminating } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import type { CurrentReason } from '../../rollout/report/messages.js';
import type { TurnStateName } from '../../rollout/turn/states.js';
import { readTicket } from '../../rollout/store/ticket.js';
import { isPaused } from '../xr.js';
import { type FleetMember, machineNames, type ObjectName, waveOf } from './fleet.js';

export interface OutdatedMachine {
  readonly wave: string | undefined;
  readonly xr: ObjectName | undefined;
  /** Undefined when the XR reports something that none of its machines shows, as when one was never created. */
  readonly machine: string | undefined;
  /** During a turn, the turn's state. Otherwise a reason of UserDataCurrent, or `FIRST_BOOT`. */
  readonly state: string;
  readonly inTurn: boolean;
  readonly since: string | undefined;
  readonly changed: readonly string[];
  /** Given while its change awaits approval. */
  readonly token: string | undefined;
  /** Given while its change awaits a wave. */
  readonly waveToken: string | undefined;
  readonly next: string;
}

/** The state of a new machine that has yet to pass its verify hook. It has no turn. */
export const FIRST_BOOT = 'Verifying';

/** What a person should do, for each reason and for the states of a turn that say more than "wait". */
const NEXT: Record<CurrentReason, string> & Partial<Record<TurnStateName | 'TicketUnreadable', string>> = {
  Blocked: `remove the cause in ${CURRENT_CONDITION}`,
  Replacing: 'wait',
  AwaitingApproval: 'kubectl userdata approve',
  Halted: 'see the cause below',
  AwaitingWave: 'wait for the earlier waves',
  AwaitingWindow: 'wait for the window',
  AwaitingTurn: 'wait for its turn',
  ReinstallRequired: 'reinstall it, or choose another onChange',
  SourceUnavailable: `correct the cause in ${READY_CONDITION}`,
  Ignored: 'nothing: onChange is Ignore',
  UpToDate: 'nothing',
  Draining: 'wait for the drain hook',
  Verifying: 'wait for the verify hook',
  VerifyingSuccessor: 'wait for the verify hook',
  Starting: 'wait until it is ready',
  StartingSuccessor: 'wait until its successor is ready',
  TicketUnreadable: 'upgrade the function, or delete the ticket',
};
const nextFor = (state: string) => (Object.hasOwn(NEXT, state) ? NEXT[state as CurrentReason] : 'wait');

/** The outdated machines, and a line for the XR itself if it has more to say. */
export function standingsOf(member: FleetMember): OutdatedMachine[] {
  const machines = outdatedMachines(member);
  return [...machines, ...unexplained(member, machines)];
}

export function outdatedMachines(member: FleetMember): OutdatedMachine[] {
  const { name: xr, machines, tickets } = member;
  const wave = waveOf(member).name;
  const isStalled = member.xr !== undefined && conditionStatus(member.xr, STALLED_CONDITION) === 'True';
  const isAsleep = member.xr !== undefined && isPaused(member.xr);
  return machineNames(member).flatMap((machine) => {
    const object = machines.get(machine);
    const turn = turnOf(tickets.get(machine));
    const { state, since } = turn ?? (object && standingOf(object)) ?? {};
    if (state === undefined) return [];
    const pending = object && readAnnotations(object).state?.pending;
    const changed = pending?.changed ?? [];
    // A machine that is being deleted is no longer written to, so it may still ask for a token that was given.
    const { token, waveToken } = (object && !isTerminating(object) ? pending : undefined) ?? {};
    const inTurn = turn !== undefined;
    const next = () => {
      if (isAsleep) return `resume its XR, which is paused${inTurn ? ' and still has the turn' : ''}`;
      if (token !== undefined) return NEXT.AwaitingApproval;
      return isStalled && (inTurn || state === FIRST_BOOT)
        ? `see ${STALLED_CONDITION} below`
        : nextFor(state);
    };
    return { wave, xr, machine, state, inTurn, since, changed, token, waveToken, next: next() };
  });
}

interface Standing {
  readonly state: string;
  readonly since?: string | undefined;
}

/** Undefined unless the ticket is admitted. A ticket from the first release has no state. */
function turnOf(object: Value | undefined): Standing | undefined {
  if (!object) return undefined;
  const { ticket } = readTicket('', object);
  if (!ticket) return { state: 'TicketUnreadable' };
  return ticket.phase === 'Admitted'
    ? { state: ticket.state ?? 'Replacing', since: ticket.since }
    : undefined;
}

/** Undefined for a machine that is current. */
function standingOf(machine: Value): Standing | undefined {
  if (isTerminating(machine))
    return { state: 'Replacing', since: machine.at(['metadata', 'deletionTimestamp']).text() };
  const annotations = readAnnotations(machine);
  if (annotations.unreadable) return { state: 'Blocked' };
  if (annotations.state?.pending) return annotations.state.pending;
  if (annotations.reinstall !== undefined) return { state: 'ReinstallRequired' };
  return annotations.state?.unverified
    ? { state: FIRST_BOOT, since: machine.at(['metadata', 'creationTimestamp']).text() }
    : undefined;
}

/** What the XR's condition reports, if no machine that was found accounts for it. */
function unexplained(member: FleetMember, outdated: readonly OutdatedMachine[]): OutdatedMachine[] {
  const { name, xr } = member;
  const condition = xr && conditionOf(xr, CURRENT_CONDITION);
  if (!condition || condition.at(['status']).text() === 'True') return [];
  const state = condition.at(['reason']).text() ?? '';
  // The XR and its machines are written one after the other, so reasons that pass by themselves often differ.
  const mustShow = state === 'Blocked' || state === 'SourceUnavailable';
  if (outdated.some((it) => it.state === state || it.inTurn || !mustShow)) return [];
  return [
    {
      wave: waveOf(member).name,
      xr: name,
      machine: undefined,
      state,
      inTurn: false,
      since: undefined,
      changed: [],
      token: undefined,
      waveToken: undefined,
      next: nextFor(state),
    },
  ];
}
