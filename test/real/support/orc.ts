// Real ORC, the OpenStack Resource Controller, and what a namespace needs before ORC can run a Server in it.
import { stringify } from 'yaml';
import type { ControlPlane } from './control-plane.js';
import type { Kube } from './kube.js';
import { namespace, secret } from './manifests.js';
import { startOpenStack } from './openstack.js';
import { startService } from './processes.js';
import { program } from './programs.js';
import { freePort } from './sandbox.js';

const apiVersion = 'openstack.k-orc.cloud/v1alpha1';

export const serverType = { apiVersion, kind: 'Server' };

export async function startOrc({ env }: ControlPlane) {
  const health = `127.0.0.1:${await freePort()}`;
  return startService({
    name: 'orc',
    command: program('orc'),
    args: [`--health-probe-bind-address=${health}`, '--metrics-bind-address=0'],
    env,
    ready: async () => (await fetch(`http://${health}/readyz`)).ok,
  });
}

/**
 * Starts a mock cloud for one namespace, and gives the namespace what the ORC examples refer to: the Secret
 * "clouds", the Image "ubuntu", the Flavor "small", and Ports of the given names.
 */
export async function startCloud(kube: Kube, name: string, portNames: string[], addresses: string[] = []) {
  const cloud = await startOpenStack();
  const auth = {
    auth_url: cloud.authUrl,
    username: 'test',
    password: 'test',
    project_name: 'test',
    domain_name: 'test',
  };
  await kube.apply(namespace(name));
  await kube.apply(
    secret(
      { name: 'clouds', namespace: name },
      { 'clouds.yaml': stringify({ clouds: { openstack: { auth } } }) },
    ),
  );

  const imports = [
    ['Image', 'ubuntu', cloud.imageId],
    ['Flavor', 'small', cloud.flavorId],
    ...portNames.map((port, index) => ['Port', port, cloud.addPort(addresses[index]).id]),
  ];
  const cloudCredentialsRef = { cloudName: 'openstack', secretName: 'clouds' };
  for (const [kind, objectName, id] of imports) {
    const metadata = { name: objectName, namespace: name };
    const spec = { cloudCredentialsRef, managementPolicy: 'unmanaged', import: { id } };
    await kube.waitFor(await kube.apply({ apiVersion, kind, metadata, spec }), 'Available');
  }
  return cloud;
}
