// What the managed resources of Crossplane providers have in common.
import { conditionStatus, nonEmpty } from '../model/object.js';
import { isSet, type Path, type Value } from '../model/value.js';
import { falseCondition, stateClause, type Readiness } from './readiness.js';
import { findField, textIsOneOf, type FieldPattern } from './search.js';

export const forProvider = (...path: Path): Path => ['spec', 'forProvider', ...path];
export const initProvider = (...path: Path): Path => ['spec', 'initProvider', ...path];
export const atProvider = (...path: Path): Path => ['status', 'atProvider', ...path];

/** A provider's cluster-scoped group, and its namespaced twin with `.m.` before the domain. */
export function bothScopes(service: string, domain: string) {
  return { [`${service}.${domain}`]: 'Cluster', [`${service}.m.${domain}`]: 'Namespaced' } as const;
}

/** A parameter as the provider sees it at creation: `initProvider` fills in what `forProvider` leaves unset. */
export function parameter(machine: Value, ...path: Path): Value {
  const value = machine.at(forProvider(...path));
  return isSet(value) ? value : machine.at(initProvider(...path));
}

/** Searches both `forProvider` and `initProvider`. */
export function findParameter(...patterns: FieldPattern[]): (machine: Value) => Path | undefined {
  return (machine) =>
    findField(machine, forProvider(), patterns) ?? findField(machine, initProvider(), patterns);
}

/** A parameter, and the two fields from which Crossplane can resolve it. */
export const orReference = (keys: string): string[] => [keys, `${keys}Ref`, `${keys}Selector`];

/** Names the first of these boolean parameters that is true, in the form that `Kind.blocks` returns. */
export function switchedOn(machine: Value, ...names: string[]): string | undefined {
  const name = names.find((it) => parameter(machine, it).json() === true);
  return name && `it has ${name} set`;
}

/** A provider leaves Ready as it was when a change has failed, and while one is under way. */
export const readyAndSynced: Readiness = {
  ready: (observed) =>
    conditionStatus(observed, 'Ready') === 'True' &&
    conditionStatus(observed, 'Synced') !== 'False' &&
    conditionStatus(observed, 'AsyncOperation') !== 'False',
  trouble: (observed) =>
    falseCondition(observed, 'LastAsyncOperation') ??
    falseCondition(observed, 'Synced') ??
    falseCondition(observed, 'Ready') ??
    falseCondition(observed, 'AsyncOperation'),
};

/**
 * Most upjet providers set no condition at all during an update, and refresh the status only afterwards. So a machine
 * that a write restarts is not ready while its status has another value than its spec for one of these parameters.
 * `within` is the part of `status.atProvider` whose presence shows that the provider reports them.
 */
export function readyOnceApplied(
  readiness: Readiness,
  parameters: readonly Path[],
  within: Path = [],
): Readiness {
  const isUpdating = (observed: Value) =>
    isSet(observed.at(atProvider(...within))) &&
    parameters.some((path) => {
      const written = nonEmpty(observed.at(forProvider(...path)));
      return written !== undefined && observed.at(atProvider(...path)).text() !== written;
    });
  return {
    ready: (observed) => readiness.ready(observed) && !isUpdating(observed),
    trouble: (observed) =>
      readiness.trouble(observed) ??
      (isUpdating(observed) ? 'its provider has not finished updating it' : undefined),
  };
}

/**
 * Upjet's Ready means only that the machine exists. So where `status.atProvider` has the cloud's own state for it,
 * that must be `running` too, or one of the `stopped` states if the spec asks for it in the same field.
 */
export function readyWhile(field: string, running: string, stopped: readonly string[] = []): Readiness {
  function wrongState(observed: Value): string | undefined {
    const state = observed.at(atProvider(field));
    const requested = stopped.filter((it) => textIsOneOf(observed.at(forProvider(field)), it));
    if (nonEmpty(state) === undefined || textIsOneOf(state, running, ...requested)) return undefined;
    return stateClause(field, state) ?? `${field} is not ${running}`;
  }
  return {
    ready: (observed) => readyAndSynced.ready(observed) && wrongState(observed) === undefined,
    trouble: (observed) => wrongState(observed) ?? readyAndSynced.trouble(observed),
  };
}
