import { isSet, type Value } from './value.js';

// What every Kubernetes object has.

export const apiVersionOf = (object: Value): string => object.at(['apiVersion']).text() ?? '';
export const kindOf = (object: Value): string => object.at(['kind']).text() ?? '';
export const nameOf = (object: Value): string => object.at(['metadata', 'name']).text() ?? '';
export const uidOf = (object: Value): string => object.at(['metadata', 'uid']).text() ?? '';

export const namespaceOf = (object: Value): string | undefined =>
  nonEmpty(object.at(['metadata', 'namespace']));

export const labelOf = (object: Value, key: string): string | undefined =>
  object.at(['metadata', 'labels', key]).text();

export const annotationOf = (object: Value, key: string): string | undefined =>
  object.at(['metadata', 'annotations', key]).text();

export const isTerminating = (object: Value): boolean => isSet(object.at(['metadata', 'deletionTimestamp']));

/** In milliseconds since the epoch, and NaN for an object that has not been created. */
export const createdAt = (object: Value): number =>
  Date.parse(object.at(['metadata', 'creationTimestamp']).text() ?? '');

export function groupOf(object: Value): string {
  const apiVersion = apiVersionOf(object);
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

export function hasLabels(object: Value, labels: Readonly<Record<string, string>>): boolean {
  return Object.entries(labels).every(([key, value]) => labelOf(object, key) === value);
}

export function conditionOf(object: Value, type: string): Value | undefined {
  return object
    .at(['status', 'conditions'])
    .items()
    .find((condition) => condition.at(['type']).text() === type);
}

export function conditionStatus(object: Value, type: string): string | undefined {
  return conditionOf(object, type)?.at(['status']).text();
}

/** Go programs write an unset string as an empty one. */
export function nonEmpty(value: Value): string | undefined {
  const text = value.text();
  return text === '' ? undefined : text;
}
