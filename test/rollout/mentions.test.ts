import { expect, test } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { leftBehind } from '../../src/rollout/change/bound-resources.js';

const nested = (levels: number, leaf: unknown) => (levels === 0 ? leaf : [nested(levels - 1, leaf)]);

function leftBy(id: string, resources: object) {
  const others = new Map(Object.entries(resources).map(([name, it]) => [name, jsonValue(it)]));
  const machine = { name: 'server', entry: {}, live: {}, kind: { cloudIdOf: () => id } };
  const isMachine = (it) => it.at(['kind']).text() === 'Machine';
  return leftBehind(machine, { others, desired: others, observed: others, isMachine });
}

test.each([
  ['the ID', 'zones/a/vm', 'zones/a/vm', true],
  ['a URL that ends in it', 'zones/a/vm', 'https://cloud.example.org/zones/a/vm', true],
  ['the end of its path', 'projects/p/zones/a/vm', 'zones/a/vm', true],
  ['it in another case', 'Zones/A/VM', 'zones/a/Vm', true],
  ['a number', '42', 42, true],
  ['only its last part, which a disk may have too', 'zones/a/vm', 'vm', false],
  ['the same name in another zone', 'zones/a/vm', 'zones/b/vm', false],
  ['text as long as an ID can be', 'vm', '/vm'.padStart(1024, 'x'), true],
  ['longer text', 'vm', '/vm'.padStart(1025, 'x'), false],
  ['it at the deepest level that is read', 'vm', nested(200, 'vm'), true],
  ['it deeper than that', 'vm', nested(201, 'vm'), false],
])('a resource whose spec has %s', (_, id, spec, namesIt) => {
  expect(leftBy(id, { record: { spec } })).toEqual(namesIt ? ['record'] : []);
});

test('other machines and statuses do not count, and the names come in order', () => {
  const resources = {
    b: { spec: 'vm' },
    a: { spec: 'vm' },
    c: { status: 'vm' },
    d: { kind: 'Machine', spec: 'vm' },
  };
  expect(leftBy('vm', resources)).toEqual(['a', 'b']);
});
