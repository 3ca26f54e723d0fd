// What Crossplane writes on a composed resource, by which the commands tell whose it is.
import { annotationOf, apiVersionOf, groupOf, kindOf, nameOf, namespaceOf, uidOf } from '../model/object.js';
import type { Edit, Value } from '../model/value.js';

export const RESOURCE_NAME = 'crossplane.io/composition-resource-name';

/** The name that the Composition gives a resource. A file that was written by hand may have only the object's. */
export function resourceNameOf(object: Value): string {
  return annotationOf(object, RESOURCE_NAME) ?? nameOf(object);
}

/** The reference to the XR that composed the object. It has `apiVersion`, `kind`, `name` and `uid`. */
export function controllerOf(object: Value): Value | undefined {
  return object
    .at(['metadata', 'ownerReferences'])
    .items()
    .find((owner) => owner.at(['controller']).json() === true);
}

/** An XR in a file has no UID, so names decide. A namespaced XR composes only into its own namespace. */
export function isComposedBy(object: Value, xr: Value): boolean {
  const owner = controllerOf(object);
  const namespace = namespaceOf(xr);
  return (
    owner?.at(['name']).text() === nameOf(xr) &&
    kindOf(owner) === kindOf(xr) &&
    groupOf(owner) === groupOf(xr) &&
    (namespace === undefined || namespace === (namespaceOf(object) ?? namespace))
  );
}

/** What Crossplane would add to a resource of this XR. */
export function ownerEdits(xr: Value): Edit[] {
  const namespace = namespaceOf(xr);
  const owner = {
    apiVersion: apiVersionOf(xr),
    kind: kindOf(xr),
    name: nameOf(xr),
    uid: uidOf(xr),
    controller: true,
  };
  return [
    { path: ['metadata', 'ownerReferences'], value: [owner] },
    ...(namespace === undefined ? [] : [{ path: ['metadata', 'namespace'], value: namespace }]),
  ];
}

/** Such as `XServer team-a/web`. */
export function describeObject(object: Value): string {
  const namespace = namespaceOf(object);
  return `${kindOf(object)} ${namespace === undefined ? '' : `${namespace}/`}${nameOf(object)}`.trim();
}

/** The name of an object's or a reference's type that kubectl cannot take for another group's. */
export function typeOf(object: Value): string {
  const group = groupOf(object);
  return group === '' ? kindOf(object) : `${kindOf(object)}.${group}`;
}
