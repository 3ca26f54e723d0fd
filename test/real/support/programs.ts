import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Crossplane's major version: 2 is Crossplane 2.4 with the 2.5 CLI, and 1 is 1.20 with its own. */
export type Major = 1 | 2;

export type Program =
  | 'actionlint'
  | 'crane'
  | 'etcd'
  | 'glua'
  | 'grpc-client'
  | 'ignition-validate'
  | 'kube-apiserver'
  | 'kube-controller-manager'
  | 'kubectl'
  | 'orc'
  | 'pre-commit'
  | 'promtool'
  | 'provider-kubernetes'
  | 'upjet-openstack'
  | `crossplane-${Major}`
  | `crossplane-cli-${Major}`
  | 'function-extra-resources'
  | 'function-go-templating'
  | 'function-patch-and-transform';

export const projectRoot = fileURLToPath(new URL('../../..', import.meta.url));

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'function-userdata');

function existing(path: string, remedy: string) {
  if (!existsSync(path)) throw new Error(`${path} is missing. Run \`${remedy}\` to get it.`);
  return path;
}

const installed = (...path: string[]) => existing(join(cache, ...path), 'bash test/real/tools/install.sh');

export const program = (name: Program) => installed('bin', name);

/** The folder of Crossplane's own CRDs. */
export const crossplaneCrds = (major: Major) => installed('crds', `crossplane-${major}`);

/** The folder of a real controller's CRDs. */
export const controllerCrds = (name: 'orc' | 'provider-kubernetes') => installed('crds', name);

/** The conda environment that has OpenTofu and the clouds' Terraform providers. */
export const openTofuFolder = () => existing(join(cache, 'opentofu'), 'bash test/real/tools/install.sh long');

/** The Debian root that the contained guest boots from. */
export const guestImage = () => existing(join(cache, 'guest'), 'sudo -E bash test/real/tools/guest.sh');

/** A release of cloud-init, unpacked from Debian's package. */
export const cloudInitFolder = (release: 'root' | 'trixie') => installed('cloud-init', release);

/** The bundle of function-userdata. */
export const bundle = () => existing(join(projectRoot, 'dist/main.js'), 'npm run build');
