// Most reconciles find nothing to do. These count the work that such a reconcile is meant to spare each machine.
import crypto from 'node:crypto';
import { afterEach, expect, jest, test } from '@jest/globals';
import { Mentions } from '../../src/rollout/change/mentions.js';
import { callDirectly } from '../fake-cluster/calls.js';
import { World } from '../fake-cluster/world.js';
import { kindRow, machineOf } from '../support/kinds/machines.js';
import type { Body } from '../support/wire.js';

const OTHER = { apiVersion: 'example.org/v1', kind: 'Other' };

afterEach(() => jest.restoreAllMocks());

/** Brings an XR to rest, and returns a function that makes the last call of a reconcile again. */
async function atRest(kind: string, count: number, others: Body = {}) {
  const machines = Array.from({ length: count }, (_, n) => [`m${n}`, machineOf(kindRow(kind))]);
  const world = new World({ compose: () => ({ ...Object.fromEntries(machines), ...others }) });
  world.call = callDirectly;
  world.putSource('Secret', { namespace: 'team-a', name: 'boot' }, { userdata: '#!/bin/sh\ntrue\n' });
  const xr = world.addComposite({ spec: { userdataSecretRef: { name: 'boot' } } });
  await world.settle();
  const { request } = await world.reconcile(xr);
  return () => callDirectly(request, world.clock.now);
}

test.each(['InstanceV2', 'ORC'])('nothing is hashed for each %s', async (kind) => {
  const calls = [await atRest(kind, 1), await atRest(kind, 10)];
  const spies = [crypto.Hash, crypto.Hmac].map(({ prototype }) => jest.spyOn(prototype, 'digest'));
  const [one, ten] = calls.map((call) => {
    jest.clearAllMocks();
    call();
    return spies.map(({ mock }) => mock.calls.length);
  });
  expect(one[0]).toBeGreaterThan(0);
  expect(ten).toEqual(one);
});

test('no attachment is looked for in an XR that has only machines', async () => {
  const [alone, beside] = [await atRest('InstanceV2', 1), await atRest('InstanceV2', 1, { other: OTHER })];
  const search = jest.spyOn(Mentions.prototype, 'of');
  alone();
  expect(search).not.toHaveBeenCalled();
  beside();
  expect(search).toHaveBeenCalled();
});

test('nor in a resource of a kind that is no attachment', async () => {
  const call = await atRest('InstanceV2', 1, { other: { ...OTHER, spec: { id: 'an-id' } } });
  const search = jest.spyOn(Mentions.prototype, 'of');
  call();
  expect((search.mock.contexts[0] as Mentions).of('an-id')).toEqual([]);
});
