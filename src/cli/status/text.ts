import { table } from '../table.js';
import { listed, printable } from '../words.js';
import { formatName } from './fleet.js';
import type { ListedMachine } from './inventory.js';
import type { OutdatedMachine } from './outdated.js';
import type { Advice, XrProblem } from './problems.js';
import type { FleetReport, WaveReport } from './report.js';
import type { TicketAhead } from './tickets.js';

/** A progress line, a table of what is not current, and a paragraph on each thing that needs a person. */
export function statusText(report: FleetReport, now: number): string {
  const { machines, current, waves, all = [], outdated, problems, tickets } = report;
  return [
    machines > 0
      ? `${current} of ${machines} current`
      : 'No machines were found, so this shows only what the XRs report.',
    ...(waves.length > 0 ? [waveTable(waves)] : []),
    ...(all.length > 0 ? [inventoryTable(all)] : []),
    ...(outdated.length > 0 ? [outdatedTable(outdated, now)] : []),
    ...problemParagraphs(problems),
    ...tickets.map((ticket) => ticketParagraph(ticket, now)),
  ].join('\n\n');
}

function waveTable(waves: readonly WaveReport[]): string {
  const rows = waves.map((it) => [it.name, `${it.current} of ${it.machines}`, it.waitingFor]);
  return table(['WAVE', 'CURRENT', 'WAITING FOR'], rows);
}

function inventoryTable(machines: readonly ListedMachine[]): string {
  const rows = machines.map(({ xr, machine, state, parts }) => [
    xr && formatName(xr),
    machine,
    state,
    parts.map(({ name, version }) => `${name}=${version}`).join(', '),
  ]);
  return byWave(machines, ['XR', 'MACHINE', 'STATE', 'RUNS'], rows);
}

function outdatedTable(machines: readonly OutdatedMachine[], now: number): string {
  const rows = machines.map(({ xr, machine, state, since, changed, next }) => [
    xr && formatName(xr),
    machine,
    state,
    since && age(now - Date.parse(since)),
    changed.join(', '),
    next,
  ]);
  return byWave(machines, ['XR', 'MACHINE', 'STATE', 'FOR', 'CHANGED', 'NEXT'], rows);
}

/** A table with a row for each machine, and a column for its wave if any is in one. */
function byWave(
  machines: readonly { wave: string | undefined }[],
  head: string[],
  rows: (string | undefined)[][],
): string {
  if (machines.every(({ wave }) => wave === undefined)) return table(head, rows);
  return table(
    ['WAVE', ...head],
    rows.map((row, index) => [machines[index]?.wave, ...row]),
  );
}

/** One cause often reaches a whole fleet, so XRs that say the same share a paragraph. */
function problemParagraphs(problems: readonly XrProblem[]): string[] {
  const xrsBy = new Map<string, string[]>();
  for (const { xr, type, status, reason, message, commands } of problems) {
    const text = paragraph(`${type} is ${status} (${reason})`, message?.split('\n') ?? [], commands);
    const xrs = xrsBy.get(text) ?? [];
    xrsBy.set(text, xrs);
    xrs.push(formatName(xr));
  }
  return [...xrsBy].map(([text, xrs]) => `${listed(xrs)}: ${text}`);
}

const XR_STATES = {
  Active: '',
  Unknown: '',
  Paused: ', which is paused',
  Deleted: ', which no longer exists',
};

function ticketParagraph(
  { ticket, xr, xrState, machine, state, since, failed, commands }: TicketAhead,
  now: number,
): string {
  const waited = since && age(now - Date.parse(since));
  return paragraph(
    `The ticket ${formatName(ticket)} ${failed ? 'records a failed turn, which halts the same change in these XRs' : "has a place in these XRs' budget"}.`,
    [
      `It is for ${machine ?? 'a machine'} of ${xr ?? 'another XR'}${XR_STATES[xrState]}. Its state is ${state ?? 'unknown'}${waited ? `, for ${waited} now` : ''}.`,
    ],
    commands,
  );
}

function paragraph(heading: string, lines: readonly string[], commands: readonly Advice[]): string {
  const advice = commands.map(({ purpose, command }) => `To ${purpose}: ${command}`);
  return printable([heading, ...lines, ...advice].join('\n  '));
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const;

/** In the largest unit of which there are at least two. Clocks differ, so a time in the future is 0s. */
function age(milliseconds: number): string | undefined {
  if (Number.isNaN(milliseconds)) return undefined;
  const [unit, length] = UNITS.find(([, size]) => milliseconds >= 2 * size) ?? ['s', 1000];
  return `${Math.max(0, Math.floor(milliseconds / length))}${unit}`;
}
