// One row for each kind. Every suite that says "each kind" runs over this table.
import type { Body } from '../wire.js';
import { ADDED_ROWS } from './added-rows.js';
import { asIs, base64, base64IfValid, everyBase64LayerOff, inNfc, throughTerraform } from './decoding.js';
import { HETZNER_SERVER, MORE_ROWS } from './more-rows.js';
import {
  awsVersions,
  block,
  device,
  forProvider,
  gcpGuest,
  lateInitialise,
  MIB,
  named,
  NOVA,
  observe,
  sha1,
  versions,
  type KindRow,
} from './row.js';

export type { Guest, KindRow, ReadSecret, Scope } from './row.js';

export const KIND_ROWS: KindRow[] = [
  {
    title: 'Equinix Device (native)',
    kind: 'Device',
    apiVersions: versions('server.metal.equinix.com', 'Cluster', 'v1alpha2'),
    spec: device,
    guest: ({ spec: { forProvider } }) => ({
      userData: asIs(forProvider.userdata),
      customData: asIs(forProvider.customData),
    }),
    echo({ spec: { forProvider } }, { userData }) {
      forProvider.userdata ??= userData?.toString() ?? '';
    },
    change: 'Harmless',
    otherChannel: 'customData',
    limit: 262_144,
    gzips: false,
  },
  {
    title: 'Equinix Device (jet)',
    kind: 'Device',
    apiVersions: versions('metal.equinix.jet.crossplane.io', 'Cluster', 'v1alpha1'),
    spec: device,
    guest: ({ spec: { forProvider } }, secret) => ({
      userData: asIs(throughTerraform(named(secret, forProvider.userDataSecretRef))),
      customData: asIs(throughTerraform(named(secret, forProvider.customDataSecretRef))),
    }),
    echo: (machine) => lateInitialise(machine, { billingCycle: 'hourly', hostname: 'device' }),
    change: 'Refused',
    usesSecret: true,
    otherChannel: 'customData',
    limit: MIB,
    gzips: false,
  },
  {
    title: 'OpenStack InstanceV2',
    kind: 'InstanceV2',
    apiVersions: {
      ...versions('compute.openstack.crossplane.io', 'Cluster', 'v1alpha1'),
      ...versions('compute.openstack.m.crossplane.io', 'Namespaced', 'v1alpha1'),
    },
    spec: forProvider({ name: 'web', flavorName: 'm1.small', imageName: 'ubuntu-24.04' }),
    guest: ({ spec }) => ({ userData: base64IfValid(inNfc(spec.forProvider.userData)) }),
    echo(machine) {
      // The power state is the cloud's, so a server that failed to build gets "error" in its spec.
      const powerState = machine.status?.atProvider?.powerState ?? 'active';
      lateInitialise(machine, { powerState, availabilityZone: 'nova', imageId: 'f2d1b9a4-ubuntu' });
      observe(machine, { powerState, userData: sha1(machine.spec.forProvider.userData).toString('hex') });
    },
    change: 'Refused',
    limit: NOVA,
    gzips: true,
  },
  {
    title: 'ORC Server',
    kind: 'Server',
    apiVersions: versions('openstack.k-orc.cloud', 'Namespaced', 'v1alpha1'),
    spec: () => ({
      cloudCredentialsRef: { cloudName: 'openstack', secretName: 'clouds' },
      resource: { imageRef: 'ubuntu', flavorRef: 'small', ports: [{ portRef: 'web' }] },
    }),
    guest: ({ spec }, secret) => ({
      userData: base64IfValid(secret(spec.resource.userData?.secretRef, 'value')),
    }),
    change: 'Refused',
    usesSecret: true,
    limit: NOVA,
    gzips: true,
  },
  {
    title: 'VM Operator VirtualMachine',
    kind: 'VirtualMachine',
    apiVersions: versions(
      'vmoperator.vmware.com',
      'Namespaced',
      ...[1, 2, 3, 4, 5, 6].map((n) => `v1alpha${n}`),
    ),
    spec: () => ({ className: 'best-effort-small', imageName: 'ubuntu-24.04' }),
    guest({ apiVersion, spec: { vmMetadata, bootstrap } }, secret) {
      const property = (key: string) =>
        bootstrap?.vAppConfig?.properties?.find((it) => it.key === key)?.value;
      const ignition = named(secret, property('guestinfo.ignition.config.data')?.from);
      const isEncoded = property('guestinfo.ignition.config.data.encoding')?.value === 'base64';
      if (ignition) return { userData: isEncoded ? base64(ignition) : ignition };
      const v1alpha1 = vmMetadata?.transport === 'CloudInit' ? vmMetadata.secretName : undefined;
      const value = apiVersion.endsWith('/v1alpha1')
        ? secret(v1alpha1, 'user-data')
        : named(secret, bootstrap?.cloudInit?.rawCloudConfig);
      return { userData: everyBase64LayerOff(value) };
    },
    change: 'Changeable',
    usesSecret: true,
    limit: MIB,
    gzips: true,
  },
  {
    title: 'AWS Instance',
    kind: 'Instance',
    apiVersions: awsVersions,
    spec: forProvider({ region: 'eu-central-1', instanceType: 't3.small' }),
    guest: ({ spec: { forProvider, initProvider } }) => ({
      userData:
        base64IfValid(inNfc(forProvider.userData ?? initProvider?.userData)) ??
        base64(forProvider.userDataBase64),
    }),
    echo(machine) {
      lateInitialise(machine, {
        availabilityZone: 'eu-central-1a',
        tenancy: 'default',
      });
      observe(machine, { privateIp: '192.0.2.10', userDataBase64: machine.spec.forProvider.userDataBase64 });
    },
    change: 'Restarts',
    limit: 16_384,
    gzips: true,
  },
  {
    title: 'AWS LaunchTemplate',
    kind: 'LaunchTemplate',
    apiVersions: awsVersions,
    spec: forProvider({ region: 'eu-central-1', instanceType: 't3.small' }),
    guest: ({ spec }) => ({ userData: base64(spec.forProvider.userData) }),
    echo(machine) {
      lateInitialise(machine, { name: 'terraform-1' });
      observe(machine, { userData: machine.spec.forProvider.userData, latestVersion: 1 });
    },
    change: 'Template',
    limit: 16_384,
    gzips: true,
  },
  {
    title: 'GCP Instance',
    kind: 'Instance',
    apiVersions: {
      ...versions('compute.gcp.upbound.io', 'Cluster', 'v1beta2'),
      ...versions('compute.gcp.m.upbound.io', 'Namespaced', 'v1beta1'),
    },
    spec: forProvider({
      zone: 'europe-west3-a',
      machineType: 'e2-small',
      bootDisk: { initializeParams: { image: 'ubuntu-os-cloud/ubuntu-2404-lts-amd64' } },
      networkInterface: [{ network: 'default' }],
      metadata: { 'enable-oslogin': 'TRUE' },
    }),
    guest: gcpGuest,
    echo(machine) {
      lateInitialise(machine, { project: 'example' });
      observe(machine, { metadata: { ...machine.spec.forProvider.metadata } });
    },
    change: 'Changeable',
    limit: 262_144,
    gzips: true,
  },
  {
    title: 'Azure LinuxVirtualMachine',
    kind: 'LinuxVirtualMachine',
    apiVersions: {
      ...versions('compute.azure.upbound.io', 'Cluster', 'v1beta1', 'v1beta2'),
      ...versions('compute.azure.m.upbound.io', 'Namespaced', 'v1beta1'),
    },
    spec: (apiVersion) => ({
      forProvider: {
        location: 'West Europe',
        size: 'Standard_B1s',
        osDisk: block(apiVersion, { caching: 'ReadWrite', storageAccountType: 'Standard_LRS' }),
      },
    }),
    guest: ({ spec: { forProvider } }, secret) => ({
      userData: base64(named(secret, forProvider.customDataSecretRef) ?? forProvider.userData),
    }),
    echo: (machine) => lateInitialise(machine, { computerName: 'web', priority: 'Regular' }),
    change: 'Refused',
    usesSecret: true,
    limit: 65_535,
    gzips: true,
  },
  {
    title: 'Hetzner Server',
    kind: 'Server',
    apiVersions: {
      ...versions('server.hetzner.crossplane.io', 'Cluster', 'v1alpha1'),
      ...versions('server.hetzner.m.crossplane.io', 'Namespaced', 'v1alpha1'),
    },
    ...HETZNER_SERVER,
  },
  {
    title: 'KubeVirt VirtualMachine',
    kind: 'VirtualMachine',
    apiVersions: versions('kubevirt.io', 'Namespaced', 'v1'),
    spec: () => ({
      runStrategy: 'Always',
      template: {
        spec: {
          domain: { devices: { disks: [{ name: 'root', disk: { bus: 'virtio' } }] } },
          volumes: [{ name: 'root', persistentVolumeClaim: { claimName: 'web-root' } }],
        },
      },
    }),
    guest({ spec: { template } }, secret) {
      // KubeVirt gives a disk to each volume that has none, so every volume is attached.
      const source =
        template.spec.volumes.map((it) => it.cloudInitNoCloud ?? it.cloudInitConfigDrive).find(Boolean) ?? {};
      const read = (channel: string, reference?: Body) =>
        secret(reference?.name, channel.toLowerCase()) ??
        secret(reference?.name, channel) ??
        asIs(source[channel]) ??
        base64(source[`${channel}Base64`]);
      const sysprep = template.spec.volumes.find((it) => it.sysprep)?.sysprep.secret;
      return {
        userData: read('userData', source.secretRef) ?? secret(sysprep?.name, 'autounattend.xml'),
        networkData: read('networkData', source.networkDataSecretRef),
      };
    },
    echo({ spec: { template } }) {
      template.spec.domain.machine ??= { type: 'q35' };
    },
    change: 'Changeable',
    usesSecret: true,
    otherChannel: 'networkData',
    limit: MIB,
    gzips: true,
  },
  {
    title: 'Metal3 BareMetalHost',
    kind: 'BareMetalHost',
    apiVersions: versions('metal3.io', 'Namespaced', 'v1alpha1'),
    spec: () => ({ online: true, image: { url: 'https://images.example.org/ubuntu-24.04.qcow2' } }),
    guest({ spec }, secret) {
      const read = (key: string) =>
        secret(spec[key]?.name, key, spec[key]?.namespace) ??
        secret(spec[key]?.name, 'value', spec[key]?.namespace);
      return { userData: read('userData'), networkData: read('networkData') };
    },
    change: 'Changeable',
    usesSecret: true,
    otherChannel: 'networkData',
    limit: MIB,
    gzips: false,
  },
  ...ADDED_ROWS,
  ...MORE_ROWS,
];

export const CUSTOM_ROW: KindRow = {
  title: 'A kind from the input',
  kind: 'Box',
  apiVersions: versions('example.org', 'Namespaced', 'v1'),
  spec: forProvider({ size: 'small' }),
  guest: ({ spec }) => ({ userData: base64(spec.forProvider.cloudInit) }),
  change: 'Changeable',
  limit: 24_576,
  gzips: true,
  input: {
    kinds: [
      {
        group: 'example.org',
        kind: 'Box',
        fieldPath: 'spec.forProvider.cloudInit',
        encoding: 'Base64',
        maxBytes: 32_768,
      },
    ],
  },
};

export const OBJECT_VERSIONS = {
  ...versions('kubernetes.crossplane.io', 'Cluster', 'v1alpha1', 'v1alpha2'),
  ...versions('kubernetes.m.crossplane.io', 'Namespaced', 'v1alpha1'),
};
