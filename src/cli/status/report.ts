// The status of a fleet, as plain data. `-o json` prints it, and the text is written from it.
import { CURRENT_CONDITION, READY_CONDITION, STALLED_CONDITION } from '../../model/names.js';
import { conditionText, isPaused } from '../xr.js';
import { type FleetMember, machineNames, type Wave, waveOf } from './fleet.js';
import { inventoryOf, type ListedMachine } from './inventory.js';
import { FIRST_BOOT, type OutdatedMachine, standingsOf } from './outdated.js';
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
  /** In their order. Empty if no XR is in one. */
  readonly waves: readonly WaveReport[];
  readonly outdated: readonly OutdatedMachine[];
  readonly problems: readonly XrProblem[];
  readonly tickets: readonly TicketAhead[];
  readonly all: readonly ListedMachine[] | undefined;
}

export interface WaveReport {
  readonly name: string | undefined;
  readonly machines: number;
  readonly current: number;
  /** The earlier wave that holds it up, and how far that is. */
  readonly waitingFor: string | undefined;
}

interface ReportOptions {
  /** Whether to list every machine. */
  readonly all?: boolean;
  readonly tickets?: readonly OwnedTicket[];
}

const GOES_ON_BY_ITSELF = ['Replacing', 'AwaitingTurn', 'AwaitingWindow', FIRST_BOOT];
const NEEDS_NOTHING = ['UpToDate', 'Ignored'];

export function reportFleet(
  fleet: readonly FleetMember[],
  { all, tickets = [] }: ReportOptions,
): FleetReport {
  const members = fleet
    .map((member) => ({ ...member, wave: waveOf(member), outdated: standingsOf(member) }))
    .sort((a, b) => a.wave.index - b.wave.index);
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
    progressing: !hasStopped && (members.some(isUnderWay) || awaitsOnlyTime(members)),
    finished: ok && members.every(isDone),
    waves: wavesOf(members),
    outdated,
    problems,
    tickets: tickets.map(describeTicket),
    all: all ? members.flatMap((member) => inventoryOf(member, member.outdated)) : undefined,
  };
}

type Member = FleetMember & { readonly wave: Wave; readonly outdated: readonly OutdatedMachine[] };

function count(members: readonly Member[]) {
  const machines = members.flatMap(machineNames).length;
  const outdated = members.flatMap((it) => it.outdated).filter(({ machine }) => machine !== undefined);
  return { machines, current: machines - outdated.length };
}

function wavesOf(members: readonly Member[]): WaveReport[] {
  const names = [...new Set(members.map(({ wave }) => wave.name))];
  if (names.every((name) => name === undefined)) return [];
  return names.map((name) => {
    const inWave = members.filter(({ wave }) => wave.name === name);
    return { name, ...count(inWave), waitingFor: inWave.map(awaitedWave).find(Boolean) };
  });
}

/** The first line of the message is the one that goes with the reason. */
function awaitedWave({ xr }: Member): string | undefined {
  if (!xr || conditionText(xr, CURRENT_CONDITION, 'reason') !== 'AwaitingWave') return undefined;
  return /waiting for (.*)\./.exec(conditionText(xr, CURRENT_CONDITION, 'message'))?.[1];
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
  const { xr } = member;
  if (xr && isPaused(xr)) return false;
  return (
    reasonsOf(member).some((reason) => GOES_ON_BY_ITSELF.includes(reason)) ||
    (xr !== undefined && conditionText(xr, READY_CONDITION, 'reason') === 'Pending')
  );
}

/** Whether a wave waits for others to bake, and not for one that itself waits for a person. `members` are in order. */
function awaitsOnlyTime(members: readonly Member[]): boolean {
  const first = members.find((member) => !isDone(member));
  return members.some(
    (member) =>
      member.wave.index === first?.wave.index &&
      !(member.xr && isPaused(member.xr)) &&
      reasonsOf(member).includes('AwaitingWave'),
  );
}
