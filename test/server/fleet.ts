// A real request: an XR that names a Secret, and its machines.
import type { connect } from '../support/server.js';
import type { PlainRequest, PlainResponse } from '../support/wire.js';

const NAMESPACE = 'team';

/** Asks the function what it needs, as Crossplane does. Gives the answered request for any content of the Secret. */
export async function fleetRequests(
  client: ReturnType<typeof connect>,
  machines: number,
): Promise<(userData: string) => PlainRequest> {
  const xr = {
    apiVersion: 'example.org/v1',
    kind: 'XServer',
    metadata: {
      namespace: NAMESPACE,
      name: 'fleet',
      uid: 'fleet-uid',
      creationTimestamp: '2026-01-01T00:00:00Z',
    },
    spec: { userdataSecretRef: { name: 'boot' } },
  };
  const machine = {
    apiVersion: 'compute.openstack.m.crossplane.io/v1alpha1',
    kind: 'InstanceV2',
    spec: { forProvider: { flavorName: 'small' } },
  };
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: NAMESPACE, name: 'boot' },
  };
  const resources = Array.from({ length: machines }, (_, index) => [
    `machine-${index}`,
    { resource: machine },
  ]);
  const request = {
    tag: 'fleet',
    capabilities: true,
    observed: { composite: { resource: xr } },
    desired: { resources: Object.fromEntries(resources) },
  };
  const asked = Object.keys((await client.run(request)).requirements.resources);
  return (userData) => {
    const answer = [{ ...secret, data: { userdata: Buffer.from(userData).toString('base64') } }];
    return { ...request, requiredResources: Object.fromEntries(asked.map((name) => [name, answer])) };
  };
}

export function userDataOf({ desired }: PlainResponse): string[] {
  return Object.values(desired.resources).map(({ resource }) => resource.spec.forProvider.userData);
}
