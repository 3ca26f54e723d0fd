import { isEqual } from '../fake-cluster/objects.js';
import type { Body } from '../support/wire.js';

const isMap = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** The JSON merge patch that turns one object into another. The fake API server's `merge` applies it. */
export function diff(before: Body, after: Body): Body {
  const patch: Body = {};
  for (const key of Object.keys({ ...before, ...after })) {
    if (isEqual(before[key], after[key])) continue;
    patch[key] =
      isMap(before[key]) && isMap(after[key]) ? diff(before[key], after[key]) : (after[key] ?? null);
  }
  return patch;
}
