// Nothing runs pods here, so this stands in for the scheduler and the kubelet, for pods whose work is a shell script
// in an init container.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { Authority } from '../../support/certificates.js';
import type { Kube } from './kube.js';
import { type Manifest, ref, secretBytes, secretType } from './manifests.js';
import { attempt } from './processes.js';
import { freePort, scratchFolder } from './sandbox.js';
import { watch } from './watch.js';

const podType = { apiVersion: 'v1', kind: 'Pod' };

/** Runs the init container's command, with a scratch folder for the root under which its Secret is mounted. */
async function runInitContainer(kube: Kube, { metadata, spec }: Manifest) {
  const [{ command, volumeMounts }] = spec.initContainers;
  const [{ name, mountPath }] = volumeMounts;
  const { secretName } = spec.volumes.find((volume) => volume.name === name).secret;
  const secret = await kube.get(ref(secretType, secretName, metadata.namespace));
  const root = scratchFolder('pod');
  mkdirSync(join(root, mountPath), { recursive: true });
  for (const key of Object.keys(secret.data))
    writeFileSync(join(root, mountPath, key), secretBytes(secret, key));

  const [program, ...args] = command.map((word) => (word.startsWith(mountPath) ? join(root, word) : word));
  return attempt(program, args, { cwd: root });
}

/** Registers a Node whose kubelet answers only `kubectl logs`, which the API server passes on to it. */
async function serveLogs(kube: Kube, nodeName: string, logs: Map<string, string>) {
  const port = await freePort();
  const server = createServer(new Authority().issue('server'), ({ url }, response) => {
    // The path is /containerLogs/NAMESPACE/POD/CONTAINER.
    response.end(logs.get(url.split('/')[3]));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const node = await kube.apply({ apiVersion: 'v1', kind: 'Node', metadata: { name: nodeName } });
  const status = {
    addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
  };
  await kube.patch(node, { status }, 'status');
  return server;
}

/** Runs each pod that is created in a namespace. A pod is ready if its script succeeded. */
export async function startScriptPods(kube: Kube, namespace: string) {
  const nodeName = `node-of-${namespace}`;
  const logs = new Map<string, string>();
  const server = await serveLogs(kube, nodeName, logs);
  const started: string[] = [];

  async function runPod(pod: Manifest) {
    const { name } = pod.metadata;
    started.push(name);
    await kube.call('POST', `${await kube.path(podType, namespace)}/${name}/binding`, {
      body: { apiVersion: 'v1', kind: 'Binding', metadata: { name }, target: { name: nodeName } },
    });
    const { status, stdout, stderr } = await runInitContainer(kube, pod);
    logs.set(name, stdout + stderr);
    const [phase, ready] = status === 0 ? ['Running', 'True'] : ['Failed', 'False'];
    const conditions = [{ type: 'Ready', status: ready, lastTransitionTime: new Date().toISOString() }];
    await kube.patch(pod, { status: { phase, conditions } }, 'status');
  }

  const pods = await watch(kube, podType, (change, pod) => change === 'ADDED' && runPod(pod), { namespace });
  return {
    /** The names of the pods so far, in order. Throws if one could not be run. */
    started() {
      pods.assertUnbroken();
      return started;
    },
    async stop() {
      server.closeAllConnections();
      server.close();
      await pods.stop();
    },
  };
}
