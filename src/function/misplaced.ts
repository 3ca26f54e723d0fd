import { formatFieldPath } from '../model/field-path.js';
import { isHashOf } from '../rollout/change/identity.js';
import type { ManagedMachine } from '../rollout/machine.js';

/**
 * A live machine keeps its content in the field that it was given it in. So a Composition that is corrected helps
 * only new machines, and the warning must stay for the others.
 */
export function whyMisplaced(machine: ManagedMachine): string | undefined {
  const { kind, usualKind, live, desired, annotations } = machine;
  if (!usualKind.forContent || !live || desired.status !== 'Resolved') return undefined;
  const { written, secret } = annotations.state ?? {};
  const payload = desired.content.payloads.userData;
  if (!payload || !secret || !isHashOf(desired, written, machine)) return undefined;
  const { fields } = kind.layout(live);
  const path = fields.find(
    (it) => it.channel === 'userData' && live.at([...it.path, 'name']).text() === secret,
  )?.path;
  return path && kind.warning?.(live, { path, payload })
    ? `it was given its user data in ${formatFieldPath(path)}, where its guest may not have read it. It gets the right field when it is made again.`
    : undefined;
}
