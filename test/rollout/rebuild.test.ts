import { expect, test } from '@jest/globals';
import { readComposite } from '../../src/model/composite.js';
import { parseRebuild, rebuildProblem, rebuildRequests } from '../../src/rollout/change/rebuild.js';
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

test('spaces and empty items mean nothing, nor does the order, and the limit itself is allowed', () => {
  const [plain, untidy] = ['a=one,a=two', 'a= two , ,a=one'.padEnd(8192)].map((text) =>
    readComposite(valueOf({ metadata: { annotations: { 'userdata.fn.crossplane.io/rebuild': text } } })),
  );
  expect(rebuildRequests('a', untidy)).toEqual(rebuildRequests('a', plain));
  expect(rebuildProblem(untidy)).toBeUndefined();
});

test('an item needs both a name and a text', () => {
  expect(parseRebuild('web,=a, =a,web=,web=a=b')).toEqual([{ pattern: 'web', text: 'a=b' }]);
});
