import { CHANNELS } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { conditionOf } from '../model/object.js';
import { Problem, PROBLEM_REASONS, type ProblemReason } from '../model/problem.js';
import { approvalCommand } from '../rollout/approval.js';
import { CURRENT_REASONS, type Finding } from '../rollout/decision.js';
import type { Rollout } from '../rollout/index.js';
import type { Wanted } from '../rollout/subject.js';
import type { Condition, Result } from './protocol.js';
import { summarise, type Line } from './summary.js';

const READY = 'UserDataReady';
const CURRENT = 'UserDataCurrent';
const NO_MACHINES = 'No machine takes user data.';

/** Reasons that need nobody's attention. */
const ROUTINE = ['Available', 'UpToDate', 'Ignored', 'Replacing', 'AwaitingWindow', 'AwaitingTurn'];

export function report(rollout: Rollout, unused: readonly Problem[], composite: Composite) {
  const idle = rollout.verdicts.length + rollout.abandoned.size + unused.length === 0;
  // A condition stays on the XR until it is set again.
  if (idle && !conditionOf(composite.body, READY)) return { conditions: [], results: [] };

  const { condition: ready, warns } = readiness(rollout, unused);
  const current = currency(rollout, composite);
  return {
    conditions: [ready, current],
    results: [...eventFor(ready, warns, composite), ...eventFor(current, false, composite)],
  };
}

function readiness(
  { verdicts }: Rollout,
  unused: readonly Problem[],
): { condition: Condition; warns: boolean } {
  const problems: Line<ProblemReason>[] = [...unused];
  const notes: Line<'Warning' | 'Note' | 'Source'>[] = [];
  const sourcesOf = new Map<Wanted, string>();
  for (const { subject, problem } of verdicts) {
    const { wanted } = subject;
    const machine = subject.machine.name;
    if (problem) problems.push({ machine, reason: problem.reason, message: problem.message });
    if (wanted instanceof Problem) continue;
    for (const message of wanted.content.warnings) notes.push({ machine, reason: 'Warning', message });
    for (const message of wanted.presence.notes) notes.push({ machine, reason: 'Note', message });
    const message = sourcesOf.get(wanted) ?? describeSources(wanted);
    sourcesOf.set(wanted, message);
    notes.push({ machine, reason: 'Source', message });
  }

  const failure = summarise(problems, PROBLEM_REASONS);
  if (failure.reason) {
    return {
      condition: { type: READY, status: 'False', reason: failure.reason, message: failure.message },
      warns: false,
    };
  }
  const { reason, message } = summarise(notes, ['Warning', 'Note', 'Source']);
  return {
    condition: { type: READY, status: 'True', reason: 'Available', message: message || NO_MACHINES },
    warns: reason === 'Warning',
  };
}

function describeSources({ recipe }: Wanted): string {
  const channels = CHANNELS.flatMap((channel) => {
    const origins = recipe.parts[channel]?.map((part) => part.origin) ?? [];
    return origins.length > 0 ? `${channel} from ${origins.join(', ')}` : [];
  });
  return `${channels.join('; ') || 'no user data'}.`;
}

function currency({ verdicts, abandoned }: Rollout, composite: Composite): Condition {
  const lines: Line<Finding['reason']>[] = [...abandoned].map(([machine, finding]) => ({
    machine,
    ...finding,
  }));
  for (const { subject, findings } of verdicts) {
    for (const { reason, message } of findings)
      lines.push({ machine: subject.machine.name, reason, message });
  }
  const { reason = 'UpToDate', message } = summarise(
    lines,
    Object.keys(CURRENT_REASONS) as Finding['reason'][],
  );
  const approvals = verdicts.flatMap(({ approval }) => approval ?? []);
  const command = approvals.some(({ granted }) => !granted)
    ? `\nTo approve: ${approvalCommand(approvals, composite)}`
    : '';
  return {
    type: CURRENT,
    status: CURRENT_REASONS[reason],
    reason,
    message: (message || NO_MACHINES) + command,
  };
}

/** An event marks a transition: it is sent only when the XR does not yet say the same. */
function eventFor(
  { type, status, reason, message }: Condition,
  warns: boolean,
  { body }: Composite,
): Result[] {
  const before = conditionOf(body, type);
  const sameReason = before?.at(['reason']).text() === reason;
  if (sameReason && before.at(['message']).text() === message) return [];
  // That all is well is news only after it was not. UserDataReady has told of an unavailable source.
  if (status === 'True' && !warns && (before === undefined || sameReason)) return [];
  if (status === 'Unknown') return [];
  return [{ severity: warns || !ROUTINE.includes(reason) ? 'Warning' : 'Normal', reason, message }];
}
