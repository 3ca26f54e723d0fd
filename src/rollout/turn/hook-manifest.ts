// The resource that is composed for a hook.
import { HOOK_PLACEHOLDER, mapStrings, parseHookPlaceholder } from '../../input/hooks.js';
import type { HookStep } from '../../input/index.js';
import { manifestOf } from '../../kinds/index.js';
import { formatFieldPath } from '../../model/field-path.js';
import { jsonValue, withEdits } from '../../model/json-value.js';
import { kindOf, namespaceOf } from '../../model/object.js';
import { compareText } from '../../model/order.js';
import type { Edit, Json, Path, Value } from '../../model/value.js';
import { reachesUserData } from '../../sources/index.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { hookMarks, type Unfilled } from '../store/hook.js';
import { isWrapped, scalarText } from './hook-progress.js';

/** Safe anywhere in a shell command, quoted or not, and never taken for an option. */
export const PLAIN_WORD = /^(?!-)[\w.:/@=+,-]{1,2048}$/;

const WRAPPED = ['spec', 'forProvider', 'manifest'];

/** `subject` is the observed machine that the hook is about. */
export function renderHook(
  manifest: Json,
  { step, name }: { step: HookStep; name: string },
  machine: ManagedMachine,
  subject: Value,
  { composite, secretNamespace }: ReconcileContext,
): Unfilled | { progress: 'Running'; body: Value } {
  const { filled, unfilled } = fillIn(manifest, machine, subject);
  if (unfilled) return unfilled;
  const namespace = composite.namespace ?? namespaceOf(filled) ?? secretNamespace;
  const worker: Path = isWrapped(filled) ? WRAPPED : [];
  const edits: Edit[] = [
    { path: ['metadata', 'namespace'], value: namespace },
    ...hookMarks(step, machine.name, composite),
    // What an Object applies gets the attempt's name too, or an earlier attempt's success would count.
    ...[[], worker].flatMap((root) => [
      { path: [...root, 'metadata', 'name'], value: name },
      { path: [...root, 'metadata', 'generateName'], value: undefined },
    ]),
  ];
  // A Job that deleted itself could go before its success is observed, and would then be created and run again.
  if (kindOf(manifestOf(filled)) === 'Job')
    edits.push({ path: [...worker, 'spec', 'ttlSecondsAfterFinished'], value: undefined });
  return { progress: 'Running', body: withEdits(filled, edits) };
}

function fillIn(manifest: Json, { name, kind }: ManagedMachine, subject: Value) {
  const unfilled: Unfilled[] = [];
  const fill = (_: string, placeholder: string) => {
    const path = parseHookPlaceholder(placeholder) ?? [];
    const field = path === 'MachineName' ? 'name' : formatFieldPath(path);
    const text = path === 'MachineName' ? name : scalarText(subject.at(path));
    const isUserData = path !== 'MachineName' && reachesUserData({ observed: subject, kind }, path);
    if (!isUserData && text === '') unfilled.push({ progress: 'AwaitingField', field });
    else if (isUserData || !PLAIN_WORD.test(text ?? '')) unfilled.push({ progress: 'UnsafeField', field });
    return text ?? '';
  };
  const filled = jsonValue(mapStrings(manifest, (text) => text.replace(HOOK_PLACEHOLDER, fill)));
  // A manifest's fields arrive in any order, and the message must not change from call to call.
  unfilled.sort((a, b) => compareText(b.progress, a.progress) || compareText(a.field, b.field));
  return { filled, unfilled: unfilled[0] };
}
