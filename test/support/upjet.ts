// What upjet and Terraform's provider do with an OpenStack InstanceV2. Both stand-in providers act on this model, and
// upjet-contract.ts holds them and the real programs to the same tests.
import { sha1 } from './kinds/row.js';
import type { Body } from './wire.js';

/** How often upjet looks at a server whose object does not change. */
export const POLL_MS = 600_000;

export const EXTERNAL_NAME = 'crossplane.io/external-name';

/** The server behind an object. */
export interface NovaServer {
  readonly id: string;
  readonly address: string;
  /** The object's `userData` when the server was created. */
  readonly userData: string | undefined;
  readonly powerState: 'active' | 'error';
}

/** Upjet looks at a server at once whenever this changes. */
export const triggerOf = ({ metadata: { generation, labels, annotations } }: Body) =>
  JSON.stringify([generation, labels, annotations]);

/** Terraform keeps only this of the user data. */
const hashOf = (userData: string | undefined) => userData && sha1(userData.normalize('NFC')).toString('hex');

const cloudValuesOf = ({ address, userData, powerState }: NovaServer) => ({
  availabilityZone: 'nova',
  imageId: 'image',
  network: [{ name: 'private', fixedIpV4: address }],
  powerState,
  userData: hashOf(userData),
});

/** The object's `forProvider`, with the cloud's value in each field that was unset. */
export function lateInitialised({ spec }: Body, server: NovaServer): Body {
  const known = Object.entries(cloudValuesOf(server)).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(known), ...spec.forProvider };
}

/** The status of an object whose server exists. It is Ready whatever state that server is in. */
export function instanceStatus(object: Body, server: NovaServer): Body {
  const observedGeneration = object.metadata.generation;
  const wanted = lateInitialised(object, server).userData;
  const refusal = {
    status: 'False',
    reason: 'ReconcileError',
    message: `cannot change the value of the argument "user_data" to ${JSON.stringify(hashOf(wanted))}`,
  };
  const synced =
    hashOf(wanted) === hashOf(server.userData) ? { status: 'True', reason: 'ReconcileSuccess' } : refusal;
  return {
    atProvider: { id: server.id, accessIpV4: server.address, ...cloudValuesOf(server) },
    conditions: [
      { type: 'Ready', status: 'True', reason: 'Available', message: '', observedGeneration },
      { type: 'Synced', message: '', ...synced, observedGeneration },
    ],
  };
}
