import { INPUT_VERSION } from '../../src/input/schema.js';
import { API_GROUP } from '../../src/model/names.js';
import type { Schema } from './schema.js';

const having = (field: string, value: string) => ({
  required: [field],
  properties: { [field]: { const: value } },
});

/** An editor applies a schema to a whole file, so this one also finds the input within a Composition. */
export function editorSchemaOf(input: Schema) {
  const reference = { $ref: '#/definitions/Input' };
  const step = {
    properties: { input: { if: having('apiVersion', `${API_GROUP}/${INPUT_VERSION}`), then: reference } },
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'The input of function-userdata, alone or in a Composition',
    if: having('kind', 'Composition'),
    then: { properties: { spec: { properties: { pipeline: { items: step } } } } },
    else: reference,
    definitions: { Input: input },
  };
}
