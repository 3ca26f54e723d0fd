import { expect, test } from '@jest/globals';
import { readComposite } from '../../src/model/composite.js';
import { rebuildProblem, rebuildRequests } from '../../src/rollout/change/rebuild.js';
import { valueOf } from '../../src/server/wire/index.js';

function xrWith(count: number) {
  const rebuild = Array.from({ length: count }, (_, n) => `*=${n}`).join();
  return readComposite(
    valueOf({ metadata: { annotations: { 'userdata.fn.crossplane.io/rebuild': rebuild } } }),
  );
}

test("a tenant's rebuild annotation cannot make a machine's state too large to store", () => {
  expect([rebuildRequests('web', xrWith(1000)).length, rebuildProblem(xrWith(1000))]).toEqual([8, undefined]);
  expect(rebuildRequests('web', xrWith(14_000))).toEqual([]);
  expect(rebuildProblem(xrWith(14_000))).toContain('longer than 8192 characters');
});
