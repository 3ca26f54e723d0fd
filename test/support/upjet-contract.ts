// What tests may assume of an InstanceV2's provider. The real one and the stand-ins all run these cases.
import { expect } from '@jest/globals';
import { condition } from '../real/support/manifests.js';
import { sha1 } from './kinds/row.js';
import { EXTERNAL_NAME, FAILS_LATER } from './upjet.js';
import type { Body } from './wire.js';

/** One InstanceV2, and the server behind it. */
export interface Instance {
  /** The bytes that the cloud was given. */
  readonly received: Buffer;
  /** A merge patch. */
  patch(patch: Body): Promise<unknown>;
  /** Waits until the object passes the check, which throws until then. Gives the object. */
  until(check: (object: Body) => void): Promise<Body>;
  /** Puts a server whose user data has `FAILS_LATER` in the error state, and gives the object some seconds later. */
  fail(): Promise<Body>;
}

/** Creates an InstanceV2 with this `userData`, and waits until it is Ready. */
export type CreateInstance = (userData: string) => Promise<Instance>;

/** An InstanceV2 whose external name was given, not recorded by its provider. */
export interface Import extends Pick<Instance, 'patch' | 'until'> {
  /** How many servers its provider has created. */
  created(): number;
}

/** Applies an InstanceV2 with no user data. The server that it names runs `runs`, or without that does not exist. */
export type ImportInstance = (options: { runs?: string; managementPolicies: string[] }) => Promise<Import>;

const SCRIPT = '#!/bin/sh\necho hello\n';
const ANY_ANNOTATION = { metadata: { annotations: { 'example.org/anything': 'new' } } };
const hashOf = (text: string) => sha1(text).toString('hex');
const withUserData = (userData: string | null) => ({ spec: { forProvider: { userData } } });
const statuses = (object: Body) => ['Ready', 'Synced'].map((type) => condition(object, type)?.status);

export const UPJET_CONTRACT: Record<string, (create: CreateInstance) => Promise<void>> = {
  async 'text is normalised to NFC'(create) {
    const instance = await create('#!/bin/sh\necho cafe\u0301 a\u037eb \u1fefid\u1fef\n');
    const normalised = '#!/bin/sh\necho caf\u00e9 a;b `id`\n';

    expect(instance.received.toString()).toBe(normalised);
    await instance.until(({ status }) => expect(status.atProvider.userData).toBe(hashOf(normalised)));
  },

  async 'base64 is decoded, and what it holds is left alone'(create) {
    const bytes = Buffer.concat([Buffer.from('a\u037eb ${upper("a")}'), Buffer.from([0, 0xff])]);
    expect((await create(bytes.toString('base64'))).received).toEqual(bytes);
  },

  async "unset fields are filled in with the cloud's values, and the status has the user data's hash"(
    create,
  ) {
    const instance = await create(SCRIPT);

    await instance.until(({ metadata, spec: { forProvider }, status: { atProvider } }) => {
      expect(atProvider).toMatchObject({ powerState: 'active', userData: hashOf(SCRIPT) });
      expect(metadata.annotations[EXTERNAL_NAME]).toBe(atProvider.id);
      expect(forProvider).toMatchObject({
        availabilityZone: 'nova',
        imageId: expect.any(String),
        network: [{ name: 'private', fixedIpV4: atProvider.accessIpV4 }],
        powerState: 'active',
        userData: SCRIPT,
      });
      expect(forProvider).not.toHaveProperty('flavorId');
    });
  },

  async 'other user data is refused while the object stays Ready, until it is put back'(create) {
    const instance = await create(SCRIPT);

    await instance.patch(withUserData('#!/bin/sh\necho other\n'));
    const refused = await instance.until((it) => expect(statuses(it)).toEqual(['True', 'False']));
    expect(condition(refused, 'Synced').message).toContain('"user_data"');
    expect(refused.status.atProvider.userData).toBe(hashOf(SCRIPT));

    await instance.patch(withUserData(SCRIPT));
    await instance.until((it) => expect(statuses(it)).toEqual(['True', 'True']));
  },

  async 'a userData that is dropped is filled in with its hash, which is then refused'(create) {
    const instance = await create(SCRIPT);

    await instance.patch(withUserData(null));
    await instance.until((object) => {
      expect(object.spec.forProvider.userData).toBe(hashOf(SCRIPT));
      expect(statuses(object)).toEqual(['True', 'False']);
    });
  },

  async 'a failed server goes unnoticed until an annotation is written, and even then is Ready'(create) {
    const instance = await create(`${SCRIPT}# ${FAILS_LATER}\n`);
    expect((await instance.fail()).status.atProvider.powerState).toBe('active');

    await instance.patch(ANY_ANNOTATION);
    await instance.until((object) => {
      expect(object.status.atProvider.powerState).toBe('error');
      expect(statuses(object)).toEqual(['True', 'True']);
    });
  },
};

/** The stand-in for real clusters knows no server that it did not create, so it does not run these. */
export const IMPORT_CONTRACT: Record<string, (importInstance: ImportInstance) => Promise<void>> = {
  async 'an import that is only observed is Synced, is Ready at the next look, and has nothing filled in'(
    importInstance,
  ) {
    const { until, patch, created } = await importInstance({ runs: SCRIPT, managementPolicies: ['Observe'] });
    await until((it) => expect(statuses(it)).toEqual([undefined, 'True']));

    await patch(ANY_ANNOTATION);
    const { spec, status } = await until((it) => expect(statuses(it)).toEqual(['True', 'True']));
    expect(status.atProvider.powerState).toBe('active');
    expect(status.atProvider).not.toHaveProperty('userData');
    expect(spec.forProvider).not.toHaveProperty('availabilityZone');
    expect(created()).toBe(0);
  },

  async 'user data for an import is refused, even what it runs'(importInstance) {
    const { until, patch, created } = await importInstance({ runs: SCRIPT, managementPolicies: ['*'] });
    await until((it) => expect(statuses(it)).toEqual(['True', 'True']));

    await patch(withUserData(SCRIPT));
    const refused = await until((it) => expect(statuses(it)).toEqual(['True', 'False']));
    expect(condition(refused, 'Synced').message).toContain('"user_data"');
    expect(created()).toBe(0);
  },

  async 'an import of nothing says so while it is only observed, and otherwise becomes a server'(
    importInstance,
  ) {
    const { until, patch, created } = await importInstance({ managementPolicies: ['Observe'] });

    const missing = await until((it) => expect(statuses(it)).toEqual([undefined, 'False']));
    expect(condition(missing, 'Synced').message).toContain('external resource does not exist');
    expect(created()).toBe(0);

    await patch({ spec: { managementPolicies: ['*'] } });
    await until((it) => expect(statuses(it)).toEqual(['True', 'True']));
    expect(created()).toBe(1);
  },
};
