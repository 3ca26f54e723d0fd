/** Something to say, of one machine or of the XR itself. */
export interface Line<Reason extends string> {
  readonly machine?: string;
  readonly reason: Reason;
  readonly message: string;
}

// A condition is read in a terminal, and is stored in every copy of the XR.
const MAX_LINES = 8;
const MAX_NAMES = 5;
const MAX_LINE_LENGTH = 1500;

/** One line for each distinct message, the gravest first, with the machines that it applies to. */
export function summarise<Reason extends string>(
  lines: readonly Line<Reason>[],
  gravestFirst: readonly Reason[],
) {
  const groups = new Map<string, { reason: Reason; machines: string[] }>();
  for (const { machine, reason, message } of lines) {
    const group = groups.get(message) ?? { reason, machines: [] };
    groups.set(message, group);
    if (machine !== undefined) group.machines.push(machine);
  }
  const sorted = [...groups].sort(
    ([, a], [, b]) => gravestFirst.indexOf(a.reason) - gravestFirst.indexOf(b.reason),
  );
  const text = sorted
    .slice(0, MAX_LINES)
    .map(([message, { machines }]) => (prefix(machines.sort()) + message).slice(0, MAX_LINE_LENGTH));
  if (sorted.length > MAX_LINES) text.push(`And ${sorted.length - MAX_LINES} more.`);
  return { reason: sorted[0]?.[1].reason, message: text.join('\n') };
}

function prefix(machines: readonly string[]): string {
  if (machines.length === 0) return '';
  const more = machines.length > MAX_NAMES ? ` and ${machines.length - MAX_NAMES} more` : '';
  return `${machines.slice(0, MAX_NAMES).join(', ')}${more}: `;
}
