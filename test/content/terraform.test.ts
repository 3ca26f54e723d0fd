// Text that Terraform would change reaches the guest as it was checked, or is refused.
import { describe, expect, test } from '@jest/globals';
import { holdsContent, prepare } from '../../src/content/index.js';
import type { Carrier } from '../../src/model/recipe.js';
import { base64, config, ignitionOf, payloadOf, recipeOf, refusalOf, script, textOf } from './recipes.js';

const TEXT: Partial<Carrier> = { form: 'Text', viaTerraform: true };
const GUESSING: Partial<Carrier> = { form: 'TextOrBase64', guessesBase64: true, viaTerraform: true };

const ALTERED = [
  ['a Greek question mark', script("echo 'a\u037eb'")],
  ['an accent that is not composed', script('echo e\u0301')],
  ['a long run of accents', script(`echo q${'\u0301'.repeat(31)}`)],
  ['a character that Unicode may yet assign', script('echo \u{50000}')],
  ['one line that calls a function', '#!/bin/echo ${upper("a")}'],
];

describe.each(ALTERED)('%s', (_, source) => {
  test('is sent as base64 where the kind takes that', () => {
    expect(textOf(source, { carrier: GUESSING })).toBe(base64(source));
    expect(textOf(source, { carrier: GUESSING, format: 'Opaque' })).toBe(base64(source));
  });

  test('goes into an encoded MIME part where the kind takes only text', () => {
    expect(payloadOf(source, { carrier: TEXT }).layers).toEqual(['mime']);
    expect(textOf(source, { carrier: TEXT }).replaceAll('\n', '')).toContain(base64(source));
  });

  test('is refused where neither is possible', () => {
    expect(refusalOf(source, { carrier: TEXT, format: 'Opaque' })).toMatch(/^Unsupported: .*provider/);
  });

  test('is left alone on a kind without Terraform', () => {
    expect(textOf(source, { carrier: { form: 'Text' } })).toBe(source);
  });

  test('is not taken to have reached a machine whose field holds it as text', () => {
    const recipe = recipeOf(source, { carrier: GUESSING });
    const holds = (bytes: string) =>
      holdsContent(recipe, prepare(recipe), 'userData', {
        origin: 'the field',
        bytes: Buffer.from(bytes),
        encoding: 'Base64IfValid',
      });
    expect([holds(source), holds(base64(source))]).toEqual([false, true]);
  });
});

test.each([
  ['NFC text', config('fqdn: é€😀한글')],
  ['variables and functions after the first line', script('echo ${HOME}', 'node -e "`${f(1)}`"')],
  ['one line with a variable', '#!/bin/echo ${HOME}'],
])('%s is delivered as it is', (_, source) => {
  for (const carrier of [TEXT, GUESSING]) expect(textOf(source, { carrier })).toBe(source);
});

test('Ignition that is not NFC is refused on a kind that takes only text, and its escape is not', () => {
  const source = ignitionOf({ passwd: { users: [{ name: 'a', gecos: 'e\u0301' }] } });
  expect(refusalOf(source, { carrier: TEXT })).toContain('NFC');
  expect(refusalOf(source.replace('\u0301', '\\u0301'), { carrier: TEXT })).toBe('accepted');
});

test('an accent that would join the escape before it is not sent as text', () => {
  const { layers } = payloadOf(config('fqdn: ((values.a))'), {
    values: { a: '\n\u0303' },
    carrier: GUESSING,
  });
  expect(layers).toEqual(['base64']);
});

test.each(['\u037e', '\u1fef'])('%j is a metacharacter on every kind', (character) => {
  const values = { a: `a${character}b` };
  expect(refusalOf(script('echo ((values.a))'), { values })).toContain('metacharacter');
  expect(refusalOf('#ps1\necho ((values.a))', { values })).toContain('metacharacter');
  expect(textOf(script('echo ((values.a | quote))'), { values })).toContain(`'${values.a}'`);
});

test('base64 that only cloud-init would take off is not used for another agent', () => {
  const carrier = { ...GUESSING, cloudInitDecodes: true };
  expect(refusalOf('#ps1\necho e\u0301', { carrier })).toContain('NFC');
  expect(payloadOf('#ps1\necho e\u0301', { carrier: GUESSING }).layers).toEqual(['base64']);
  expect(payloadOf(script('echo e\u0301'), { carrier }).layers).toEqual(['base64']);
});
