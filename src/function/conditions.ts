import { CHANNELS } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { CURRENT_CONDITION, READY_CONDITION, STALLED_CONDITION } from '../model/names.js';
import { conditionOf } from '../model/object.js';
import { PROBLEM_REASONS, type Problem, type ProblemReason } from '../model/problem.js';
import { approvalCommand, approvalProblem } from '../rollout/change/approval.js';
import { statusLines, type Rollout } from '../rollout/index.js';
import type { DesiredContent } from '../rollout/machine.js';
import { rebuildProblem } from '../rollout/change/rebuild.js';
import { CURRENT_REASONS, describeStatus, type CurrentReason } from '../rollout/report/messages.js';
import { STALL_REASONS } from '../rollout/report/stall.js';
import { isTurn } from '../rollout/store/ticket.js';
import type { Condition, Result } from './protocol.js';
import { summarise, type Line } from './summary.js';

const NO_MACHINES = 'No machine takes user data.';
const KEEPS_TOO_MUCH =
  'The sources are too large to keep a copy of (1 MiB), so a new machine gets the newest content even while that is held.';

/** Reasons that need nobody's attention. */
const ROUTINE = [
  'Available',
  'UpToDate',
  'Ignored',
  'Replacing',
  'AwaitingWave',
  'AwaitingWindow',
  'AwaitingTurn',
];

/** Remarks on the XR as a whole: a reference that no machine uses, or a resource that is left alone. */
export interface Remarks {
  readonly unused: readonly Problem[];
  readonly notices: readonly Result[];
}

/** The XR's conditions, and an event for each one that has changed. */
export function report(rollout: Rollout, remarks: Remarks, composite: Composite) {
  const count =
    rollout.machines.length + rollout.removed.length + remarks.unused.length + remarks.notices.length;
  // A condition stays on the XR until it is set again.
  if (count === 0 && !conditionOf(composite.body, READY_CONDITION)) return { conditions: [], results: [] };

  const { condition: ready, warns } = readyCondition(rollout, remarks);
  const current = currentCondition(rollout, composite);
  const stalled = stalledCondition(rollout, composite);
  const results = [...eventFor(ready, warns, composite), ...eventFor(current, false, composite)];
  if (stalled?.status === 'True' && stalled.reason !== current.reason)
    results.push(...eventFor(stalled, true, composite));
  return { conditions: stalled ? [ready, current, stalled] : [ready, current], results };
}

function readyCondition(
  { machines, keepsTooMuch }: Rollout,
  { unused, notices }: Remarks,
): { condition: Condition; warns: boolean } {
  const type = READY_CONDITION;
  const problems: Line<ProblemReason>[] = [...unused];
  const notes: Line<'Warning' | 'Note' | 'Source'>[] = notices.map(({ severity, message }) => ({
    reason: severity === 'Normal' ? 'Note' : 'Warning',
    message,
  }));
  if (keepsTooMuch) notes.push({ reason: 'Warning', message: KEEPS_TOO_MUCH });
  const sourcesOf = new Map<DesiredContent, string>();
  for (const result of machines) {
    const { name: machine, desired } = result.machine;
    if (result.problem)
      problems.push({ machine, reason: result.problem.reason, message: result.problem.message });
    if (result.leftBehind.length > 0) {
      const message = `its cloud ID is also in ${result.leftBehind.slice(0, 5).join(', ')}, which will go on naming it after it is replaced. List that in replaceWith if it holds no data.`;
      notes.push({ machine, reason: 'Warning', message });
    }
    if (desired.status !== 'Resolved') continue;
    for (const message of desired.content.warnings) notes.push({ machine, reason: 'Warning', message });
    for (const message of desired.content.notes) notes.push({ machine, reason: 'Note', message });
    for (const message of desired.presence.notes) notes.push({ machine, reason: 'Note', message });
    const message = sourcesOf.get(desired) ?? describeSources(desired);
    sourcesOf.set(desired, message);
    notes.push({ machine, reason: 'Source', message });
  }

  const failure = summarise(problems, PROBLEM_REASONS);
  if (failure.reason) {
    // A notice often gives the cause: a source is Unused because the machine's kind was not recognised.
    const causes = failure.reason === 'Unused' ? notices.map(({ message }) => message) : [];
    const message = [failure.message, ...causes.slice(0, 3)].join('\n');
    return { condition: { type, status: 'False', reason: failure.reason, message }, warns: false };
  }
  const { reason, message } = summarise(notes, ['Warning', 'Note', 'Source']);
  return {
    condition: { type, status: 'True', reason: 'Available', message: message || NO_MACHINES },
    warns: reason === 'Warning',
  };
}

