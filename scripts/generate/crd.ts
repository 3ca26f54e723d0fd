import { INPUT_VERSION } from '../../src/input/schema.js';
import { API_GROUP } from '../../src/model/names.js';
import type { Schema } from './schema.js';

const DESCRIPTION = 'The input of a pipeline step that calls function-userdata. It is not applied by itself.';

export function crdOf(input: Schema) {
  // Kubernetes has its own schema for metadata, and allows no other.
  const properties = { ...input.properties, metadata: { type: 'object' } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `inputs.${API_GROUP}` },
    spec: {
      group: API_GROUP,
      names: {
        kind: 'Input',
        listKind: 'InputList',
        plural: 'inputs',
        singular: 'input',
        categories: ['crossplane'],
      },
      scope: 'Namespaced',
      versions: [
        {
          name: INPUT_VERSION,
          served: true,
          storage: true,
          schema: { openAPIV3Schema: structural({ description: DESCRIPTION, ...input, properties }) },
        },
      ],
    },
  };
}

/** A CRD has no `const` or `propertyNames`, and an object with `properties` is closed without saying so. */
function structural({
  const: only,
  items,
  properties,
  additionalProperties,
  anyOf,
  ...rest
}: Schema): Schema {
  // A CRD cannot list several types for one field, but it can leave the type open.
  if (anyOf || Array.isArray(rest.type))
    return { ...rest, type: undefined, 'x-kubernetes-preserve-unknown-fields': true };
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, structural(field)] as const);
  return {
    ...rest,
    propertyNames: undefined,
    ...(only !== undefined && { enum: [only] }),
    ...(items && { items: structural(items) }),
    ...(properties && { properties: Object.fromEntries(fields) }),
    // A CRD cannot have both `properties` and `additionalProperties`, so an open object says so in another way.
    ...(additionalProperties &&
      (properties
        ? { 'x-kubernetes-preserve-unknown-fields': true }
        : { additionalProperties: structural(additionalProperties) })),
  };
}
