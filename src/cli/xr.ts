// What Crossplane keeps in an XR, whichever its version.
import { annotationOf, conditionOf } from '../model/object.js';
import { isSet, type Path, type Value } from '../model/value.js';

export const PAUSED_ANNOTATION = 'crossplane.io/paused';

export const isPaused = (xr: Value): boolean => annotationOf(xr, PAUSED_ANNOTATION) === 'true';

/** Where one of Crossplane's own fields is. A legacy XR has them directly under `spec`. */
export function crossplanePath(xr: Value, field: string): Path {
  return isSet(xr.at(['spec', 'crossplane'])) ? ['spec', 'crossplane', field] : ['spec', field];
}

export const crossplaneField = (xr: Value, field: string): Value => xr.at(crossplanePath(xr, field));

export const resourceRefsOf = (xr: Value): Value[] => crossplaneField(xr, 'resourceRefs').items();

/** Absent for an XR that has no claim. */
export const claimRefOf = (xr: Value): Value => xr.at(['spec', 'claimRef']);

/** A field of a condition. It is empty if the XR does not have the condition. */
export function conditionText(xr: Value, type: string, field: 'status' | 'reason' | 'message'): string {
  return conditionOf(xr, type)?.at([field]).text() ?? '';
}
