import { test } from '@jest/globals';
import fc from 'fast-check';
import { contentProperties } from './properties.js';

test.each(Object.entries(contentProperties))('%s', (_, property) => {
  fc.assert(property, { seed: 1, numRuns: 400 });
});
