import { expect, test } from '@jest/globals';
import { standsFor } from '../../src/rollout/change/versions.js';

const SOURCE = 'ConfigMap/platform/extra/userdata';

test.each([
  ['the source itself', { id: SOURCE, digest: '0123' }, true],
  ['another source', { id: 'ConfigMap/platform/boot/userdata', digest: '0123' }, false],
  [
    'an optional source that it has seen missing',
    { id: 'optional ConfigMap/platform/extra/', digest: 'false' },
    true,
  ],
  ['another that it has seen missing', { id: 'optional ConfigMap/platform/other/', digest: 'false' }, false],
  // It then lists the key that it found, and would never come to run any other.
  [
    'an optional source that it has found',
    { id: 'optional ConfigMap/platform/extra/', digest: 'true' },
    false,
  ],
])('an XR whose report lists %s', (_, version, isWaitedFor) => {
  expect(standsFor(version, SOURCE)).toBe(isWaitedFor);
});
