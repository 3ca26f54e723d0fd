// Real upjet and Terraform's OpenStack provider, joined by tools/upjet-openstack, and a mock cloud for them to call.
import { randomUUID } from 'node:crypto';
import type { ControlPlane } from './control-plane.js';
import { eventually } from './eventually.js';
import type { Kube } from './kube.js';
import { type Manifest, namespace, paused, secret } from './manifests.js';
import { type CloudServer, startOpenStack } from './openstack.js';
import { startService } from './processes.js';
import { program } from './programs.js';
import { freePort } from './sandbox.js';

const apiVersion = 'compute.openstack.m.crossplane.io/v1alpha1';

export const instanceType = { apiVersion, kind: 'InstanceV2' };
export const attachmentType = { apiVersion, kind: 'VolumeAttachV2' };
/** The provider does not serve this kind. The mock takes any volume ID. */
export const volumeType = { apiVersion: 'blockstorage.openstack.m.crossplane.io/v1alpha1', kind: 'VolumeV3' };

/** An InstanceV2 whose server has this name in Nova. */
export const instance = (name: string, forProvider: Manifest = {}) => ({
  ...instanceType,
  spec: { forProvider: { name, flavorName: 'm1.small', imageName: 'ubuntu-24.04', ...forProvider } },
});

/** Attaches the volume "data" to its XR's machine. The provider writes that machine's ID into it, once. */
export const selectingAttachment = {
  ...attachmentType,
  spec: { forProvider: { volumeId: 'data', instanceIdSelector: { matchControllerRef: true } } },
};

/** A patch that makes upjet look at the server, as any write to an annotation does. */
export const lookAgain = () => ({ metadata: { annotations: { 'test.example.org/look': randomUUID() } } });

/** It polls every ten minutes, as upjet providers do by default. */
export async function startUpjet({ env }: ControlPlane) {
  const health = `127.0.0.1:${await freePort()}`;
  return startService({
    name: 'upjet-openstack',
    command: program('upjet-openstack'),
    args: [`--health-probe-bind-address=${health}`],
    env,
    ready: async () => (await fetch(`http://${health}/readyz`)).ok,
  });
}

/** Upjet can lose the ID from a create that ends while it is still reconciling, as an instant one would. */
const BUILD_MS = 1000;

/** Starts a mock cloud for one namespace. `outcome` gives the status that a new server has after its build. */
export async function startUpjetCloud(
  kube: Kube,
  name: string,
  outcome: (server: CloudServer) => CloudServer['status'] = () => 'ACTIVE',
) {
  const cloud = await startOpenStack();
  cloud.onBoot((server) =>
    setTimeout(() => {
      server.status = outcome(server);
      if (server.status === 'ACTIVE') cloud.events.push(`boot ${server.name}`);
    }, BUILD_MS),
  );
  const login = { user_name: 'test', password: 'test', tenant_name: 'test', domain_name: 'test' };
  await kube.apply(namespace(name));
  await kube.apply(secret({ name: 'openstack', namespace: name }, { auth_url: cloud.authUrl, ...login }));
  return {
    ...cloud,
    /** Gives the server's ID once it has booted. */
    async createByHand(serverName: string, userData: string): Promise<string> {
      cloud.create({ name: serverName, imageRef: cloud.imageId, user_data: btoa(userData) });
      const server = cloud.running().at(-1);
      await eventually(() => server.status === 'ACTIVE');
      return server.id;
    },
    async stop() {
      // Otherwise the provider would go on calling a cloud that has gone.
      const instances = await kube.list(instanceType, { namespace: name });
      await Promise.allSettled(instances.map((it) => kube.patch(it, paused(true))));
      await cloud.stop();
    },
  };
}

export type UpjetCloud = Awaited<ReturnType<typeof startUpjetCloud>>;
