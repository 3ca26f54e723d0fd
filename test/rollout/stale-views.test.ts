// Crossplane shows the function cached objects, and may apply any part of a response. Each row stops a rollout at
// one moment, changes one thing in what the function is shown, and says what the response must then do.
import { describe, expect, test } from '@jest/globals';
import { readComposite } from '../../src/model/composite.js';
import { jsonValue } from '../../src/model/json-value.js';
import { rebuildRequests } from '../../src/rollout/change/rebuild.js';
import { merge } from '../fake-cluster/api-server.js';
import { attachmentTo } from '../fake-cluster/attachments.js';
import { callDirectly } from '../fake-cluster/calls.js';
import { GROUP, isRecreation, isTicket, markOf, stepOf, World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body, PlainRequest } from '../support/wire.js';

/** Merge patches of what is shown. `state` is for the machine's state annotation, and `found` replaces every look-up. */
interface View {
  ticket?: Body;
  server?: Body;
  state?: Body;
  found?: (object: Body) => Body[] | undefined;
}

const job = { manifest: { apiVersion: 'batch/v1', kind: 'Job' } };
const EARLIER = JSON.stringify([{ apiVersion: 'v1', kind: 'VolumeAttachV2', name: 'disk', uid: 'earlier' }]);
const patched = (object: Body, patch: Body = {}) => merge(object, undefined, patch);
const ticketIn = (resources: Body) =>
  Object.values<Body>(resources).find(({ resource }) => resource.data?.phase)?.resource;

/** Edits the source, and returns the first request whose ticket `isMoment` accepts. */
async function stopAt(entry: Body, isMoment: (ticket: Body | undefined) => boolean, more: Body = {}) {
  const compose = () => ({ server: machineOf(kindRow('InstanceV2')), ...more });
  const world = new World({
    compose,
    input: { machines: [{ onChange: 'Replace', settle: '0s', ...entry }] },
  });
  world.call = callDirectly;
  const xr = world.addComposite({ spec: { userdataSecretRef: { name: 'boot' } } });
  const put = (userdata: string) =>
    world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata });
  put('#!/bin/sh\nold');
  await world.settle();
  put('#!/bin/sh\nnew');
  for (let round = 0; round < 30; round++) {
    // A waiting XR is pinned, so a reconcile that changes its references ends in a conflict.
    const { request } = (await world.reconcile(xr)) ?? {};
    if (request && round > 0 && isMoment(ticketIn(request.observed.resources)?.data))
      return { request, now: world.clock.now };
    // The old machine stays until its turn has noticed that it is going.
    if (world.tickets()[0]?.data.state !== 'Deleting') world.runControllers();
  }
  throw new Error('The rollout never came to that moment.');
}

function respond({ request, now }: { request: PlainRequest; now: number }, view: View) {
  const shown = (object: Body) => {
    if (isTicket(object)) return patched(object, view.ticket);
    if (object.kind !== 'InstanceV2') return object;
    const state = JSON.stringify(patched(JSON.parse(markOf(object, 'state')), view.state));
    return patched(
      patched(object, { metadata: { annotations: { [`${GROUP}/state`]: state } } }),
      view.server,
    );
  };
  const answers = Object.entries(request.requiredResources).flatMap(([name, found]) => {
    const changed = view.found && name.includes('InstanceV2') ? view.found(found[0]) : found;
    return changed ? [[name, changed]] : [];
  });
  const resources = Object.entries(request.observed.resources).map(([name, it]) => [
    name,
    { resource: shown(it.resource) },
  ]);
  const observed = { ...request.observed, resources: Object.fromEntries(resources) };
  const desired = callDirectly({ ...request, observed, requiredResources: Object.fromEntries(answers) }, now)
    .desired.resources;
  const bodies = Object.values(desired)
    .map(({ resource }) => resource)
    .filter((it) => it.metadata);
  return {
    server: 'server' in desired,
    disk: 'disk' in desired,
    pinned: desired.server?.resource.metadata.resourceVersion !== undefined,
    hook: bodies.some(stepOf),
    ticket: ticketIn(desired)?.data,
    recreates: bodies.some(isRecreation),
  };
}

