import { conditionStatus, nonEmpty } from '../model/object.js';
import type { Value } from '../model/value.js';

/** A provider that cannot apply a change leaves Ready as it was, and says so only in Synced. */
export function readyAndSynced(observed: Value): boolean {
  return conditionStatus(observed, 'Ready') === 'True' && conditionStatus(observed, 'Synced') !== 'False';
}

/** Upjet's Ready says only that a machine exists, so the cloud's own word counts too, where it is given. */
export function readyWhile(stateField: string, ...states: string[]): (observed: Value) => boolean {
  return (observed) => {
    const state = observed.at(['status', 'atProvider', stateField]);
    return readyAndSynced(observed) && (nonEmpty(state) === undefined || textIsOneOf(state, ...states));
  };
}

/** Names a switch under `spec.forProvider` when it is on. */
export function switchedOn(machine: Value, field: string): string | undefined {
  return machine.at(['spec', 'forProvider', field]).json() === true ? `it has ${field} set` : undefined;
}

/** A Crossplane provider's cluster-scoped group, and its namespaced twin with `.m.` before the domain. */
export function bothScopes(service: string, domain: string) {
  return { [`${service}.${domain}`]: 'Cluster', [`${service}.m.${domain}`]: 'Namespaced' } as const;
}

export function textIsOneOf(value: Value, ...texts: string[]): boolean {
  return texts.includes(value.text()?.toLowerCase() ?? '');
}
