import { kindOf, nameOf } from '../model/object.js';
import { once } from '../model/once.js';
import type { Value } from '../model/value.js';
import type { ComposedResources } from './kind.js';
import { manifestOf } from './provider-kubernetes.js';

/** Answers questions about an XR's desired resources. Each machine may ask, so they are indexed once. */
export function composedResources(desired: ReadonlyMap<string, Value>): ComposedResources {
  const namesByKind = once(() => {
    const names = new Map<string, Set<string>>();
    for (const resource of desired.values()) {
      const manifest = manifestOf(resource);
      names.set(kindOf(manifest), (names.get(kindOf(manifest)) ?? new Set<string>()).add(nameOf(manifest)));
    }
    return names;
  });

  return {
    desired,
    composes(kind, name) {
      const names = namesByKind().get(kind);
      return names !== undefined && (name === undefined || names.has(name));
    },
  };
}
