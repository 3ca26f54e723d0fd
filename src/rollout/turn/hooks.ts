import type { HookStep } from '../../input/index.js';
import { jsonValue, withEdits } from '../../model/json-value.js';
import { asLastApplied } from '../../model/last-applied.js';
import { isTerminating, kindOf } from '../../model/object.js';
import type { Data, Edit, Json, Value } from '../../model/value.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { recheckEdit } from '../store/annotations.js';
import { hookName, isMarkedDone, stepOfHook, type Attempt, type HookRun } from '../store/hook.js';
import { cloudInitJob, verdictOf } from './cloud-init-job.js';
import { renderHook } from './hook-manifest.js';
import { isWrapped, progressOf } from './hook-progress.js';

/** provider-kubernetes looks at what it has applied every ten minutes, or when its Object's annotations change. */
const RECHECK_MS = 10_000;

/** The hook of the current attempt. `subject` is the observed machine that it is about. */
export function runHook(
  step: HookStep,
  machine: ManagedMachine,
  subject: Value,
  attempt: Attempt,
  context: ReconcileContext,
): HookRun | undefined {
  const hook = machine.entry.hooks?.[step];
  const probe = step === 'verify' ? machine.entry.hooks?.verify?.cloudInit : undefined;
  const manifest = probe
    ? machine.kind.role === 'Machine' && cloudInitJob(probe, machine.kind)
    : hook?.manifest;
  if (!manifest) return undefined;
  const name = hookName(step, machine.name, attempt);
  const run = { step, name, kind: manifest.kind };
  const observed = context.own.hooks.get(machine.name)?.get(name);
  if (!observed) return { ...run, ...renderHook(manifest as Json, run, machine, subject, context) };
  const progress = isMarkedDone(observed) ? 'Succeeded' : progressOf(observed, hook);
  const rechecks = progress === 'Running' && isWrapped(observed);
  const edits = rechecks ? [recheckEdit(context.now - (context.now % RECHECK_MS))] : [];
  return { ...run, progress, body: edited(observed, edits), verdict: probe && verdictOf(observed) };
}

/**
 * The hooks to desire during a turn: the current ones, and those that have ended, for their logs. One that still
 * runs though the turn has moved on is stopped, so that a drain cannot undo the verify that follows it.
 */
export function hooksToKeep(
  machine: ManagedMachine,
  current: readonly (HookRun | 'All' | undefined)[],
  { own, deletesDependents }: ReconcileContext,
): [string, Data][] {
  const kept = new Map<string, Data>();
  for (const [key, object] of own.hooks.get(machine.name) ?? []) {
    const hook = machine.entry.hooks?.[stepOfHook(object)];
    if (current.includes('All') || progressOf(object, hook) !== 'Running')
      kept.set(key, asLastApplied(object));
    else if (!deletesDependents && kindOf(object) === 'Job' && !isTerminating(object))
      kept.set(key, edited(object, [{ path: ['spec', 'suspend'], value: true }]));
  }
  for (const run of current) if (run && run !== 'All' && 'body' in run) kept.set(run.name, run.body);
  return [...kept];
}

const edited = (observed: Value, edits: readonly Edit[]) =>
  withEdits(jsonValue(asLastApplied(observed)), edits);
