// The table of kinds is generated, and test/package/generated.test.ts checks that it is current.
import { expect, test } from '@jest/globals';
import { KINDS } from '../../src/kinds/index.js';
import { KIND_ROWS } from '../support/kinds/table.js';

const titles = KINDS.map(({ title }) => title);

test('every built-in kind has a row in the table of the tests', () => {
  expect(KIND_ROWS.map(({ title }) => title)).toEqual(titles);
});