describe('a machine is deleted only once all that it needs is observed', () => {
  test.each<[string, View, boolean]>([
    ['all of it is', {}, false],
    [
      'its `changing` is not, so an older view could still hold it as it was',
      { state: { changing: null } },
      true,
    ],
    ['its hash is not in the ticket, and would go with it', { ticket: { data: { hash: null } } }, true],
    [
      'the change is not in the ticket, so its failure could not halt others',
      { ticket: { data: { change: '[]' } } },
      true,
    ],
    [
      'the ticket is ending, and so may have been deleted already',
      { ticket: { data: { ending: 'true' } } },
      true,
    ],
    [
      'the ticket was restored from a backup, and its turn may be with another machine',
      { ticket: { metadata: { uid: 'restored' } } },
      true,
    ],
    [
      'the ticket is being deleted',
      { ticket: { metadata: { deletionTimestamp: '2026-01-05T12:00:00Z' } } },
      true,
    ],
    [
      'the XR does not control the machine, which Crossplane would forget',
      { server: { metadata: { ownerReferences: null } } },
      true,
    ],
  ])('%s', async (_, view, stays) => {
    const moment = await stopAt({}, (ticket) => ticket?.phase === 'Admitted');
    expect(respond(moment, view).server).toBe(stays);
  });
});

test('a ticket that was restored from a backup queues again, and forgets that it had begun', async () => {
  const moment = await stopAt({ hooks: { drain: job } }, (ticket) => ticket?.drain === 'Started');
  const { ticket, hook } = respond(moment, { ticket: { metadata: { uid: 'restored' } } });
  expect({ ...ticket, hook }).toMatchObject({ phase: 'Queued', hook: false });
  expect(ticket).not.toHaveProperty('begun');
});

describe('a step that cannot be taken back waits for its record, or a revert could end the turn in the middle of it', () => {
  test.each<[string, View, boolean]>([
    ['the drain is recorded, and runs', {}, true],
    ['the drain is not recorded yet', { ticket: { data: { drain: null } } }, false],
  ])('%s', async (_, view, runs) => {
    const moment = await stopAt({ hooks: { drain: job } }, (ticket) => ticket?.drain === 'Started');
    expect(respond(moment, view)).toMatchObject({ hook: runs, server: true, ticket: { drain: 'Started' } });
  });

  test.each<[string, View, boolean]>([
    ['the attachment is listed, and goes', {}, false],
    ['nothing is listed yet', { ticket: { data: { attachments: null } } }, true],
    ['the list has only an earlier attachment', { ticket: { data: { attachments: EARLIER } } }, true],
  ])('%s', async (_, view, stays) => {
    const moment = await stopAt({}, (ticket) => ticket?.state === 'Detaching', { disk: attachmentTo({}) });
    expect(respond(moment, view)).toMatchObject({ disk: stays, server: true });
  });
});

describe('a machine is created only once its old object is gone', () => {
  test.each<[string, View['found'], boolean]>([
    ['the look-up finds nothing', () => [], true],
    ['it finds the old object, which is still being deleted', (old) => [old], false],
    ['it has not been answered yet', () => undefined, false],
    ['it finds another object of that name', (old) => [patched(old, { metadata: { uid: 'another' } })], true],
  ])('%s', async (_, found, isCreated) => {
    const moment = await stopAt({}, (ticket) => ticket?.state === 'Deleting');
    expect(respond(moment, { found }).server).toBe(isCreated);
  });
});

describe('a machine that a stale XR does not list is desired again only if the turn would create it as it is', () => {
  const state = (object: Body, patch: Body) => ({
    metadata: {
      annotations: {
        [`${GROUP}/state`]: JSON.stringify(patched(JSON.parse(markOf(object, 'state')), patch)),
      },
    },
  });
  const asking = { metadata: { annotations: { [`${GROUP}/rebuild`]: 'server=again' } } };
  const REQUESTS = rebuildRequests('server', readComposite(jsonValue(asking)));
  const OTHER_HASH = `v1:${'0'.repeat(64)}`;

  test.each<[string, (object: Body) => Body, boolean, string?]>([
    ['it is the new machine', () => ({}), true],
    ['it has other content', () => ({ metadata: { annotations: { [`${GROUP}/hash`]: OTHER_HASH } } }), false],
    ['something else has been written to it', (it) => state(it, { written: OTHER_HASH }), false],
    ['a rebuild has been asked for since', () => ({}), false, 'server=again'],
    ['it was built after that request', (it) => state(it, { rebuild: REQUESTS }), true, 'server=again'],
    ['it is being deleted', () => ({ metadata: { deletionTimestamp: '2026-01-05T12:00:00Z' } }), false],
    ['another XR controls it', () => ({ metadata: { ownerReferences: null } }), false],
  ])('%s', async (_, change, isDesired, rebuild = undefined) => {
    const { request, now } = await stopAt({ settle: '1h' }, (ticket) => ticket?.state === 'Settling');
    const { server, ...resources } = request.observed.resources;
    const annotations = { [`${GROUP}/rebuild`]: rebuild ?? null };
    const composite = {
      resource: patched(request.observed.composite.resource, { metadata: { annotations } }),
    };
    const stale = { ...request, observed: { composite, resources } };
    const asked = Object.keys(callDirectly(stale, now).requirements.resources);
    const found = [patched(server.resource, change(server.resource))];
    const requiredResources = Object.fromEntries(
      asked.map((it) => [it, it.includes('InstanceV2') ? found : (request.requiredResources[it] ?? [])]),
    );

    expect('server' in callDirectly({ ...stale, requiredResources }, now).desired.resources).toBe(isDesired);
  });
});

