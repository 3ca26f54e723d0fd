import type { CustomKind } from '../input/index.js';
import { groupOf, kindOf, namespaceOf } from '../model/object.js';
import type { Value } from '../model/value.js';
import { awsInstance, awsLaunchTemplate, communityAwsInstance } from './aws.js';
import { azureLinuxMachine, azureScaleSet, azureWindowsMachine } from './azure.js';
import { composedResources } from './composed-resources.js';
import { customKind } from './custom.js';
import { digitalOceanDroplet } from './digitalocean.js';
import { equinixDevice, jetEquinixDevice } from './equinix.js';
import { exoscaleInstance } from './exoscale.js';
import { gcpInstance, gcpInstanceFromTemplate, gcpInstanceTemplate } from './gcp.js';
import { hcloudServer, hetznerServer } from './hetzner.js';
import type { Kind, Scope } from './kind.js';
import { kubevirtMachine } from './kubevirt.js';
import { linodeInstance } from './linode.js';
import { bareMetalHost } from './metal3.js';
import { ociInstance } from './oci.js';
import { openstackInstance, orcServer } from './openstack.js';
import { manifestOf, wrap } from './provider-kubernetes.js';
import { proxmoxFile } from './proxmox.js';
import { scalewayServer } from './scaleway.js';
import { vmOperatorMachine } from './vm-operator.js';
import { vsphereMachine, vspherevmMachine } from './vsphere.js';
import { vultrInstance } from './vultr.js';

export type {
  Act,
  ComposedResources,
  Reprovision,
  WriteEffect,
  Field,
  Kind,
  Layout,
  SecretAddress,
  SnippetUser,
} from './kind.js';
export { composedResources, manifestOf };
export { referencedNames, SECRET_LIMIT } from './layouts.js';

export const KINDS: readonly Kind[] = [
  equinixDevice,
  jetEquinixDevice,
  openstackInstance,
  orcServer,
  vmOperatorMachine,
  awsInstance,
  awsLaunchTemplate,
  gcpInstance,
  azureLinuxMachine,
  hetznerServer,
  kubevirtMachine,
  bareMetalHost,
  gcpInstanceTemplate,
  gcpInstanceFromTemplate,
  azureWindowsMachine,
  azureScaleSet,
  communityAwsInstance,
  digitalOceanDroplet,
  scalewayServer,
  vultrInstance,
  ociInstance,
  hcloudServer,
  linodeInstance,
  exoscaleInstance,
  vsphereMachine,
  vspherevmMachine,
  proxmoxFile,
];

/** The built-in kinds that a name fits. The name is `Kind` or `Kind.group`. */
export function kindsNamed(name: string): Kind[] {
  return KINDS.filter(
    ({ kind, groups }) => name === kind || Object.keys(groups).some((group) => name === `${kind}.${group}`),
  );
}

const NO_RESOURCES = composedResources(new Map());

/** By `Kind.group`. If two have the same name, the first is used. */
function byName(kinds: readonly Kind[]): Map<string, Kind> {
  const named = kinds.flatMap((it) =>
    Object.keys(it.groups).map((group) => [`${it.kind}.${group}`, it] as const),
  );
  return new Map(named.reverse());
}

const BUILT_IN = byName(KINDS);

/**
 * Gives a function that finds a resource's kind. An entry of the input's `kinds` wins over a built-in kind.
 * Machines of the same kind get the same `Kind` object, so that callers can share work between them.
 */
export function kindFinder(
  entries: readonly CustomKind[] = [],
  compositeNamespace?: string,
  xr = NO_RESOURCES,
): (resource: Value) => Kind | undefined {
  const customKinds = (scope: Scope) =>
    byName(entries.map((entry) => customKind(entry, scope, BUILT_IN.get(`${entry.kind}.${entry.group}`))));
  const namespaced = customKinds('Namespaced');
  const clusterScoped = customKinds('Cluster');

  return (resource) => {
    const manifest = manifestOf(resource);
    const isWrapped = manifest !== resource;
    const name = `${kindOf(manifest)}.${groupOf(manifest)}`;
    // An entry does not state its kind's scope, so that follows from whether the machine has a namespace.
    const namespace = namespaceOf(manifest) ?? (isWrapped ? undefined : compositeNamespace);
    const named = (namespace === undefined ? clusterScoped : namespaced).get(name) ?? BUILT_IN.get(name);
    const found = named?.variant?.(manifest, xr) ?? named;
    return found && isWrapped ? wrap(found) : found;
  };
}
