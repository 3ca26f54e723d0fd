// What depends only on the XR, the input or a source is worked out once, however many machines there are.
import { expect, test } from '@jest/globals';
import { parseInput } from '../../src/input/index.js';
import { composedResources, kindFinder } from '../../src/kinds/index.js';
import { readComposite } from '../../src/model/composite.js';
import { jsonValue } from '../../src/model/json-value.js';
import { Fetcher, readMachine, Sources } from '../../src/sources/index.js';
import { machineWith } from '../kinds/settings.js';
import type { Body } from '../support/wire.js';

/** Counts every call of a method, on the document and on all that is reached from it. */
function counted(data: Body, count: () => void) {
  const watch = (value) =>
    new Proxy(value, {
      get(target, key) {
        if (typeof target[key] !== 'function') return target[key];
        return (...args) => {
          count();
          return key === 'at' ? watch(target.at(...args)) : target[key](...args);
        };
      },
    });
  return watch(jsonValue(data));
}

interface Given {
  entry?: Body;
  spec?: Body;
  secrets?: Body[];
  forProvider?: (index: number) => Body;
}

/** Resolves each machine, and says how often the XR and the Secrets were read to do so. */
function resolveAll(machineCount: number, { entry = {}, spec = {}, secrets = [], forProvider }: Given) {
  let reads = 0;
  const watched = (data: Body) => counted(data, () => reads++);
  const composite = readComposite(watched({ metadata: { namespace: 'team-a', name: 'web' }, spec }));
  const found = secrets.map(watched);
  const answers = { required: { get: () => found, size: 1 }, extra: new Map() } as never;
  const fetcher = new Fetcher({ answers, advertisesCapabilities: true, local: false });
  const input = parseInput(jsonValue({ machines: [entry] }));
  const sources = new Sources(input, composite, new Map(), fetcher);
  const results = Array.from({ length: machineCount }, (_, index) => {
    const body = jsonValue(machineWith('InstanceV2', { forProvider: forProvider?.(index) ?? {} }));
    const xr = composedResources(new Map());
    const machine = readMachine(`m${index}`, body, kindFinder()(body), composite, xr);
    return sources.resolve(machine, input.machines[0]) as Body;
  });
  return { reads, results };
}

const SCRIPT = '#!/bin/sh\necho ((values.own)) ((values.shared))\n';
const own = { fromResourceFieldPath: 'spec.forProvider.name' };
const indexes = Array.from({ length: 40 }, (_, index) => index);
const secret = (name: string, stringData: Body) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace: 'team-a', name },
  stringData,
});

test.each([
  ['a field of the XR', { fromCompositeFieldPath: 'spec.hosts' }],
  ['a list in the input', { value: ['a', 'b'] }],
  ['a default', { fromCompositeFieldPath: 'spec.unset', default: ['a', 'b'] }],
])('machines that differ share the bytes of %s, and of a declaration at fieldPath', (_, shared) => {
  const userData = [{ declared: { fieldPath: 'spec.web' }, template: true }];
  const given = {
    entry: { userData, values: { own, shared } },
    spec: { hosts: ['a', 'b'], web: { userdata: SCRIPT } },
    forProvider: (index) => ({ name: `web-${index}` }),
  };
  const { reads, results } = resolveAll(40, given);
  const distinct = (pick) => new Set(results.map(({ recipe }) => pick(recipe).bytes)).size;

  expect([
    distinct(({ values }) => values.get('own')),
    distinct(({ values }) => values.get('shared')),
    distinct(({ parts }) => parts.userData[0]),
    reads,
  ]).toEqual([40, 1, 1, resolveAll(1, given).reads]);
});

test.each([
  [
    'one Secret with a key for each',
    [secret('boot', Object.fromEntries(indexes.map((index) => [`m${index}`, SCRIPT])))],
    (index) => ({ name: 'boot', key: `m${index}` }),
    4,
  ],
  [
    'one list with a Secret for each',
    indexes.map((index) => secret(`m${index}`, { userdata: SCRIPT })),
    (index) => ({ name: `m${index}`, matchLabels: { fleet: 'web' } }),
    20,
  ],
])('with %s, one more machine reads only its own', (_, secrets, reference, readsForEach) => {
  const given = { secrets, forProvider: (index) => ({ userdataSecretRef: reference(index) }) };
  const { reads, results } = resolveAll(40, given);

  expect(results.map(({ recipe }) => String(recipe.parts.userData[0].bytes))).toEqual(
    indexes.map(() => SCRIPT),
  );
  expect(reads - resolveAll(39, given).reads).toBeLessThanOrEqual(readsForEach);
});

const labels = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`label-${index}`, 'x'.repeat(63)]));
const withValue = (length: number) => ({
  entry: {
    userData: [{ inline: SCRIPT, template: true }],
    values: { shared: { fromCompositeFieldPath: 'spec.big' } },
  },
  spec: { big: 'x'.repeat(length) },
});
const withLabels = (count: number) => ({
  spec: { userdataSecretRef: { name: 'boot', matchLabels: labels(count) } },
  secrets: [secret('boot', { userdata: SCRIPT })],
});

test.each([
  ['2 MiB', withValue(2 ** 21), withValue(2 ** 21 + 1)],
  ['8 KiB', withLabels(90), withLabels(110)],
])('what an XR holds is refused past %s', (limit, within, past) => {
  expect(resolveAll(1, within).results[0].recipe).toBeDefined();
  expect(resolveAll(1, past).results[0]).toMatchObject({
    reason: 'TooLarge',
    message: expect.stringContaining(limit),
  });
});
