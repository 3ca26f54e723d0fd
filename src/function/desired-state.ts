import { canBeSet, parseFieldPath } from '../model/field-path.js';
import { asLastApplied } from '../model/last-applied.js';
import { nameOf } from '../model/object.js';
import type { Edit, Value } from '../model/value.js';
import { hold, type MachineAction } from '../rollout/change/action.js';
import { copyAnnotations, writeAnnotations } from '../rollout/store/annotations.js';
import type { MachineResult, Rollout } from '../rollout/index.js';
import type { Successor } from '../rollout/result.js';
import { successorKey } from '../rollout/store/successor.js';
import type { ResourceChange } from './protocol.js';

const NAME = ['metadata', 'name'];
const GENERATE_NAME = ['metadata', 'generateName'];
// The UID would be a stronger precondition, but Crossplane copies it into `resourceRefs`, whose schema refuses it.
export const RESOURCE_VERSION = ['metadata', 'resourceVersion'];

/** Expresses the rollout's results as changes to the desired state. */
export function desiredChanges({ machines, composed }: Rollout): Map<string, ResourceChange> {
  const changes = new Map<string, ResourceChange>();
  for (const result of machines) {
    const { machine, successor, omitted } = result;
    changes.set(machine.name, machineChange(result));
    if (successor) changes.set(successorKey(machine.name), successorChange(result, successor));
    for (const attachment of omitted) changes.set(attachment, { action: 'omit' });
  }
  for (const [name, body] of composed) changes.set(name, { action: 'add', body });
  return changes;
}

/** Crossplane would call an XR ready without a machine that is left out, or with one that is being deleted. */
export function lacksMachine({ action, machine, successor }: MachineResult): boolean {
  return (action.type === 'Omit' || machine.observed !== machine.live) && !successor;
}

function machineChange(result: MachineResult): ResourceChange {
  const { machine, action, pinResourceVersion } = result;
  const { observed, displaced } = machine;
  if (action.type === 'Omit') {
    // Leaving the name out would delete the object of the earlier kind.
    return displaced ? { action: 'add', body: asLastApplied(displaced) } : { action: 'omit' };
  }
  const edits = machineEdits(result, action, observed);
  if (observed && pinResourceVersion) edits.push(copy(observed, RESOURCE_VERSION));
  return { action: 'edit', edits, notReady: lacksMachine(result) };
}

/** A successor is the desired machine under another name. It does not count towards the XR's readiness. */
function successorChange(result: MachineResult, successor: Successor): ResourceChange {
  const { body, kind, live } = result.machine;
  const edits =
    'observed' in successor
      ? [
          ...machineEdits(result, hold(), successor.observed),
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
  { machine, secret }: MachineResult,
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
  }
  if (annotations) edits.push(...writeAnnotations(annotations));
  else if (observed) edits.push(...copyAnnotations(observed));
  if (observed && state?.reinstalls) edits.push(...(kind.reinstall?.(body, observed) ?? []));
  if (action.type === 'Hold' && action.withoutImage)
    edits.push(...(kind.reprovision?.removeImage(body) ?? []));
  return edits;
}

function copy(observed: Value, path: Edit['path']): Edit {
  return { path, value: observed.at(path) };
}