describe('an apply that could undo a write is refused if its view was stale', () => {
  const idle = () => stopAt({ approval: 'Manual' }, () => true);

  test.each<[string, View, boolean]>([
    ['an idle machine is not pinned, because its status keeps changing', {}, false],
    ['one that is changing may have new content by now', { state: { changing: true } }, true],
    ['one that is being imported may have been created by now', { state: { importing: true } }, true],
    ['one whose state cannot be read may be either', { state: { v: 2 } }, true],
  ])('%s', async (_, view, pinned) => {
    expect(respond(await idle(), view).pinned).toBe(pinned);
  });

  test('one with an admitted ticket is pinned before it says that it is changing', async () => {
    const moment = await stopAt({}, (ticket) => ticket?.phase === 'Admitted');
    expect(respond(moment, { state: { changing: null } }).pinned).toBe(true);
  });
});

describe('a ticket goes only once both it and its machine say that the turn is over', () => {
  test.each<[string, View, boolean]>([
    ['both do', {}, false],
    [
      'the machine has no note, so this view of it may be from before its deletion',
      { state: { released: null } },
      true,
    ],
    [
      'the ticket is not ending, so the note may come from a stale view',
      { ticket: { data: { ending: null } } },
      true,
    ],
  ])('%s', async (_, view, stays) => {
    const moment = await stopAt({}, (ticket) => ticket?.state === 'Releasing');
    expect(respond(moment, view).ticket !== undefined).toBe(stays);
  });
});

describe('a copy that an apply has brought back is deleted again, and nothing else that has another UID', () => {
  const owned = { 'f:metadata': { 'f:annotations': { [`f:${GROUP}/state`]: {} } } };
  const applied = { manager: 'apiextensions.crossplane.io/composed/a', operation: 'Apply', fieldsV1: owned };
  const at = (time: string, ...others: Body[]) => ({
    metadata: {
      uid: 'copy',
      creationTimestamp: '2026-01-05T11:59:00Z',
      managedFields: [{ ...applied, time }, ...others],
    },
  });
  const copy = at('2026-01-05T11:59:01Z');

  test.each<[string, View, boolean]>([
    ['Crossplane created it a minute ago', { server: copy }, true],
    [
      'its provider has written other fields since',
      { server: at('2026-01-05T11:59:01Z', { manager: 'provider', fieldsV1: { 'f:status': {} } }) },
      true,
    ],
    [
      'it is the object that was marked',
      { server: patched(copy, { metadata: { uid: 'old' } }), state: { object: { uid: 'old' } } },
      false,
    ],
    ['its XR was restored with it', { server: copy, state: { object: { owner: 'earlier' } } }, false],
    [
      'a backup tool created it',
      { server: at('2026-01-05T11:59:01Z', { manager: 'velero', fieldsV1: owned }) },
      false,
    ],
    ['the tool put back its old managedFields', { server: at('2026-01-01T00:00:00Z') }, false],
    ['Crossplane applied it only later', { server: at('2026-01-05T11:59:30Z') }, false],
    [
      'it has been running for ten minutes',
      {
        server: patched(at('2026-01-05T11:50:00Z'), {
          metadata: { creationTimestamp: '2026-01-05T11:50:00Z' },
        }),
      },
      false,
    ],
    [
      'somebody has protected it since',
      { server: patched(copy, { spec: { deletionPolicy: 'Orphan' } }) },
      false,
    ],
  ])('%s', async (_, view, isDeleted) => {
    const moment = await stopAt({ onChange: 'Annotate' }, () => true);
    expect(respond(moment, view)).toMatchObject({ server: !isDeleted, recreates: isDeleted });
  });
});
