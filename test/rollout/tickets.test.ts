import { expect, test } from '@jest/globals';
import { jsonValue } from '../../src/model/json-value.js';
import { releaseNote } from '../../src/rollout/store/annotations.js';
import { callOverWire } from '../fake-cluster/calls.js';
import { GROUP, isTicket, World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';

/** Creates an XR, and then edits its source. */
async function editSource(world: World) {
  const xr = world.addComposite({ spec: { userdataSecretRef: { name: 'boot' } } });
  for (const userdata of ['#!/bin/sh\nold', '#!/bin/sh\nnew']) {
    world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata });
    await world.settle();
  }
  return xr;
}

test('a ticket is written over the version that was observed, so that a stale view cannot undo an admission', async () => {
  const input = { machines: [{ onChange: 'Replace', settle: '0s' }] };
  const world = new World({ compose: () => ({ server: machineOf(kindRow('InstanceV2')) }), input });
  const phases = new Set();
  world.call = (request, now) => {
    const response = callOverWire(request, now);
    for (const [name, { resource }] of Object.entries(response.desired.resources)) {
      const observed = request.observed.resources[name]?.resource;
      if (!observed || !isTicket(observed)) continue;
      phases.add(observed.data.phase);
      expect(resource.metadata.resourceVersion).toBe(observed.metadata.resourceVersion);
      expect(resource.metadata.uid).toBeUndefined();
    }
    return response;
  };

  await editSource(world);
  expect([...phases]).toEqual(['Queued', 'Claimed', 'Admitted']);
});

test('a release note that a stale view wrote does not end a turn whose successor exists', async () => {
  const hooks = { verify: { manifest: { apiVersion: 'v1', kind: 'ConfigMap' } } };
  const input = { machines: [{ onChange: 'Replace', strategy: 'CreateFirst', hooks }] };
  const world = new World({ compose: () => ({ server: machineOf(kindRow('InstanceV2')) }), input });
  const xr = await editSource(world);
  const [ticket] = world.tickets();
  const server = world.resource(xr, 'server');
  expect(ticket.data.state).toBe('VerifyingSuccessor');

  const key = `${GROUP}/state`;
  const released = [releaseNote(jsonValue(ticket), jsonValue(server))];
  const state = JSON.stringify({ ...JSON.parse(server.metadata.annotations[key]), released });
  world.api.patch(server, { metadata: { annotations: { [key]: state } } });
  await world.settle();

  expect(world.tickets()).toEqual([ticket]);
  expect(world.providers.machines()).toHaveLength(2);
});
