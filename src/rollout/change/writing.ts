// The annotations that a machine gets together with new content.
import { formatFieldPath } from '../../model/field-path.js';
import { isoTime } from '../../model/time.js';
import type { Value } from '../../model/value.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import type { ReadableAnnotations, State } from '../store/annotations.js';
import { OMIT, type MachineAction } from './action.js';
import { digestsToStore } from './changes.js';
import { rebuildRequests } from './rebuild.js';

/** For a machine whose spec is given the content. */
export function writing({ kind }: ManagedMachine, { hash, presence }: DesiredContent): State {
  const { customField, wrapper } = kind;
  const field = customField && formatFieldPath([...(wrapper?.manifest ?? []), ...customField]);
  return { written: hash, had: [...presence.had], field };
}

/** For a live machine that is written to: what lets `steps/start.ts` tell a status that is from before the write. */
export function updateOf(
  { kind, annotations }: ManagedMachine,
  live: Value,
  { now }: ReconcileContext,
): State['update'] {
  const before = kind.updatedAt && live.at(kind.updatedAt).text();
  if (before === undefined) return undefined;
  const { update, secret } = annotations.state ?? {};
  // A status that has not changed since an earlier write still describes the Secret from before that one.
  return { since: isoTime(now), before, secret: update?.before === before ? update.secret : secret };
}

/** For a machine that will also run it. */
export function installing(
  machine: ManagedMachine,
  desired: DesiredContent,
  { composite }: ReconcileContext,
): ReadableAnnotations {
  const rebuild = rebuildRequests(machine.name, composite);
  return {
    hash: desired.hash,
    state: { digests: digestsToStore(desired), rebuild, ...writing(machine, desired) },
  };
}

/** The action that creates a machine, or its successor. */
export function creation(
  machine: ManagedMachine,
  desired: DesiredContent,
  context: ReconcileContext,
  fallback = OMIT,
): MachineAction {
  return { type: 'Write', annotations: installing(machine, desired, context), fallback };
}
