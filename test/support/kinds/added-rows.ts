// The rows of the kinds that were added after the first release.
import type { Body } from '../wire.js';
import { asIs, base64, throughTerraform } from './decoding.js';
import {
  block,
  forProvider,
  gcpGuest,
  lateInitialise,
  named,
  NOVA,
  observe,
  sha1,
  versions,
  type KindRow,
  type ReadSecret,
} from './row.js';

const gcpVersions = {
  ...versions('compute.gcp.upbound.io', 'Cluster', 'v1beta2'),
  ...versions('compute.gcp.m.upbound.io', 'Namespaced', 'v1beta1'),
};
const azureVersions = {
  ...versions('compute.azure.upbound.io', 'Cluster', 'v1beta1', 'v1beta2'),
  ...versions('compute.azure.m.upbound.io', 'Namespaced', 'v1beta1'),
};
const alphaVersions = (service: string, domain: string) => ({
  ...versions(`${service}.${domain}`, 'Cluster', 'v1alpha1'),
  ...versions(`${service}.m.${domain}`, 'Namespaced', 'v1alpha1'),
});

const osDisk = (apiVersion: string) =>
  block(apiVersion, { caching: 'ReadWrite', storageAccountType: 'Standard_LRS' });
const azureGuest = ({ spec }: Body, secret: ReadSecret) => ({
  userData: base64(named(secret, spec.forProvider.customDataSecretRef)),
});
const terraformText = ({ spec }: Body) => ({ userData: asIs(throughTerraform(spec.forProvider.userData)) });

function echoMetadata(machine: Body, fields: Body) {
  lateInitialise(machine, fields);
  observe(machine, { metadata: { ...machine.spec.forProvider.metadata } });
}

export const ADDED_ROWS: KindRow[] = [
  {
    title: 'GCP InstanceTemplate',
    kind: 'InstanceTemplate',
    apiVersions: gcpVersions,
    spec: forProvider({
      machineType: 'e2-small',
      disk: [{ boot: true, sourceImage: 'ubuntu-os-cloud/ubuntu-2404-lts-amd64' }],
      networkInterface: [{ network: 'default' }],
    }),
    guest: gcpGuest,
    echo: (template) => echoMetadata(template, { project: 'example', name: 'terraform-1' }),
    change: 'RefusingTemplate',
    limit: 262_144,
    gzips: true,
  },
  {
    title: 'GCP InstanceFromTemplate',
    kind: 'InstanceFromTemplate',
    apiVersions: gcpVersions,
    spec: forProvider({ name: 'web', zone: 'europe-west3-a', sourceInstanceTemplate: 'web' }),
    guest: gcpGuest,
    echo: (machine) => echoMetadata(machine, { project: 'example', machineType: 'e2-small' }),
    change: 'Changeable',
    limit: 262_144,
    gzips: true,
  },
  {
    title: 'Azure WindowsVirtualMachine',
    kind: 'WindowsVirtualMachine',
    apiVersions: azureVersions,
    spec: (apiVersion) => ({
      forProvider: { location: 'West Europe', size: 'Standard_B2s', osDisk: osDisk(apiVersion) },
    }),
    guest: azureGuest,
    echo: (machine) => lateInitialise(machine, { computerName: 'web', priority: 'Regular' }),
    change: 'Refused',
    usesSecret: true,
    limit: 65_535,
    gzips: true,
  },
  {
    title: 'Azure LinuxVirtualMachineScaleSet',
    kind: 'LinuxVirtualMachineScaleSet',
    apiVersions: azureVersions,
    spec: (apiVersion) => ({
      forProvider: {
        location: 'West Europe',
        sku: 'Standard_B1s',
        adminUsername: 'azureuser',
        networkInterface: [{ name: 'main', primary: true }],
        osDisk: osDisk(apiVersion),
      },
    }),
    guest: azureGuest,
    echo(scaleSet) {
      lateInitialise(scaleSet, { computerNamePrefix: 'web', upgradeMode: 'Manual' });
      observe(scaleSet, { tags: { ...scaleSet.spec.forProvider.tags } });
    },
    change: 'RestartingTemplate',
    usesSecret: true,
    limit: 65_535,
    gzips: true,
  },
  {
    title: 'AWS Instance (provider-aws)',
    kind: 'Instance',
    apiVersions: versions('ec2.aws.crossplane.io', 'Cluster', 'v1alpha1'),
    spec: forProvider({ region: 'eu-central-1', imageId: 'ami-0123456789abcdef0' }),
    guest: ({ spec }) => ({ userData: base64(spec.forProvider.userData) }),
    echo({ spec: { forProvider } }) {
      forProvider.instanceType ??= 'm1.small';
      forProvider.privateIpAddress ??= '192.0.2.10';
    },
    change: 'Refused',
    limit: 16_384,
    gzips: true,
  },
  {
    title: 'DigitalOcean Droplet',
    kind: 'Droplet',
    apiVersions: alphaVersions('droplet.digitalocean', 'crossplane.io'),
    spec: forProvider({ name: 'web', size: 's-1vcpu-1gb', image: 'ubuntu-24-04-x64' }),
    guest: terraformText,
    echo(machine) {
      lateInitialise(machine, { region: 'fra1' });
      observe(machine, {
        status: 'active',
        userData: sha1(machine.spec.forProvider.userData).toString('hex'),
      });
    },
    change: 'Refused',
    limit: 65_536,
    gzips: false,
  },
  {
    title: 'Scaleway Server',
    kind: 'Server',
    apiVersions: alphaVersions('instance.scaleway', 'upbound.io'),
    spec: forProvider({ type: 'DEV1-S', image: 'ubuntu_noble' }),
    guest: ({ spec: { forProvider, initProvider } }) => ({
      userData: asIs(
        throughTerraform(
          forProvider.cloudInit ?? initProvider?.cloudInit ?? forProvider.userData?.['cloud-init'],
        ),
      ),
    }),
    echo: (machine) => lateInitialise(machine, { state: 'started', zone: 'fr-par-1' }),
    change: 'Changeable',
    limit: 127_998,
    gzips: false,
  },
  {
    title: 'Vultr Instance',
    kind: 'Instance',
    apiVersions: alphaVersions('compute.vultr', 'upbound.io'),
    spec: forProvider({ plan: 'vc2-1c-1gb', region: 'fra', osId: 2284 }),
    guest: terraformText,
    echo(machine) {
      lateInitialise(machine, { hostname: 'vultr.guest' });
      observe(machine, { powerStatus: 'running', userData: machine.spec.forProvider.userData });
    },
    change: 'Refused',
    limit: NOVA,
    gzips: false,
  },
  {
    title: 'OCI Instance',
    kind: 'Instance',
    apiVersions: alphaVersions('compute.oci', 'upbound.io'),
    spec: forProvider({ availabilityDomain: 'AD-1', shape: 'VM.Standard.E4.Flex' }),
    guest: ({ spec }) => ({ userData: base64(spec.forProvider.metadata?.user_data) }),
    echo: (machine) => echoMetadata(machine, { state: 'RUNNING', faultDomain: 'FAULT-DOMAIN-1' }),
    change: 'Refused',
    // 28,000 characters of base64.
    limit: 21_000,
    gzips: true,
  },
];
