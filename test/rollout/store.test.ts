// How the function recognises and names what it stores.
import { expect, test } from '@jest/globals';
import { readComposite } from '../../src/model/composite.js';
import { jsonValue } from '../../src/model/json-value.js';
import { isAnnotated, isUnmanaged, readAnnotations, stateOf } from '../../src/rollout/store/annotations.js';
import { readHalt } from '../../src/rollout/store/halt.js';
import { hookMarks } from '../../src/rollout/store/hook.js';
import { keyFrom, opaqueDigest } from '../../src/rollout/store/opaque.js';
import { readOwnResources } from '../../src/rollout/store/own-resources.js';
import { failureOf, placeOf } from '../../src/rollout/store/place.js';
import { reportSecret, reportsOfFailures } from '../../src/rollout/store/report.js';
import { successorName } from '../../src/rollout/store/successor.js';
import { ticketAddress, ticketBody } from '../../src/rollout/store/ticket.js';
import { GROUP } from '../fake-cluster/world.js';

const HASH = `v1:${'0'.repeat(64)}`;
const type = { apiVersion: 'example.org/v1', kind: 'XServer' };
const xrOf = (name = 'web', namespace?: string) =>
  readComposite(jsonValue({ ...type, metadata: { name, namespace, uid: 'xr' } }));
const placement = { composite: xrOf(), secretNamespace: 'system' };
const marks = (given: object) =>
  Object.fromEntries(Object.entries(given).map(([key, it]) => [`${GROUP}/${key}`, it]));
const objectOf = (kind: string, labels = {}, annotations = {}, metadata = {}) =>
  jsonValue({ kind, metadata: { labels: marks(labels), annotations: marks(annotations), ...metadata } });

test('a hash that a person has set by hand makes a machine managed, with that content in its spec', () => {
  const machine = objectOf('Server', { outdated: 'true' }, { hash: HASH });
  const annotations = readAnnotations(machine);
  expect(annotations).toEqual({ hash: HASH, outdated: true });
  expect([isAnnotated(machine), isUnmanaged(annotations), stateOf(annotations)]).toEqual([
    true,
    false,
    { written: HASH },
  ]);
  expect([{}, { unreadable: true }].map(isUnmanaged)).toEqual([true, false]);
});

const [ticket, report] = [objectOf('ConfigMap', { budget: 'b' }), objectOf('Secret', { record: 'report' })];

test.each([
  ['a ticket', 'userdata-ticket', ticket, true, true],
  ['a report', 'userdata-report', report, true, true],
  [
    'a Secret of a machine',
    'userdata-next-door',
    objectOf('Secret', {}, { machine: 'next-door' }),
    true,
    true,
  ],
  [
    'one in an Object, which 1.20 can compose',
    'userdata-a',
    objectOf('Object', {}, { machine: 'a' }),
    true,
    false,
  ],
  ['a ticket under a name of the Composition', 'ticket', ticket, false, false],
  ['one that an earlier step composes', 'userdata-desired', ticket, false, false],
  ['another ConfigMap', 'userdata-report', objectOf('ConfigMap', { record: 'report' }), false, false],
  ['another Secret', 'userdata-report', objectOf('Secret', { budget: 'b' }), false, false],
  ['a report under another name', 'userdata-other', report, false, false],
  ['a machine of the Composition', 'userdata-server', objectOf('Server', {}, { hash: HASH }), false, false],
])("whether it is the function's own, and proves Crossplane 2.0: %s", (_, key, object, isOwn, proves) => {
  const own = readOwnResources(new Map([[key, object]]), new Map([['userdata-desired', ticket]]));
  expect([own.names.has(key), own.provesVersion2, own.successors.size]).toEqual([isOwn, proves, 0]);
});

