// The status of a fleet, as plain data. `-o json` prints it, and the text is written from it.
import { CURRENT_CONDITION, READY_CONDITION, STALLED_CONDITION } from '../../model/names.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import { conditionText, isPaused } from '../xr.js';
import { type FleetMember, machineNames } from './fleet.js';
import { inventoryOf, type ListedMachine } from './inventory.js';
import { type OutdatedMachine, standingsOf } from './outdated.js';
import { problemsOf, type XrProblem } from './problems.js';
import { describeTicket, type OwnedTicket, type TicketAhead } from './tickets.js';

export interface FleetReport {
  readonly machines: number;
  readonly current: number;
  /** False when user data is not ready, a turn is stalled or an XR fails to reconcile. */
  readonly ok: boolean;
  /** Something is under way that will go on without a person, and nothing has stalled. */
  readonly progressing: boolean;
  /** Nothing is wrong, and nothing is left to do, for the function or for a person. */
  readonly finished: boolean;
  readonly outdated: readonly OutdatedMachine[];
  readonly problems: readonly XrProblem[];
  readonly tickets: readonly TicketAhead[];
  readonly all: readonly ListedMachine[] | undefined;
}

interface ReportOptions {
  /** Whether to list every machine. */
  readonly all?: boolean;
  readonly tickets?: readonly OwnedTicket[];
}

const GOES_ON_BY_ITSELF = ['Replacing', 'AwaitingTurn', 'AwaitingWindow'];
const NEEDS_NOTHING = ['UpToDate', 'Ignored'];

export function reportFleet(
  fleet: readonly FleetMember[],
  { all, tickets = [] }: ReportOptions,
): FleetReport {
  const members = fleet.map((member) => ({ ...member, outdated: standingsOf(member) }));
  const outdated = members.flatMap((member) => member.outdated);
  const problems = fleet.flatMap(({ xr }) => (xr ? problemsOf(xr) : []));

  // The first two tell of a stall also when the XR, and so its condition, was not given.
  const hasStopped =
    outdated.some(
      ({ inTurn, token, state }) => (inTurn && token !== undefined) || state === 'TicketUnreadable',
    ) ||
    problems.some(
      ({ type, reason }) => type === STALLED_CONDITION || (type === READY_CONDITION && reason !== 'Pending'),
    );
  const ok =
    !hasStopped && !problems.some(({ reason }) => reason === 'Pending' || reason === 'ReconcileError');
  return {
    ...count(members),
    ok,
    progressing: !hasStopped && members.some(isUnderWay),
    finished: ok && members.every(isDone),
    outdated,
    problems,
    tickets: tickets.map(describeTicket),
    all: all ? members.flatMap((member) => inventoryOf(member, member.outdated)) : undefined,
  };
}

type Member = FleetMember & { readonly outdated: readonly OutdatedMachine[] };

function count(members: readonly Member[]) {
  const machines = members.flatMap(machineNames).length;
  const outdated = members.flatMap((it) => it.outdated).filter(({ machine }) => machine !== undefined);
  return { machines, current: machines - outdated.length };
}

/** The XR's own reason is among them, because it also covers the machines that were not found. */
function reasonsOf({ xr, outdated }: Member): string[] {
  return [
    ...(xr ? [conditionText(xr, CURRENT_CONDITION, 'reason')] : []),
    ...outdated.map(({ inTurn, state }) => (inTurn ? 'Replacing' : state)),
  ];
}

const isDone = (member: Member) => reasonsOf(member).every((reason) => NEEDS_NOTHING.includes(reason));

function isUnderWay(member: Member): boolean {
  const { xr, machines } = member;
  if (xr && isPaused(xr)) return false;
  // A write that needs no turn is announced on the machine first, under the same reason as one that is never made.
  const awaitsWrite = [...machines.values()]
    .map((machine) => readAnnotations(machine).state)
    .some((state) => state?.changing && state.pending?.state === 'ReinstallRequired');
  return (
    awaitsWrite ||
    reasonsOf(member).some((reason) => GOES_ON_BY_ITSELF.includes(reason)) ||
    (xr !== undefined && conditionText(xr, READY_CONDITION, 'reason') === 'Pending')
  );
}
