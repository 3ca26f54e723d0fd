import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Kube } from './kube.js';
import { type Group, run, startService } from './processes.js';
import { program } from './programs.js';
import { freePort, reach, scratchFolder } from './sandbox.js';

export interface ControlPlane {
  readonly kube: Kube;
  /** Points a program at this cluster, and puts kubectl on its PATH. */
  readonly env: { KUBECONFIG: string; KUBECACHEDIR: string; PATH: string };
  /** Runs the real kubectl, which must succeed, and gives its output. */
  kubectl(args: string[], stdin?: string): Promise<string>;
}

async function startEtcd(group: Group) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const args = [
    `--data-dir=${scratchFolder('etcd')}`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    `--listen-peer-urls=http://127.0.0.1:${await freePort()}`,
  ];
  group.add(
    await startService({
      name: 'etcd',
      command: program('etcd'),
      args,
      ready: () => reach('127.0.0.1', port),
    }),
  );
  return url;
}

function kubeconfig(server: string, token: string, caFile: string) {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster: { server, 'certificate-authority': caFile } }],
    users: [{ name: 'admin', user: { token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'admin' } }],
    'current-context': 'test',
  });
}

/** Connects to an API server that is running, which another test file may have started. */
export function connectTo(env: ControlPlane['env']): ControlPlane {
  const { clusters, users } = JSON.parse(readFileSync(env.KUBECONFIG, 'utf8'));
  const { server, 'certificate-authority': caFile } = clusters[0].cluster;
  return {
    kube: new Kube(server, users[0].user.token, readFileSync(caFile)),
    env,
    kubectl: (args, stdin) => run(program('kubectl'), args, { env, stdin }),
  };
}

/** Starts etcd and an API server. Every client is its administrator. */
export async function startControlPlane(group: Group): Promise<ControlPlane> {
  const folder = scratchFolder('control-plane');
  const write = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const port = await freePort();
  const server = `https://127.0.0.1:${port}`;
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const keyFile = write('service-account.key', privateKey.export({ type: 'sec1', format: 'pem' }));
  // The API server makes this itself.
  const caFile = join(folder, 'apiserver.crt');
  const env = {
    KUBECONFIG: write('kubeconfig', kubeconfig(server, token, caFile)),
    KUBECACHEDIR: join(folder, 'cache'),
    PATH: `${dirname(program('kubectl'))}:${process.env.PATH}`,
  };

  const args = [
    `--etcd-servers=${await startEtcd(group)}`,
    `--cert-dir=${folder}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.0.0.0/24',
    '--authorization-mode=RBAC',
    // Its queues would only slow the tests, which are the server's only clients.
    '--enable-priority-and-fairness=false',
    `--token-auth-file=${write('tokens.csv', `${token},admin,admin,system:masters\n`)}`,
    `--service-account-issuer=${server}`,
    `--service-account-key-file=${keyFile}`,
    `--service-account-signing-key-file=${keyFile}`,
  ];
  const ready = async () => (await connectTo(env).kube.open('GET', '/readyz')).resume();
  group.add(await startService({ name: 'kube-apiserver', command: program('kube-apiserver'), args, ready }));
  return connectTo(env);
}

/**
 * Starts the controllers that Crossplane relies on: 2.4 deletes in the foreground, which needs the garbage collector.
 * It looks for new kinds only every 30 seconds, so load CRDs first.
 */
export async function startControllers(group: Group, { kube, env }: ControlPlane, more: string[] = []) {
  const controllers = ['garbage-collector', 'serviceaccount', 'namespace', 'resourcequota'].map(
    (it) => `${it}-controller`,
  );
  const args = [
    `--kubeconfig=${env.KUBECONFIG}`,
    `--controllers=${[...controllers, ...more]}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ];
  const ready = () => kube.get({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });
  const name = 'kube-controller-manager';
  group.add(await startService({ name, command: program(name), args, ready }));
}
