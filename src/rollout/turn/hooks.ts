import { HOOK_PLACEHOLDER, mapStrings, parseHookPlaceholder } from '../../input/hooks.js';
import type { Hook, HookStep } from '../../input/index.js';
import { formatFieldPath } from '../../model/field-path.js';
import { asLastApplied } from '../../model/last-applied.js';
import { conditionStatus, isTerminating } from '../../model/object.js';
import { compareText } from '../../model/order.js';
import { isSet, type Data, type Json, type Value } from '../../model/value.js';
import { reachesUserData } from '../../sources/index.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { hookMarks, hookName, isMarkedDone, stepOfHook, type HookRun } from '../store/hook.js';
import type { Ticket } from '../store/ticket.js';

const DEFAULT_CONDITIONS = ['Complete', 'Ready', 'Available'];

/** Safe anywhere in a shell command, quoted or not, and never taken for an option. */
const PLAIN_WORD = /^(?!-)[\w.:/@=+,-]{1,2048}$/;

/** The hook of the ticket's current attempt. `subject` is the observed machine that it is about. */
export function runHook(
  step: HookStep,
  machine: ManagedMachine,
  subject: Value,
  ticket: Ticket,
  context: ReconcileContext,
): HookRun | undefined {
  const hook = machine.entry.hooks?.[step];
  if (!hook) return undefined;
  const name = hookName(step, machine.name, ticket);
  const run = { step, name, kind: hook.manifest.kind };
  const observed = context.own.hooks.get(machine.name)?.get(name);
  if (!observed) return { ...run, ...render(hook, step, name, machine, subject, context) };
  const progress = progressOf(observed, hook);
  return progress === 'Running' ? { ...run, progress, body: asLastApplied(observed) } : { ...run, progress };
}

/**
 * The hooks to desire during a turn: the one that is running, and those that have ended, for their logs. A hook
 * that still runs though the turn has moved on is dropped, so that a drain cannot undo the verify that follows it.
 */
export function hooksToKeep(
  machine: ManagedMachine,
  current: HookRun | 'All' | undefined,
  { own }: ReconcileContext,
): [string, Data][] {
  const kept = [...(own.hooks.get(machine.name) ?? [])]
    .filter(([, object]) => {
      const step = stepOfHook(object);
      return current === 'All' || progressOf(object, machine.entry.hooks?.[step]) !== 'Running';
    })
    .map(([key, object]): [string, Data] => [key, asLastApplied(object)]);
  return current !== 'All' && current?.progress === 'Running'
    ? [...kept, [current.name, current.body]]
    : kept;
}

function progressOf(object: Value, hook: Hook | undefined): 'Running' | 'Succeeded' | 'Failed' {
  const isTrue = (type: string) => conditionStatus(object, type) === 'True';
  const conditions = hook?.condition === undefined ? DEFAULT_CONDITIONS : [hook.condition];
  if (isMarkedDone(object)) return 'Succeeded';
  // A failed hook that is being deleted will run again once it is gone.
  if (isTrue('Failed')) return isTerminating(object) ? 'Running' : 'Failed';
  return conditions.some(isTrue) ? 'Succeeded' : 'Running';
}

function render(
  { manifest }: Hook,
  step: HookStep,
  name: string,
  machine: ManagedMachine,
  subject: Value,
  { composite, secretNamespace }: ReconcileContext,
) {
  const unfilled: { progress: 'AwaitingField' | 'UnsafeField'; field: string }[] = [];
  const fill = (_: string, placeholder: string) => {
    const path = parseHookPlaceholder(placeholder) ?? [];
    const field = path === 'MachineName' ? 'name' : formatFieldPath(path);
    const text = path === 'MachineName' ? machine.name : scalarText(subject.at(path));
    const isUserData =
      path !== 'MachineName' && reachesUserData({ observed: subject, kind: machine.kind }, path);
    if (!isUserData && text === '') unfilled.push({ progress: 'AwaitingField', field });
    else if (isUserData || !PLAIN_WORD.test(text ?? '')) unfilled.push({ progress: 'UnsafeField', field });
    return text ?? '';
  };
  const filled = mapStrings(manifest as Json, (text) =>
    text.replace(HOOK_PLACEHOLDER, fill),
  ) as Hook['manifest'];
  // A manifest's fields arrive in any order, and the message must not change from call to call.
  const [first] = unfilled.sort(
    (a, b) => compareText(b.progress, a.progress) || compareText(a.field, b.field),
  );
  if (first) return first;

  const { labels, annotations } = hookMarks(step, machine.name, composite);
  const metadata = {
    ...filled.metadata,
    name,
    generateName: undefined,
    namespace: composite.namespace ?? filled.metadata?.namespace ?? secretNamespace,
    labels: { ...filled.metadata?.labels, ...labels },
    annotations: { ...filled.metadata?.annotations, ...annotations },
  };
  // A Job that deleted itself could go before its success is observed, and would then be created and run again.
  const spec =
    manifest.kind === 'Job' && filled.spec
      ? { ...filled.spec, ttlSecondsAfterFinished: undefined }
      : filled.spec;
  return { progress: 'Running', body: { ...filled, metadata, spec } as Data } as const;
}

/** Empty for a field that is not set, and undefined for a list or an object. */
function scalarText(value: Value): string | undefined {
  if (!isSet(value)) return '';
  return (
    value.text() ??
    (value.type === 'number' || value.type === 'boolean' ? JSON.stringify(value.json()) : undefined)
  );
}
