// Whether a hook's work has ended, and how. That a resource is ready says only that its work has started.
import type { Hook } from '../../input/index.js';
import { manifestOf } from '../../kinds/index.js';
import { conditionStatus, isTerminating, kindOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';

export type Progress = 'Running' | 'Succeeded' | 'Failed';

const POD_RESULT = { fieldPath: ['status', 'phase'], succeeded: ['Succeeded'], failed: ['Failed'] };

export const isWrapped = (object: Value) => manifestOf(object) !== object;

/** The resource that does the work. A provider-kubernetes Object shows it in its status. */
const workerOf = (object: Value) =>
  isWrapped(object) ? object.at(['status', 'atProvider', 'manifest']) : object;

export function progressOf(object: Value, hook: Pick<Hook, 'condition' | 'result'> | undefined): Progress {
  const outcome = outcomeOf(object, hook);
  // A failed hook that is being deleted will run again once it is gone.
  return outcome === 'Failed' && isTerminating(object) ? 'Running' : outcome;
}

function outcomeOf(object: Value, hook: Pick<Hook, 'condition' | 'result'> | undefined): Progress {
  const worker = workerOf(object);
  const isTrue = (type: string) => [object, worker].some((it) => conditionStatus(it, type) === 'True');
  const pod = kindOf(worker) === 'Pod' ? resultOf(worker, POD_RESULT) : 'Running';
  if (isTrue('Failed') || pod === 'Failed') return 'Failed';
  if (hook?.result) return resultOf(object, hook.result);
  if (hook?.condition !== undefined) return isTrue(hook.condition) ? 'Succeeded' : 'Running';
  return isTrue('Complete') ? 'Succeeded' : pod;
}

function resultOf(object: Value, { fieldPath, succeeded, failed }: NonNullable<Hook['result']>): Progress {
  const text = scalarText(object.at(fieldPath));
  const isOneOf = (values?: readonly (string | number | boolean)[]) =>
    values?.some((value) => String(value) === text);
  if (isOneOf(failed)) return 'Failed';
  return isOneOf(succeeded) ? 'Succeeded' : 'Running';
}

/** Empty for a field that is not set, and undefined for a list or an object. */
export function scalarText(value: Value): string | undefined {
  if (!isSet(value)) return '';
  return (
    value.text() ??
    (value.type === 'number' || value.type === 'boolean' ? JSON.stringify(value.json()) : undefined)
  );
}
