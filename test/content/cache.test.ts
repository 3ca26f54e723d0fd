import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { type CachedPart, limitWork, prepare } from '../../src/content/index.js';
import { attempt, Problem } from '../../src/model/problem.js';
import type { Recipe } from '../../src/model/recipe.js';
import {
  config,
  fileOf,
  ignitionOf,
  jinja,
  listOrMap,
  mimePart,
  multipart,
  recipeOf,
  script,
} from './recipes.js';

const HOSTNAME = { bytes: config('hostname: ((machine.name))'), template: true };
const manyTokens = (count: number) => config(`packages: [${'a,'.repeat(count / 2)}]`);
const outcome = (step: () => unknown) => {
  const result = attempt(step);
  return result instanceof Problem ? { ...result, message: result.message } : result;
};

/** Counts what is computed, since every miss is followed by a `set`. */
class CountingCache extends Map<string, CachedPart> {
  computed = 0;
  override set(key: string, part: CachedPart) {
    this.computed++;
    return super.set(key, part);
  }
}

test.each([
  ['accepted', config('packages: [a]')],
  ['refused', config('packages: [a')],
  ['a template that uses no machine name', { bytes: config('fqdn: ((values.a))'), template: true }],
])('a shared part that is %s is read once for all machines, and so is the template', (_, shared) => {
  const cache = new CountingCache();
  const run = (machineName: string) => {
    const recipe = recipeOf([HOSTNAME, shared], { machineName });
    const values = new Map([['a', { origin: 'a', bytes: Buffer.from('x'), ignoreChanges: false }]]);
    return attempt(() => prepare({ ...recipe, values }, cache));
  };
  run('first');
  const { computed } = cache;
  expect([...cache.keys()].map((key) => key.split(' ')[0])).toEqual(
    expect.arrayContaining(['filled', 'parsed']),
  );
  run('second');
  expect(cache.computed).toBe(computed);
});

test('no cache changes a result, whatever was prepared before', () => {
  const template = config('fqdn: ((values.a))', 'run_cmd: [((machine.name))]', 'ntp: {enabled: true}');
  const sources = [
    template,
    jinja(`${template}k{{ a }}: {{ b }}\n`),
    config('fqdn: ((values.a))'),
    config('ntp: {enabled: false}', 'runcmd:', '- echo a: b'),
    multipart([
      mimePart('text/cloud-config', 'a: [((values.a))'),
      mimePart('text/cloud-config', 'a: [((values.a))'),
    ]),
    'a: ((values.a))',
    fileOf('/((values.a))', script('((values.a))')),
    { bytes: 'IyEvYmluL3No', encoding: 'Base64' as const },
    'IyEvYmluL3No',
  ];
  const settings = [
    {},
    { values: { a: 'x' } },
    { values: { a: 'y' }, machineName: 'other' },
    { values: { a: { bytes: 'x', ignoreChanges: true } } },
    { values: { a: '["x"]' } },
    { values: { a: listOrMap(['x']) }, checks: 'Strict' as const },
    { values: { a: 'x' }, format: 'Opaque' as const },
  ];
  const recipes = sources.flatMap((source) =>
    settings.flatMap((options) => [
      recipeOf([source], options),
      recipeOf([config('ntp: {enabled: false}'), source], options),
      recipeOf([], { ...options, networkData: source }),
      recipeOf([], { ...options, networkData: source, carrier: { demands: 'JsonObject' } }),
    ]),
  );
  const cache = new Map();
  const expected = recipes.map((recipe) => outcome(() => prepare(recipe)));
  for (let round = 0; round < 2; round++) {
    expect(recipes.map((recipe) => outcome(() => prepare(recipe, cache)))).toEqual(expected);
  }
});

test("cached parts still share the machine's limits", () => {
  const cache = new Map();
  const half = gzipSync(script('#'.repeat(2.5 * 2 ** 20)));
  expect(attempt(() => prepare(recipeOf([half]), cache))).not.toBeInstanceOf(Problem);
  expect(() => prepare(recipeOf([half, half]), cache)).toThrow(/^part 2.*limit of 4 MiB/);
});

describe('the work of one call', () => {
  /** The reasons that 1,000 machines get, when each costs what this recipe does. `distinct` gives each its own part. */
  function reasonsOf(recipe: Recipe, distinct: boolean) {
    const result = attempt(() => prepare(recipe));
    const { work } = result;
    let machine = 0;
    const limited = limitWork(() => {
      const shared = work.shared.map(([id, tokens]) => [distinct ? `${id}${machine++}` : id, tokens]);
      const outcome = Object.assign(result, { work: { ...work, shared } });
      if (outcome instanceof Problem) throw outcome;
      return outcome;
    });
    return [...new Set(Array.from({ length: 1000 }, () => attempt(() => limited(recipe)).reason))];
  }

  test.each([
    ['accepted', manyTokens(4000), undefined],
    ['refused', `${manyTokens(4000)}]`, 'InvalidContent'],
  ])(
    'counts a part that is %s once if it is shared, and stops if each machine has its own',
    (_, part, reason) => {
      const recipe = recipeOf([part, HOSTNAME]);
      expect(reasonsOf(recipe, false)).toEqual([reason]);
      expect(reasonsOf(recipe, true)).toEqual([reason, 'TooLarge']);
    },
  );

  test('counts the check of a filled-in Ignition config for each machine', () => {
    const users = Array.from({ length: 1500 }, (_, index) => ({ name: `user${index}` }));
    const bytes = ignitionOf({ passwd: { users: [...users, { name: '((machine.name))' }] } });
    expect(reasonsOf(recipeOf({ bytes, template: true }), false)).toEqual([undefined, 'TooLarge']);
  });

  test('counts a large template for each machine', () => {
    const recipe = recipeOf({ bytes: script('((machine.name))', '#'.repeat(200_000)), template: true });
    expect(reasonsOf(recipe, false)).toEqual([undefined, 'TooLarge']);
  });
});

test('what the cache keeps of edited templates is no more than it counts', () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const used = () => (collect(), collect(), process.memoryUsage().heapUsed + process.memoryUsage().external);
  /** The bytes that are not counted. A full cache forgets its large entries long before its small ones. */
  const keptAfter = (isKept: (part: CachedPart) => boolean, make: (edit: number) => string) => {
    const cache = new Map<string, CachedPart>();
    const before = used();
    for (let edit = 0; edit < 20; edit++) {
      prepare(recipeOf(make(edit), { values: { clusterName: 'a' } }), cache);
      for (const [key, part] of cache) if (!isKept(part)) cache.delete(key);
    }
    return used() - before - [...cache.values()].reduce((sum, { size }) => sum + size, 0);
  };
  const names = 'echo ((machine.name)) ((values.clusterName))';
  const large = (edit: number) => script(names, `#${edit}`.padEnd(900_000, 'x'));
  const SLACK = 6 * 2 ** 20;
  expect(keptAfter(({ size }) => size < 100_000, large)).toBeLessThan(SLACK);
  expect(keptAfter(() => true, large)).toBeLessThan(SLACK);
});
