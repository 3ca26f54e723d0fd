// Kinds that the input describes.
import { describe, expect, test } from '@jest/globals';
import { parseInput } from '../../src/input/index.js';
import { valueOf } from '../../src/server/wire/index.js';
import { markOf } from '../fake-cluster/world.js';
import { unwrapped } from '../support/kinds/decoding.js';
import type { Body } from '../support/wire.js';
import { Fleet, NEW, OLD } from './fleet.js';
import { WITH_TERRAFORM_MARKS } from './life.js';
import { machineWith } from './settings.js';

const CRATE = { apiVersion: 'example.org/v1', kind: 'Crate', spec: { forProvider: { size: 'small' } } };
const ENTRY = { group: 'example.org', kind: 'Crate', fieldPath: 'spec.forProvider.init' };

const fleetOf = (entry: Body, machine: Body = {}, options = {}) =>
  new Fleet({ crate: CRATE }, { kinds: [{ ...ENTRY, ...entry }], machines: [machine] }, options);
const fieldOf = (fleet: Fleet) => fleet.resource('crate')?.spec.forProvider.init;
const base64 = (text: string) => Buffer.from(text).toString('base64');

describe('delivery', () => {
  test.each([
    [{ delivery: 'SecretKeyRef' }, true, (name) => ({ name, key: 'userdata' }), { userdata: base64(OLD) }],
    [
      { delivery: 'SecretKeyRef', secretKey: 'init', encoding: 'Base64' },
      false,
      (name) => ({ name, namespace: 'crossplane-system', key: 'init' }),
      { init: base64(base64(OLD)) },
    ],
    [{ delivery: 'SecretName', secretKey: 'value' }, true, (name) => name, { value: base64(OLD) }],
  ])(
    '%j names a Secret that exists before the machine (namespaced: %s)',
    async (entry, namespaced, field, data) => {
      const fleet = fleetOf(entry, {}, { namespaced });
      let secretsAtCreation: number;
      fleet.world.api.watchers.push((_, after) => {
        if (after?.kind === 'Crate') secretsAtCreation ??= fleet.secrets.length;
      });
      await fleet.publish(OLD);

      const [secret] = fleet.secrets;
      expect([secretsAtCreation, secret.data, fieldOf(fleet)]).toEqual([
        1,
        data,
        field(secret.metadata.name),
      ]);
    },
  );

  test.each(['SecretKeyRef', 'SecretName'])(
    '%s moves to a new Secret under Update, and drops the old',
    async (delivery) => {
      const fleet = await fleetOf({ delivery, secretKey: 'value' }, { onChange: 'Update' }).publish(OLD);
      await fleet.publish(NEW);
      expect(fleet.secrets.map(({ data }) => data)).toEqual([{ value: base64(NEW) }]);
      expect(JSON.stringify(fieldOf(fleet))).toContain(fleet.secrets[0].metadata.name);
    },
  );

  test('keeps its reference and its Secret when the entry is removed', async () => {
    const fleet = await fleetOf({ delivery: 'SecretKeyRef' }).publish(OLD);
    const before = [fieldOf(fleet), fleet.secrets.map(({ data }) => data)];
    fleet.world.composition.input = {};
    await fleet.publish(NEW);
    expect([fieldOf(fleet), fleet.secrets.map(({ data }) => data)]).toEqual(before);
    expect(fleet.reasons[0]).toBe('Unsupported');
  });

  test.each([
    { delivery: 'SecretName' },
    { secretKey: 'value' },
    { delivery: 'SecretName', secretKey: 'a/b' },
  ])('%j is invalid input', (entry) => {
    expect(() => parseInput(valueOf({ kinds: [{ ...ENTRY, ...entry }] }))).toThrow('kinds[0].secretKey');
  });
});

