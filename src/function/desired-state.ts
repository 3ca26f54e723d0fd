import { canBeSet, parseFieldPath } from '../model/field-path.js';
import { asLastApplied } from '../model/last-applied.js';
import { nameOf, uidOf } from '../model/object.js';
import type { Edit, Value } from '../model/value.js';
import { hold, type MachineAction } from '../rollout/change/action.js';
import { OBSERVE_ONLY } from '../rollout/change/import.js';
import { copyAnnotations, recheckedAt, recheckEdit, writeAnnotations } from '../rollout/store/annotations.js';
import { isTurn } from '../rollout/store/ticket.js';
import type { MachineResult, Rollout } from '../rollout/index.js';
import type { Successor } from '../rollout/result.js';
import { successorKey } from '../rollout/store/successor.js';
import type { ResourceChange } from './protocol.js';

const NAME = ['metadata', 'name'];
const GENERATE_NAME = ['metadata', 'generateName'];
// The UID would be a stronger precondition, but Crossplane copies it into `resourceRefs`, whose schema refuses it.
export const RESOURCE_VERSION = ['metadata', 'resourceVersion'];

/** Expresses the rollout's results as changes to the desired state. */
export function desiredChanges({ machines, composed }: Rollout, now: number): Map<string, ResourceChange> {
  const changes = new Map<string, ResourceChange>();
  for (const result of machines) {
    const { machine, successor, omitted } = result;
    changes.set(machine.name, machineChange(result, now));
    if (successor) changes.set(successorKey(machine.name), successorChange(result, successor, now));
    // A snippet is ready only while its virtual machines are, so their provider must look again too.
    for (const name of machine.bootsOthers ?? []) {
      const edits = recheckEdits(result, machine.observed, now);
      if (edits.length > 0) changes.set(name, { action: 'edit', edits });
    }
    for (const name of [...omitted, ...(machine.withholds ?? [])]) changes.set(name, { action: 'omit' });
  }
  for (const [name, body] of composed) changes.set(name, { action: 'add', body });
  return changes;
}

/** Crossplane would call an XR ready without a machine that is left out, or with one that is going or unverified. */
export function lacksMachine({ action, machine, successor, awaitsVerdict }: MachineResult): boolean {
  return awaitsVerdict || ((action.type === 'Omit' || machine.observed !== machine.live) && !successor);
}

function machineChange(result: MachineResult, now: number): ResourceChange {
  const { machine, action, pinResourceVersion } = result;
  const { observed, displaced } = machine;
  if (action.type === 'Omit') {
    // Leaving the name out would delete the object of the earlier kind.
    return displaced ? { action: 'add', body: asLastApplied(displaced) } : { action: 'omit' };
  }
  const edits = [...machineEdits(result, action, observed), ...recheckEdits(result, observed, now)];
  if (observed && pinResourceVersion) edits.push(copy(observed, RESOURCE_VERSION));
  return { action: 'edit', edits, notReady: lacksMachine(result) };
}

/** A successor is the desired machine under another name. It does not count towards the XR's readiness. */
function successorChange(result: MachineResult, successor: Successor, now: number): ResourceChange {
  const { body, kind, live } = result.machine;
  const edits =
    'observed' in successor
      ? [
          ...machineEdits(result, hold(), successor.observed),
          ...recheckEdits(result, successor.observed, now),
          { path: NAME, value: nameOf(successor.observed) },
        ]
      : [
          ...machineEdits(result, successor.action, undefined),
          ...((live && kind.successorEdits?.(body, live)) ?? []),
          { path: NAME, value: successor.name },
          // Marks the name as generated, so that it is not taken for a fixed one at the next change.
          { path: GENERATE_NAME, value: successor.name.replace(/[^-]*$/, '') },
        ];
  return { action: 'add', body, edits };
}

function machineEdits(
  { machine, secret, ticket }: MachineResult,
  action: MachineAction,
  observed: Value | undefined,
): Edit[] {
  const { desired, layout, kind, body } = machine;
  const edits: Edit[] = machine.extraFields.map(({ path }) => ({ path, value: undefined }));
  const annotations = action.type === 'Omit' ? undefined : action.annotations;
  const { state } = annotations ?? machine.annotations;
  if (action.type === 'Write' && desired.status === 'Resolved') {
    edits.push(...layout.write({ payloads: desired.content.payloads, secret }));
  } else if (observed) {
    edits.push(...layout.hold(observed));
    // The input may name another field for this kind by now.
    const path = state?.field === undefined ? undefined : parseFieldPath(state.field);
    if (path && canBeSet(body, path)) edits.push(copy(observed, path));
  } else edits.push(...layout.write({ payloads: {}, secret: undefined }));
  if (state?.importing) edits.push(OBSERVE_ONLY);
  if (annotations) edits.push(...writeAnnotations(annotations));
  else if (observed) edits.push(...copyAnnotations(observed));
  // Left on, the option would let any later edit of the Composition wipe every machine at once.
  if (observed && state?.reinstalls) edits.push(...(kind.reinstall?.(body, observed, isTurn(ticket)) ?? []));
  if (action.type === 'Hold' && action.withoutImage)
    edits.push(...(kind.reprovision?.removeImage(body) ?? []));
  return edits;
}

/** The annotation stays until the turn ends, because it is the proof that the provider was asked. */
function recheckEdits({ ticket, rechecks }: MachineResult, observed: Value | undefined, now: number): Edit[] {
  const time = observed && isTurn(ticket) && (rechecks === uidOf(observed) ? now : recheckedAt(observed));
  return time ? [recheckEdit(time)] : [];
}

function copy(observed: Value, path: Edit['path']): Edit {
  return { path, value: observed.at(path) };
}
