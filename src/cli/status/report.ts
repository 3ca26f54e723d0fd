// The status of a fleet, as plain data. `-o json` prints it, and the text is written from it.
import { CURRENT_CONDITION, READY_CONDITION, STALLED_CONDITION } from '../../model/names.js';
import { conditionOf, conditionStatus, isTerminating } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import type { CurrentReason } from '../../rollout/report/status.js';
import type { TurnStateName } from '../../rollout/turn/state.js';
import { readTicket } from '../../rollout/store/ticket.js';
import { type FleetMember, type ObjectName, objectName } from './fleet.js';

export interface FleetReport {
  readonly machines: number;
  readonly current: number;
  /** False when user data is not ready, a turn is stalled or an XR fails to reconcile. */
  readonly ok: boolean;
  /** Something is under way that will go on without a person, and nothing has stalled. */
  readonly progressing: boolean;
  readonly outdated: readonly OutdatedMachine[];
  readonly problems: readonly XrProblem[];
}

export interface OutdatedMachine {
  readonly xr: ObjectName | undefined;
  /** Undefined when the XR reports something that none of its machines shows, as when one was never created. */
  readonly machine: string | undefined;
  /** During a turn, the turn's state. Otherwise a reason of UserDataCurrent. */
  readonly state: string;
  readonly inTurn: boolean;
  readonly since: string | undefined;
  readonly changed: readonly string[];
  readonly token: string | undefined;
  readonly next: string;
}

export interface XrProblem {
  readonly xr: ObjectName;
  readonly type: string;
  readonly status: string;
  readonly reason: string;
  readonly message: string | undefined;
}

/** What a person should do, for each reason and for the states of a turn that say more than "wait". */
const NEXT: Record<CurrentReason, string> & Partial<Record<TurnStateName, string>> = {
  Blocked: `remove the cause in ${CURRENT_CONDITION}`,
  Replacing: 'wait',
  AwaitingApproval: 'kubectl userdata approve',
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

const GOES_ON_BY_ITSELF: readonly string[] = [
  'Replacing',
  'AwaitingTurn',
  'AwaitingWindow',
] satisfies CurrentReason[];

export function reportFleet(fleet: readonly FleetMember[]): FleetReport {
  const outdated = fleet.flatMap((member) => {
    const machines = outdatedMachines(member);
    return [...machines, ...unexplained(member, machines)];
  });
  const problems = fleet.flatMap(({ xr }) => (xr ? problemsOf(xr) : []));
  const machines = fleet.reduce((sum, member) => sum + machineNames(member).length, 0);

  // The first two tell of a stall also when the XR, and so its condition, was not given.
  const hasStopped =
    outdated.some(
      ({ inTurn, token, state }) => (inTurn && token !== undefined) || state === 'TicketUnreadable',
    ) ||
    problems.some(
      ({ type, reason }) => type === STALLED_CONDITION || (type === READY_CONDITION && reason !== 'Pending'),
    );
  const isUnderWay =
    outdated.some(({ inTurn, state }) => inTurn || GOES_ON_BY_ITSELF.includes(state)) ||
    problems.some(({ reason }) => reason === 'Pending');
  return {
    machines,
    current: machines - outdated.filter(({ machine }) => machine !== undefined).length,
    ok: !hasStopped && !problems.some(({ reason }) => reason === 'Pending' || reason === 'ReconcileError'),
    progressing: isUnderWay && !hasStopped,
    outdated,
    problems,
  };
}

/** A machine that is deleted during its turn lives on in its ticket. */
function machineNames({ machines, tickets }: FleetMember): string[] {
  return [...new Set([...machines.keys(), ...tickets.keys()])].sort();
}

export function outdatedMachines(member: FleetMember): OutdatedMachine[] {
  const { name: xr, machines, tickets } = member;
  const isStalled = member.xr !== undefined && conditionStatus(member.xr, STALLED_CONDITION) === 'True';
  return machineNames(member).flatMap((machine) => {
    const object = machines.get(machine);
    const turn = turnOf(tickets.get(machine));
    const { state, since } = turn ?? (object && standingOf(object)) ?? {};
    if (state === undefined) return [];
    const pending = object && readAnnotations(object).state?.pending;
    const changed = pending?.changed ?? [];
    // A machine that is being deleted is no longer written to, so it may still ask for a token that was given.
    const token = object && isTerminating(object) ? undefined : pending?.token;
    const otherwise = turn && isStalled ? `see ${STALLED_CONDITION} below` : nextFor(state);
    const next = token === undefined ? otherwise : NEXT.AwaitingApproval;
    return { xr, machine, state, inTurn: turn !== undefined, since, changed, token, next };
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
  return (
    annotations.state?.pending ??
    (annotations.reinstall === undefined ? undefined : { state: 'ReinstallRequired' })
  );
}

/** What the XR's condition reports, if no machine that was found accounts for it. */
function unexplained({ name, xr }: FleetMember, outdated: readonly OutdatedMachine[]): OutdatedMachine[] {
  const condition = xr && conditionOf(xr, CURRENT_CONDITION);
  if (!condition || condition.at(['status']).text() === 'True') return [];
  const state = condition.at(['reason']).text() ?? '';
  // The XR and its machines are written one after the other, so reasons that pass by themselves often differ.
  const mustShow = state === 'Blocked' || state === 'SourceUnavailable';
  if (outdated.some((it) => it.state === state || it.inTurn || !mustShow)) return [];
  return [
    {
      xr: name,
      machine: undefined,
      state,
      inTurn: false,
      since: undefined,
      changed: [],
      token: undefined,
      next: nextFor(state),
    },
  ];
}

function problemsOf(xr: Value): XrProblem[] {
  const problem = (type: string, applies: (status: string, reason: string) => boolean): XrProblem[] => {
    const text = (field: string) => conditionOf(xr, type)?.at([field]).text() ?? '';
    const [status, reason] = [text('status'), text('reason')];
    // Crossplane's message may quote an object that the API server refused, with its user data. Ours never do.
    const message = type === 'Synced' ? undefined : text('message');
    return applies(status, reason) ? [{ xr: objectName(xr), type, status, reason, message }] : [];
  };
  const stalls = problem(STALLED_CONDITION, (status) => status === 'True');
  return [
    ...problem('Synced', (status) => status === 'False'),
    ...problem(READY_CONDITION, (status) => status === 'False'),
    ...stalls,
    ...problem(CURRENT_CONDITION, (_, reason) => reason === 'Blocked' && stalls.length === 0),
  ];
}