test("the XR's tickets are counted for each budget, since a list may not show them yet", () => {
  const fields = {
    version: '1',
    phase: 'Queued',
    apiVersion: 'v1',
    kind: 'Server',
    name: '',
    uid: '',
    written: '',
    settleSeconds: '0',
  };
  const ticketOf = (machine: string, budget: string) =>
    [
      `userdata-${machine}`,
      jsonValue(ticketBody({ ...fields, machine, budget }, undefined, placement)),
    ] as const;
  const observed = new Map([ticketOf('a', 'one'), ticketOf('b', 'one'), ticketOf('c', 'two')]);
  expect([...readOwnResources(observed, new Map()).ticketCounts]).toEqual([
    ['one', 2],
    ['two', 1],
  ]);
});

test('a report that is being deleted counts as gone', () => {
  const going = objectOf('Secret', { record: 'report' }, {}, { deletionTimestamp: 'now' });
  expect(readOwnResources(new Map([['userdata-report', going]]), new Map()).report).toBeUndefined();
});

test('only a report with a failure is in the list of those', () => {
  const labelsOf = (failed) =>
    reportSecret({ sources: [], failed }, undefined, undefined, placement)[1].metadata.labels;
  const { labels } = reportsOfFailures(placement.composite).match;
  expect(Object.keys(labels)).toEqual([`${GROUP}/failed`]);
  expect(labelsOf({ uid: [] })).toMatchObject(labels);
  expect(labelsOf({})).not.toMatchObject(labels);
});

test('a ticket notes its own UID only once it has won a phase in a budget, and a recreation is another object', () => {
  const uidIn = (phase, budget) =>
    ticketBody({ phase, budget }, jsonValue({ metadata: { uid: 'u' } }), placement).data.ticketUid;
  expect([uidIn('Claimed', 'b'), uidIn('Queued', 'b'), uidIn('Admitted', undefined)]).toEqual([
    'u',
    undefined,
    undefined,
  ]);
  expect(ticketAddress({ machine: 'a', budget: undefined }, placement).name).toMatch(
    /^userdata-recreation-a-/,
  );
});

const NOW = Date.parse('2026-01-05T12:00:00Z');

test.each([
  ['after settle', {}, {}, 60_000],
  ['sooner once it has begun to settle', { readySince: '2026-01-05T11:59:20Z' }, {}, 20_000],
  ['at once if it is being given up', { ending: 'true' }, {}, 0],
  ['or is being deleted', {}, { deletionTimestamp: 'now' }, 0],
  [
    'but not if it has begun, since it may have to settle again',
    { ending: 'true', begun: 'true' },
    {},
    60_000,
  ],
])("another XR's turn could end %s", (_, data, metadata, wait) => {
  expect(placeOf(jsonValue({ metadata, data: { settleSeconds: '60', ...data } }), xrOf(), NOW).endsAt).toBe(
    NOW + wait,
  );
});

test("another tenant's machine is named in safe characters, with a namespace only if XRs have one", () => {
  const ownerReferences = [{ ...type, name: 'db', uid: 'other' }];
  const failed = jsonValue({
    metadata: { namespace: 'b', ownerReferences },
    data: { failed: 'true', machine: `a b${'x'.repeat(70)}` },
  });
  const machine = 'a?b'.padEnd(63, 'x');
  expect([xrOf('web', 'a'), xrOf()].map((it) => failureOf(failed, it).name)).toEqual([
    `${machine} of b/db`,
    `${machine} of db`,
  ]);
});

test('names and labels that are made from long names fit in 63 characters', () => {
  const xr = xrOf('x'.repeat(200));
  expect(successorName({}, xr)).toMatch(/^x{50}-\w{12}$/);
  expect(hookMarks('drain', 'a', xr)[0].value).toBe('x'.repeat(63));
});

test('a key does not depend on the order of its Secrets, and what it hides looks like any digest', () => {
  expect(keyFrom(['b', 'a', 'b'])).toBe(keyFrom(['a', 'b']));
  expect([keyFrom(['a']), opaqueDigest('plain', 'key')].map(({ length }) => length)).toEqual([32, 16]);
});

test("a halt's time may have an offset, and end in a line break as a file's does", () => {
  expect(readHalt(jsonValue({ data: { until: '2026-01-05T13:00:00+01:00\n' } })).until).toBe(NOW);
});
