import { fileURLToPath } from 'node:url';
import * as sdk from '@crossplane-org/function-sdk-typescript';
import { expect, test } from '@jest/globals';
import protobuf from 'protobufjs';
import { FUNCTION_SERVICES } from '../../src/server/services.js';
import { TAGS } from '../../src/server/wire/tags.js';
import { encodeStruct } from './reference.js';

const files = ['run_function', 'health'].map((name) =>
  fileURLToPath(new URL(`../../proto/${name}.proto`, import.meta.url)),
);
const root = protobuf.loadSync([...files, 'google/protobuf/struct.proto']).resolveAll();
const declared = (root.lookup('apiextensions.fn.proto.v1') as protobuf.Namespace).nestedArray;

function tagOf(field: protobuf.Field): number {
  const type = field.resolvedType instanceof protobuf.Enum ? 'int32' : field.type;
  return (field.id << 3) | (field.map ? 2 : (protobuf.types.basic[type] ?? 2));
}

test.each(Object.entries(TAGS))('the tags of %s are those declared', (message, tags) => {
  const { fields } = root.lookupType(message);
  expect(tags).toEqual(Object.fromEntries(Object.keys(tags).map((name) => [name, tagOf(fields[name])])));
});

test.each(declared.filter((it) => it instanceof protobuf.Enum).map((it) => [it.name, it.values] as const))(
  'the values of %s are those of the SDK',
  (name, values) => expect(sdk[name]).toMatchObject(values),
);

test('the service is the one served, and that of the SDK', () => {
  const { fullName } = root.lookupService('FunctionRunnerService');
  expect(FUNCTION_SERVICES).toContain(fullName.slice(1));
  expect(sdk.FunctionRunnerServiceService.runFunction.path).toBe(`/${fullName.slice(1)}/RunFunction`);
});

const BODY = { is: 'a body' };

/** A message with every declared field set. The map key picks a side of a oneof, so that both are met. */
function filled(type: protobuf.Type, body: unknown, side = 0): Record<string, unknown> {
  const sample = (field: protobuf.Field, side: number) => {
    if (field.resolvedType instanceof protobuf.Type) return filled(field.resolvedType, body, side);
    if (field.resolvedType instanceof protobuf.Enum) return 1;
    if (field.type === 'bytes') return field.map ? Buffer.from(field.name) : body;
    return field.type === 'string' ? field.name : field.id;
  };
  const value = (field: protobuf.Field) => {
    if (field.map) return { a: sample(field, 0), b: sample(field, 1) };
    return field.repeated ? [sample(field, 0)] : sample(field, 0);
  };
  const isSet = (field: protobuf.Field) => !field.partOf || field.partOf.fieldsArray.at(-side) === field;
  return Object.fromEntries(type.fieldsArray.filter(isSet).map((field) => [field.name, value(field)]));
}

test.each(['RunFunctionRequest', 'RunFunctionResponse'])('the SDK reads every field of a %s', (name) => {
  const type = root.lookupType(name);
  const bytes = type.encode(filled(type, encodeStruct(BODY))).finish();
  expect(sdk[name].decode(bytes)).toMatchObject(filled(type, BODY));
});
