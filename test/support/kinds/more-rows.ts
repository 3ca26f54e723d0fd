// The rows of the smaller clouds and of the hypervisors.
import type { Body } from '../wire.js';
import { asIs, base64, base64IfValid, isGzip, throughTerraform } from './decoding.js';
import { forProvider, lateInitialise, observe, sha1, versions, type KindRow } from './row.js';

const bothScopes = (service: string, domain: string) => ({
  ...versions(`${service}.${domain}`, 'Cluster', 'v1alpha1'),
  ...versions(`${service}.m.${domain}`, 'Namespaced', 'v1alpha1'),
});

/** Ignition and cloud-init each look only at their own keys, first in guestinfo and then in the OVF's properties. */
function vsphereGuest({ spec: { forProvider } }: Body) {
  const keys = { ...forProvider.vapp?.[0]?.properties, ...forProvider.extraConfig };
  function decoded(key: string) {
    const encoding = keys[`${key}.encoding`];
    const bytes = encoding ? base64(keys[key]) : asIs(throughTerraform(keys[key]));
    if (bytes && isGzip(bytes) !== (encoding === 'gzip+base64')) throw new Error('The encoding is wrong.');
    return bytes;
  }
  const isIgnition = (bytes?: Buffer) => bytes?.toString().startsWith('{');
  const forIgnition = decoded('guestinfo.ignition.config.data');
  const forCloudInit = decoded('guestinfo.userdata') ?? base64(keys['user-data']);
  return {
    userData: isIgnition(forIgnition) ? forIgnition : isIgnition(forCloudInit) ? undefined : forCloudInit,
  };
}

const vsphere = {
  spec: forProvider({
    name: 'web',
    resourcePoolId: 'resgroup-1',
    extraConfig: { 'disk.EnableUUID': 'TRUE' },
  }),
  guest: vsphereGuest,
  echo(machine: Body) {
    lateInitialise(machine, { firmware: 'bios' });
    const { name, extraConfig, vapp } = machine.spec.forProvider;
    observe(machine, { powerState: 'on', name, extraConfig, vapp });
  },
  change: 'Restarts',
  // 256 KiB of base64.
  limit: 196_608,
  gzips: true,
} as const;

/** Both Hetzner providers are made from one Terraform provider. */
export const HETZNER_SERVER = {
  spec: forProvider({ name: 'web', serverType: 'cx22', image: 'ubuntu-24.04' }),
  guest: ({ spec }) => ({ userData: base64IfValid(throughTerraform(spec.forProvider.userData)) }),
  echo(machine) {
    lateInitialise(machine, { location: 'fsn1' });
    observe(machine, { userData: sha1(machine.spec.forProvider.userData).toString('base64') });
  },
  change: 'Refused',
  limit: 32_768,
  gzips: true,
} as const;

export const MORE_ROWS: KindRow[] = [
  {
    title: 'Hetzner Server (hcloud)',
    kind: 'Server',
    apiVersions: versions('server.hcloud.crossplane.io', 'Cluster', 'v1alpha1'),
    ...HETZNER_SERVER,
  },
  {
    title: 'Linode Instance',
    kind: 'Instance',
    apiVersions: versions('instance.linode.upbound.io', 'Cluster', 'v1alpha1'),
    spec: forProvider({ region: 'de-fra-2', type: 'g6-nanode-1', image: 'linode/ubuntu24.04' }),
    guest: ({ spec }) => ({ userData: base64(spec.forProvider.metadata?.[0]?.userData) }),
    echo(machine) {
      lateInitialise(machine, { label: 'linode1', booted: true });
      observe(machine, { status: 'running' });
    },
    change: 'Refused',
    limit: 16_384,
    gzips: true,
  },
  {
    title: 'Exoscale Instance',
    kind: 'Instance',
    apiVersions: bothScopes('compute.exoscale', 'exoscale.ch'),
    spec: forProvider({
      name: 'web',
      zone: 'ch-gva-2',
      type: 'standard.small',
      templateId: 'ubuntu',
      diskSize: 10,
    }),
    guest: ({ spec }) => ({ userData: base64IfValid(throughTerraform(spec.forProvider.userData)) }),
    echo: (machine) => lateInitialise(machine, { state: 'running' }),
    change: 'Changeable',
    // Fewer than 32,768 characters of base64.
    limit: 24_573,
    gzips: false,
  },
  {
    ...vsphere,
    title: 'vSphere VSphereVirtualMachine',
    kind: 'VSphereVirtualMachine',
    apiVersions: versions('virtualmachine.crossplane.io', 'Cluster', 'v1alpha1'),
  },
  {
    ...vsphere,
    title: 'vSphere VirtualMachine (vspherevm)',
    kind: 'VirtualMachine',
    apiVersions: bothScopes('virtualmachine.vspherevm', 'stuttgart-things.com'),
  },
  {
    title: 'Proxmox EnvironmentFile',
    kind: 'EnvironmentFile',
    apiVersions: bothScopes('virtualenvironmentfile.proxmoxbpg', 'crossplane.io'),
    spec: forProvider({
      contentType: 'snippets',
      datastoreId: 'local',
      nodeName: 'pve',
      sourceRaw: [{ fileName: 'web.yaml' }],
    }),
    guest: ({ spec }) => ({ userData: asIs(throughTerraform(spec.forProvider.sourceRaw?.[0]?.data)) }),
    echo: (file) => lateInitialise(file, { overwrite: true }),
    change: 'Refused',
    limit: 262_144,
    gzips: false,
  },
];

/** It is not built in. Its example teaches it to the function. */
export const WORKSPACE_ROW: KindRow = {
  title: 'OpenTofu Workspace',
  kind: 'Workspace',
  apiVersions: versions('opentofu.m.upbound.io', 'Namespaced', 'v1beta1'),
  spec: forProvider({ source: 'Inline', module: '' }),
  guest: ({ spec }) => ({ userData: asIs(spec.forProvider.varmap?.user_data) }),
  change: 'Restarts',
  limit: 262_144,
  gzips: false,
};
