// The run has no network to pull images, so the Dockerfile's bases are made from this machine's programs.
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { offlineNpm } from './checkout.js';
import { needDebian } from './debian.js';
import { run } from './processes.js';
import { scratchFolder } from './sandbox.js';

const buildImage = 'localhost/base-build';
const runtimeImage = 'localhost/base-runtime';

const npmSetting = async (name: string) => (await run('npm', ['config', 'get', name])).trim();

/** Copies a program into a root file system, with the libraries that it links to. */
async function addProgram(root: string, source: string, target = source) {
  const libraries = (await run('ldd', [source])).match(/\/\S+/g) ?? [];
  for (const library of libraries) cpSync(realpathSync(library), join(root, library));
  cpSync(realpathSync(source), join(root, target));
}

/** Like Node's own image: node, npm and a shell. */
async function buildRoot() {
  const root = scratchFolder('base');
  await addProgram(root, process.execPath, '/usr/bin/node');
  await addProgram(root, '/usr/bin/env');
  await addProgram(root, '/bin/sh');
  const npm = realpathSync((await run('sh', ['-c', 'command -v npm'])).trim());
  cpSync(dirname(dirname(npm)), join(root, 'usr/lib/npm'), { recursive: true });
  symlinkSync('../lib/npm/bin/npm-cli.js', join(root, 'usr/bin/npm'));
  mkdirSync(join(root, 'tmp'));
  return root;
}

/** Like distroless: node alone, and a home that only its own user may enter. That of arm64 has no node to run. */
async function runtimeRoot(arch: string) {
  const root = scratchFolder('base');
  mkdirSync(join(root, 'home'));
  mkdirSync(join(root, 'home/nonroot'), { mode: 0o700 });
  if (arch === 'amd64') await addProgram(root, process.execPath, '/nodejs/bin/node');
  return root;
}

/** Makes the bases in a store of their own, and gives the environment and the flags that build on them. */
export async function makeBaseImages() {
  await needDebian('buildah');
  const hasAllUsers = /\b4294967295$/m.test(readFileSync('/proc/self/uid_map', 'utf8'));
  if (process.arch !== 'x64' || !hasAllUsers) throw new Error('The image is tested as root, on amd64.');

  const store = scratchFolder('images');
  const env = { CONTAINERS_STORAGE_CONF: join(store, 'storage.conf'), BUILDAH_ISOLATION: 'chroot' };
  writeFileSync(
    env.CONTAINERS_STORAGE_CONF,
    `[storage]\ndriver = "vfs"\ngraphroot = "${store}/graph"\nrunroot = "${store}/run"\n`,
  );
  const buildah = async (...args: string[]) => (await run('buildah', args, { env })).trim();
  async function commit(root: string, settings: string[], name: string, ...flags: string[]) {
    const container = await buildah('from', 'scratch');
    await buildah('copy', container, root, '/');
    await buildah('config', ...settings, container);
    await buildah('commit', '--rm', ...flags, container, name);
  }

  // npm's cache is keyed by the registry's address.
  const npm = {
    ...offlineNpm,
    npm_config_cache: '/cache',
    npm_config_registry: await npmSetting('registry'),
  };
  const variables = Object.entries({ ...npm, PATH: '/usr/bin:/bin' });
  const settings = variables.map(([name, value]) => `--env=${name}=${value}`);
  await commit(await buildRoot(), settings, buildImage);
  for (const arch of ['amd64', 'arm64']) {
    await commit(
      await runtimeRoot(arch),
      [`--arch=${arch}`, '--user=65532', '--workingdir=/home/nonroot', '--entrypoint=["/nodejs/bin/node"]'],
      `${runtimeImage}-${arch}`,
      `--manifest=${runtimeImage}`,
    );
  }

  const flags = [
    `--build-arg=BUILD_IMAGE=${buildImage}`,
    `--build-arg=RUNTIME_IMAGE=${runtimeImage}`,
    `--volume=${await npmSetting('cache')}:/cache`,
    '--pull-never',
  ];
  return { env, flags };
}
