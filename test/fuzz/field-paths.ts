import assert from 'node:assert/strict';
import fc from 'fast-check';
import { canBeSet, formatFieldPath, parseFieldPath } from '../../src/model/field-path.js';
import type { Json, Path } from '../../src/model/value.js';
import { applyEdits, valueOf } from '../../src/server/wire/index.js';
import { joined } from '../content/arbitraries.js';
import { edited, lookUp } from '../server/reference.js';

const INHERITED = ['__proto__', 'constructor', 'prototype', 'toString', 'length'];

const key = fc.constantFrom('a', 'b', '0', 'é', 'example.org/role', 'a[0]', "it's", 'x."y"', ...INHERITED);
const path = fc.array(fc.oneof({ weight: 4, arbitrary: key }, { weight: 1, arbitrary: fc.nat(2) }), {
  minLength: 1,
  maxLength: 4,
});
const typed = fc.oneof(
  joined(fc.constantFrom(...'.[]\'"a0é \n', '["', '"]', "['", "']", '007', '9'.repeat(9), ...INHERITED), 10),
  fc.string({ unit: 'binary' }),
);

const { body } = fc.letrec<{ json: Json; body: Json }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, 1, 'text'),
    fc.array(tie('json'), { maxLength: 3 }),
    tie('body'),
  ),
  // Unlike an assignment, this makes __proto__ a key of the object's own.
  body: fc.array(fc.tuple(key, tie('json')), { maxLength: 6 }).map((entries) => Object.fromEntries(entries)),
}));

const asTyped = (steps: Path) => parseFieldPath(formatFieldPath(steps));

export const fieldPathProperties = {
  'any text is refused, or is a path that reads back the same once written': fc.property(typed, (text) => {
    const parsed = parseFieldPath(text);
    if (!parsed) return;
    assert.notEqual(parsed.length, 0);
    assert.deepEqual(asTyped(parsed), parsed);
  }),

  'a path finds only what the document itself holds': fc.property(body, path, (document, steps) => {
    assert.deepEqual(asTyped(steps), steps);
    assert.deepEqual(valueOf(document).at(steps).json(), lookUp(document, steps));
  }),

  'a path that can be set changes that place alone': fc.property(body, path, (document, steps) => {
    if (!canBeSet(valueOf(document), steps)) return;
    const edit = { path: steps, value: 'new' };
    assert.deepEqual(applyEdits(valueOf(document), [edit]).json(), edited(document, edit));
    assert.deepEqual(Object.keys(Object.prototype), []);
  }),
};
