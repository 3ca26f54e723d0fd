// What upjet and Terraform's provider do with an OpenStack InstanceV2. Both stand-in providers act on this model, and
// upjet-contract.ts holds them and the real programs to the same tests.
import { sha1 } from './kinds/row.js';
import type { Body } from './wire.js';

/** How often upjet looks at a server whose object does not change. */
export const POLL_MS = 600_000;

/** A stand-in's server with this text in its user data comes up, and goes to the error state `FAILS_AFTER_MS` later. */
export const FAILS_LATER = 'fails-later';
export const FAILS_AFTER_MS = 10_000;

export const EXTERNAL_NAME = 'crossplane.io/external-name';

/** The server behind an object. */
export interface NovaServer {
  readonly id: string;
  readonly address: string;
  /** The object's `userData` when the server was created. Terraform cannot read that of an imported one. */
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

/** Whether the object's management policies let its provider do this. */
export const allows = ({ spec }: Body, action: string): boolean =>
  (spec.managementPolicies ?? ['*']).some((it: string) => it === '*' || it === action);

/** The object's `forProvider`, with the cloud's value in each field that was unset. */
function lateInitialised(object: Body, server: NovaServer): Body {
  const { spec } = object;
  if (!allows(object, 'LateInitialize')) return spec.forProvider;
  const known = Object.entries(cloudValuesOf(server)).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(known), ...spec.forProvider };
}

/** The merge patch with which upjet records a server in its object. */
export function filledIn(object: Body, server: NovaServer): Body {
  return {
    metadata: { annotations: { [EXTERNAL_NAME]: object.metadata.annotations?.[EXTERNAL_NAME] ?? server.id } },
    spec: { forProvider: lateInitialised(object, server) },
  };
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
