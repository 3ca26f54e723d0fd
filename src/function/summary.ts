import { kindOf, nameOf, namespaceOf } from '../model/object.js';
import type { Value } from '../model/value.js';

/** Something to say, of one machine or of the XR itself. */
export interface Line<Reason extends string> {
  readonly machine?: string;
  readonly reason: Reason;
  readonly message: string;
  /** The object that the message tells a person to act on. */
  readonly object?: Value | undefined;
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
  const groups = new Map<string, { reason: Reason; machines: string[]; objects: Value[] }>();
  for (const { machine, reason, message, object } of lines) {
    const group = groups.get(message) ?? { reason, machines: [], objects: [] };
    groups.set(message, group);
    if (machine !== undefined) group.machines.push(machine);
    if (object) group.objects.push(object);
  }
  const sorted = [...groups].sort(
    ([, a], [, b]) => gravestFirst.indexOf(a.reason) - gravestFirst.indexOf(b.reason),
  );
  const text = sorted
    .slice(0, MAX_LINES)
    .map(([message, { machines, objects }]) =>
      (prefix(machines.sort()) + message + suffix(objects)).slice(0, MAX_LINE_LENGTH),
    );
  if (sorted.length > MAX_LINES) text.push(`And ${sorted.length - MAX_LINES} more.`);
  return { reason: sorted[0]?.[1].reason, message: text.join('\n') };
}

const prefix = (machines: readonly string[]) => (machines.length > 0 ? `${firstFew(machines)}: ` : '');

function suffix(objects: readonly Value[]): string {
  if (objects.length === 0) return '';
  const names = objects.map((it) => `${kindOf(it)} ${[namespaceOf(it) ?? [], nameOf(it)].flat().join('/')}`);
  return ` ${names.length > 1 ? 'The objects are' : 'The object is'} ${firstFew(names.sort())}.`;
}

function firstFew(names: readonly string[]): string {
  const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
  return names.slice(0, MAX_NAMES).join(', ') + more;
}