function describeSources({ recipe }: DesiredContent): string {
  const channels = CHANNELS.flatMap((channel) => {
    const origins = recipe.parts[channel]?.map((part) => part.origin) ?? [];
    return origins.length > 0 ? `${channel} from ${origins.join(', ')}` : [];
  });
  return `${channels.join('; ') || 'no user data'}.`;
}

function currentCondition({ machines, removed }: Rollout, composite: Composite): Condition {
  const lines: Line<CurrentReason>[] = removed.map(({ name, status }) => ({
    machine: name,
    ...describeStatus(status),
  }));
  for (const result of machines) {
    const { name: machine, live } = result.machine;
    for (const { reason, message, namesObject } of statusLines(result))
      lines.push({ machine, reason, message, object: namesObject ? live : undefined });
  }
  for (const message of [rebuildProblem(composite), approvalProblem(composite)])
    if (message) lines.push({ reason: 'Ignored', message });
  const { reason = 'UpToDate', message } = summarise(lines, Object.keys(CURRENT_REASONS) as CurrentReason[]);
  const command = approvalCommand(machines, composite);
  return {
    type: CURRENT_CONDITION,
    status: CURRENT_REASONS[reason],
    reason,
    message: (message || NO_MACHINES) + (command ? `\nTo approve: ${command}` : ''),
  };
}

/** Undefined for an XR that has never had a turn. */
function stalledCondition({ machines, removed }: Rollout, { body }: Composite): Condition | undefined {
  const type = STALLED_CONDITION;
  const stalls = [
    ...machines.map(({ machine, stall, facts }) => ({ machine: machine.name, stall, facts })),
    ...removed.map(({ name, stall }) => ({ machine: name, stall, facts: undefined })),
  ];
  const lines = stalls.flatMap(({ machine, stall, facts }) => {
    if (!stall) return [];
    const { reason, status, step, trouble = [] } = stall;
    const overdue = step ? `${step.state} since ${step.since}, which is past the deadline: ` : '';
    const reported = trouble.length > 0 ? ` The machine reports ${trouble.join(', ')}.` : '';
    return { machine, reason, message: overdue + describeStatus(status, facts).message + reported };
  });
  const { reason, message } = summarise(lines, STALL_REASONS);
  if (reason) return { type, status: 'True', reason, message };
  const hasHadTurn = machines.some(({ ticket }) => isTurn(ticket)) || conditionOf(body, type);
  return hasHadTurn
    ? { type, status: 'False', reason: 'NotStalled', message: 'No turn needs a person.' }
    : undefined;
}

/** An event marks a transition, so it is sent only when the XR does not yet say the same. */
function eventFor(
  { type, status, reason, message }: Condition,
  warns: boolean,
  { body }: Composite,
): Result[] {
  const before = conditionOf(body, type);
  const sameReason = before?.at(['reason']).text() === reason;
  if (sameReason && before.at(['message']).text() === message) return [];
  // That all is well is worth an event only after something was wrong.
  if (status === 'True' && !warns && (before === undefined || sameReason)) return [];
  // UserDataReady has already reported the unavailable source.
  if (status === 'Unknown') return [];
  return [{ severity: warns || !ROUTINE.includes(reason) ? 'Warning' : 'Normal', reason, message }];
}
