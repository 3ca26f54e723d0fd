// Which changes wait for a person.
import { CHANNELS } from '../../model/channel.js';
import type { Composite } from '../../model/composite.js';
import { whyNotRead, type DesiredContent, type ManagedMachine } from '../machine.js';
import type { ApprovalCause } from '../status.js';
import { stateOf } from '../store/annotations.js';
import { approvalFor, type Approval } from './approval.js';
import type { Changes } from './changes.js';
import { hasLostKey } from './identity.js';
import { disruptionBy } from './policy.js';

export function approvalCause(
  machine: ManagedMachine,
  desired: DesiredContent,
  changes: Changes,
): ApprovalCause | undefined {
  const { annotations, entry, kind } = machine;
  const { written, had = [] } = stateOf(annotations);
  const disrupts = disruptionBy(entry.onChange, kind) !== undefined;
  if (annotations.hash === undefined || written === undefined) return 'Adoption';
  if (hasLostKey(machine, desired)) return 'LostKey';
  if (desired.presence.lostAnyOf(had)) return 'LostPart';
  if (disrupts && changes.onlyIgnoreChanges) return 'IgnoreChanges';
  if (disrupts || kind.role === 'Template') {
    if (whyNotRead(machine)) return 'NotRead';
    if (hasWarning(desired, changes)) return 'Warning';
  }
  return entry.approval === 'Manual' ? 'Manual' : undefined;
}

/** Whether a part that has changed has a warning. A template changes with its values. */
function hasWarning({ content, recipe }: DesiredContent, { edited }: Changes): boolean {
  const hasNewValue = edited.some(({ role }) => role === 'Value');
  const changed = CHANNELS.flatMap((channel) => recipe.parts[channel] ?? []).filter(
    (part) =>
      (part.template && hasNewValue) || edited.some((it) => it.role === 'Part' && it.name === part.name),
  );
  return changed.some(({ name = '' }) => content.warnedParts.includes(name));
}

/** A source token vouches for one file. It says nothing about an adoption, a warning, or a part that has gone. */
export function approvalOf(
  { annotations, entry }: ManagedMachine,
  desired: DesiredContent,
  cause: ApprovalCause,
  changes: Changes | undefined,
  composite: Composite,
): Approval {
  const parts =
    cause === 'Manual' && changes?.onlyParts ? changes.edited.filter((it) => it.role === 'Part') : [];
  const sourceTokens = parts.map(({ digest }) => digest);
  const approval = approvalFor({ installed: annotations.hash, desired, sourceTokens }, entry, composite);
  // Whoever has the file can work its token out, but nobody else may be shown it.
  const isSecret = desired.key !== undefined && parts.some((it) => it.isSecret);
  return isSecret ? { ...approval, sourceTokens: [] } : approval;
}
