import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import Ajv from 'ajv';
import { generatedFiles } from '../../scripts/generate/index.js';
import { jsonSchemaOf } from '../../scripts/generate/schema.js';
import { inputSchema } from '../../src/input/schema.js';
import { everyField, exampleCompositions, exampleInputs, mistakes, projectPath } from './inputs.js';

const files = generatedFiles();

/** Every field of a schema, with its path. */
function fieldsOf(schema, path: string[] = []) {
  const element = schema.items ?? schema.additionalProperties;
  return [
    ...(element ? fieldsOf(element, [...path, '*']) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => [
      { path: [...path, name], field },
      ...fieldsOf(field, [...path, name]),
    ]),
  ];
}

function has(value, [step, ...rest]: string[]) {
  if (value === undefined || step === undefined) return value !== undefined;
  return (step === '*' ? Object.values(value) : [value[step]]).some((next) => has(next, rest));
}

const fields = fieldsOf(jsonSchemaOf(inputSchema));
const pathsWhere = (fault) => fields.filter(fault).map(({ path }) => path.join('.'));

test.each(Object.keys(files))('%s is what `npm run generate` writes', (path) => {
  expect(readFileSync(projectPath(path), 'utf8')).toBe(files[path]);
});

test('package/input holds nothing else, since all of it is packed', () => {
  const present = readdirSync(projectPath('package/input')).map((file) => `package/input/${file}`);
  expect(Object.keys(files)).toEqual(expect.arrayContaining(present));
});

test('every field has a description, and a row on the reference page', () => {
  expect(pathsWhere(({ field }) => !field.description)).toEqual([]);
  const rowOf = (name) => new RegExp(`^\\| \`(\\w+\\.)*${name}\` `, 'm');
  expect(pathsWhere(({ path }) => !rowOf(path.at(-1)).test(files['docs/reference/input.md']))).toEqual([]);
});

test('the input that stands for every field is valid, and has them all', () => {
  expect(inputSchema.safeParse(everyField).error).toBeUndefined();
  expect(pathsWhere(({ path }) => !has(everyField, path))).toEqual([]);
});

describe('the schema for editors', () => {
  const validate = new Ajv({ strictKeywords: true }).compile(JSON.parse(files['package/input.schema.json']));
  const errorsOf = (document) =>
    validate(document) ? '' : JSON.stringify(validate.errors.map((it) => [it.dataPath, it.params]));
  const inComposition = (input) => ({ kind: 'Composition', spec: { pipeline: [{ step: 'a', input }] } });

  test.each([{ example: 'every field', input: everyField }, ...exampleInputs])(
    'accepts the input of $example',
    ({ input }) => expect(errorsOf(input)).toBe(''),
  );

  test.each(exampleCompositions)('accepts the Composition of $example', ({ composition }) => {
    expect(errorsOf(composition)).toBe('');
  });

  test.each(mistakes)('refuses $mistake, as the function does', ({ input, field }) => {
    expect(inputSchema.safeParse(input).success).toBe(false);
    expect(errorsOf(input)).toContain(field);
    expect(errorsOf(inComposition(input))).toContain(field);
  });
});