test.each([
  [{}, 'Annotate', OLD, 'ReinstallRequired'],
  [{}, 'Update', NEW, 'ReinstallRequired'],
  [{ onWrite: 'Harmless' }, 'Annotate', NEW, 'ReinstallRequired'],
  [{ onWrite: 'Refused' }, 'Update', undefined, 'SourceUnavailable'],
  [{ onWrite: 'Harmless', role: 'Template' }, 'Annotate', NEW, 'UpToDate'],
  [{ onWrite: 'Restarts', role: 'Template' }, 'Annotate', OLD, 'ReinstallRequired'],
  [{ role: 'Template' }, 'Annotate', OLD, 'ReinstallRequired'],
])('with %j, an edit under %s leaves %j in the field', async (entry, onChange, content, reason) => {
  const fleet = await (await fleetOf(entry, { onChange }).publish(OLD)).publish(NEW);
  expect([fieldOf(fleet), fleet.reasons[1]]).toEqual([content, reason]);
});

test('onWrite: Restarts makes an Update take a turn', async () => {
  const fleet = await fleetOf({ onWrite: 'Restarts' }, { onChange: 'Update' }).publish(OLD);
  await fleet.publish(NEW);
  expect([fieldOf(fleet), fleet.world.tickets().length]).toEqual([NEW, 1]);
});

test.each([true, false])(
  'terraformTemplates: %s decides whether ${ is hidden',
  async (terraformTemplates) => {
    const field = fieldOf(await fleetOf({ terraformTemplates }).publish(WITH_TERRAFORM_MARKS));
    expect([field.includes('${'), unwrapped(Buffer.from(field))]).toEqual([
      !terraformTemplates,
      WITH_TERRAFORM_MARKS,
    ]);
  },
);

describe('an entry for a built-in kind', () => {
  const [ONE, TWO] = ['#!/bin/sh\none\n', '#!/bin/sh\ntwo\n'];

  function fleetWith(vm: Body, fieldPath: string, entry: Body = {}, machine: Body = {}) {
    const kinds = [{ group: vm.apiVersion.split('/')[0], kind: vm.kind, fieldPath, ...entry }];
    return new Fleet({ vm }, { kinds, machines: [machine] });
  }
  const toStartupScript = (forProvider: Body = {}) =>
    fleetWith(machineWith('GCP Instance', { forProvider }), 'spec.forProvider.metadata.startup-script');

  test('sends a GCP script to startup-script, which runs at every boot and so is only marked on an edit', async () => {
    const vm = (await (await toStartupScript().publish(ONE)).publish(TWO)).resource('vm');
    expect(vm.spec.forProvider.metadata).toEqual({ 'enable-oslogin': 'TRUE', 'startup-script': ONE });
    expect(markOf(vm, 'reinstall')).toBeDefined();
  });

  test('moves metadataStartupScript to that key, because GCP refuses both', async () => {
    const fleet = await toStartupScript({ metadataStartupScript: TWO }).publish(ONE);
    const { metadata, metadataStartupScript } = fleet.resource('vm').spec.forProvider;
    expect([metadata['startup-script'], metadataStartupScript]).toEqual([TWO, undefined]);
  });

  test.each(['GCP Instance', 'InstanceFromTemplate'])('keeps the protections of %s', async (title) => {
    const vm = machineWith(title, { forProvider: { deletionProtection: true } });
    const fleet = fleetWith(vm, 'spec.forProvider.metadata.startup-script', {}, { onChange: 'Replace' });
    expect((await (await fleet.publish(ONE)).publish(TWO)).reasons[1]).toBe('Blocked');
  });

  test("for a scale set's userData leaves its custom data alone", async () => {
    const customDataSecretRef = { name: 'own', key: 'customdata' };
    const vm = machineWith('ScaleSet', { forProvider: { customDataSecretRef } });
    const fleet = await fleetWith(vm, 'spec.forProvider.userData', { encoding: 'Base64' }).publish(ONE);
    expect(fleet.resource('vm').spec.forProvider).toMatchObject({
      customDataSecretRef,
      userData: base64(ONE),
    });
  });
});
