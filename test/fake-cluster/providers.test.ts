// test/real/upjet-contract.test.ts runs the same contract against real upjet.
import { expect, test } from '@jest/globals';
import { guestOf, kindRow, machineOf } from '../support/kinds/machines.js';
import { EXTERNAL_NAME, FAILS_AFTER_MS, FAILS_LATER, POLL_MS } from '../support/upjet.js';
import { IMPORT_CONTRACT, type ImportInstance, UPJET_CONTRACT } from '../support/upjet-contract.js';
import type { Body } from '../support/wire.js';
import { ApiServer } from './api-server.js';
import { Providers } from './providers.js';

/** Applies an InstanceV2. `existing` has the user data of each server that the cloud has already, by ID. */
function start(edit: (machine: Body) => void, existing: Record<string, string> = {}) {
  const clock = { now: 0 };
  const api = new ApiServer(clock);
  const providers = new Providers(api, clock);
  for (const [id, runs] of Object.entries(existing)) providers.existing.set(id, runs);
  const machine = { ...machineOf(kindRow('InstanceV2')), metadata: { namespace: 'team-a', name: 'web' } };
  edit(machine);
  const object = api.apply(machine);

  function after(milliseconds: number) {
    clock.now += milliseconds;
    while (providers.dueAt() <= clock.now) providers.actOnAll();
    return api.get(object);
  }
  after(0);

  return {
    after,
    object,
    created: () => [...providers.servers.values()].filter((it) => it.boots > 0 && !it.isImported).length,
    patch: async (patch: Body) => api.patch(object, patch),
    async until(check: (current: Body) => void) {
      const current = after(0);
      check(current);
      return current;
    },
  };
}

async function create(userData: string) {
  const started = start(({ spec }) => (spec.forProvider.userData = userData));
  return {
    ...started,
    received: guestOf(started.object, []).userData,
    fail: async () => started.after(2 * FAILS_AFTER_MS),
  };
}

const importInstance: ImportInstance = async ({ runs, managementPolicies }) =>
  start(
    ({ metadata, spec }) => {
      metadata.annotations = { [EXTERNAL_NAME]: 'by-hand' };
      spec.managementPolicies = managementPolicies;
    },
    runs === undefined ? {} : { 'by-hand': runs },
  );

test.each(Object.entries(UPJET_CONTRACT))('%s', (_, holds) => holds(create));
test.each(Object.entries(IMPORT_CONTRACT))('%s', (_, holds) => holds(importInstance));

test('the next poll notices a failed server', async () => {
  const { after } = await create(FAILS_LATER);

  expect(after(POLL_MS - 1).status.atProvider.powerState).toBe('active');
  expect(after(1).status.atProvider.powerState).toBe('error');
});
