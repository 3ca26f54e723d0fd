import { expect, test } from '@jest/globals';
import { attempt } from '../../src/model/problem.js';
import { Refusal, type Content, type Recipe, type RecipePart } from '../../src/model/recipe.js';
import { CachedContent, cachePrepare } from '../../src/server/content-cache.js';

const part = (text: string, changes: Partial<RecipePart> = {}): RecipePart => ({
  origin: 'Secret a/b',
  bytes: Buffer.from(text),
  template: false,
  ignoreChanges: false,
  ...changes,
});

const recipe = (changes: Partial<Recipe> = {}): Recipe => ({
  parts: { userData: [part('ab')] },
  carriers: { userData: { form: 'Text', limit: { bytes: 100, counts: 'Content' } } },
  values: new Map([['name', part('value')]]),
  machineName: '',
  format: 'Auto',
  compression: 'Auto',
  ...changes,
});

function content(bytes = new Uint8Array(100)): Content {
  return { hash: 'v1:0', payloads: { userData: { bytes, plain: bytes, layers: [], size: 0 } }, warnings: [] };
}

function cache(prepare: (recipe: Recipe) => Content = () => content()) {
  const prepared: string[] = [];
  const cached = cachePrepare((it) => {
    prepared.push(it.machineName);
    return prepare(it);
  });
  const ask = (names: string) => {
    for (const machineName of names) cached(recipe({ machineName }));
    return prepared.join('');
  };
  return { cached, prepared, ask };
}

test('an equal recipe is prepared once', () => {
  const { cached, prepared } = cache();
  const results = [cached(recipe()), cached(recipe())];
  expect(JSON.stringify(results[1])).toBe(JSON.stringify(results[0]));
  expect(prepared).toHaveLength(1);
});

test.each<[string, Partial<Recipe>]>([
  ['bytes', { parts: { userData: [part('ac')] } }],
  ['boundary between parts', { parts: { userData: [part('a'), part('b')] } }],
  ['channel', { parts: { customData: [part('ab')] } }],
  ['origin', { parts: { userData: [part('ab', { origin: 'Secret other/b' })] } }],
  ['encoding', { parts: { userData: [part('ab', { encoding: 'Base64' })] } }],
  ['template flag', { parts: { userData: [part('ab', { template: true })] } }],
  ['limit', { carriers: { userData: { form: 'Text', limit: { bytes: 99, counts: 'Content' } } } }],
  ['total limit', { maxTotalBytes: 1 }],
  ["value's name", { values: new Map([['other', part('value')]]) }],
  ["value's bytes", { values: new Map([['name', part('other')]]) }],
  ['machine', { machineName: 'a' }],
  ['format', { format: 'Opaque' }],
])('a recipe with another %s is prepared anew', (_, changes) => {
  const { cached, prepared } = cache();
  cached(recipe(changes));
  cached(recipe());
  expect(prepared).toHaveLength(2);
});

test('a refusal is remembered, with the work that it cost', () => {
  const work = { shared: [], own: 7 };
  const { cached, prepared } = cache(() => {
    throw new Refusal('InvalidContent', 'Line 3 is not YAML.', work);
  });
  for (const result of [attempt(() => cached(recipe())), attempt(() => cached(recipe()))]) {
    expect(result).toBeInstanceOf(Refusal);
    expect(result).toMatchObject({ reason: 'InvalidContent', message: 'Line 3 is not YAML.', work });
  }
  expect(prepared).toHaveLength(1);
});

test('a bug is not remembered', () => {
  const { ask, prepared } = cache(() => {
    throw new TypeError();
  });
  expect(() => ask('a')).toThrow(TypeError);
  expect(() => ask('a')).toThrow(TypeError);
  expect(prepared).toHaveLength(2);
});

test.each([
  ['part', (text) => ({ parts: { userData: [part(text)] } })],
  ['name', (text) => ({ machineName: text })],
])('a long %s is told from one that differs only in its last byte', (_, changesFor) => {
  const { cached, prepared } = cache();
  for (const last of 'aba') cached(recipe(changesFor('x'.repeat(5000) + last)));
  expect(prepared).toHaveLength(2);
});

test('a small view of a large buffer is kept without that buffer', () => {
  const view = new Uint8Array(1_000_000).fill(7).subarray(5, 8);
  const cached = CachedContent.of({ content: content(view) });
  const { bytes, plain } = cached.replay().payloads.userData;
  expect([...bytes]).toEqual([7, 7, 7]);
  expect(plain).toBe(bytes);
  expect(Math.max(cached.serialised.length, bytes.buffer.byteLength)).toBeLessThan(1000);
});
