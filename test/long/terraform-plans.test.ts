// Holds each kind's `onWrite` to the plans of the Terraform provider that its Crossplane provider is built from.
// Upjet refuses any change that Terraform would make by replacing the resource, and applies the others in place.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { PLANNED } from '../../scripts/generate/kinds-table.js';
import { KINDS } from '../../src/kinds/index.js';
import type { Manifest } from '../real/support/manifests.js';
import { NO_GUID, startOpenTofu } from '../real/support/opentofu.js';

interface Resource {
  type: string;
  /** The attribute that holds the user data. */
  attribute: string;
  /** The least that it needs, with the user data where the function puts it. */
  args(userData: string): Manifest;
  /** What the cloud would have filled in, where its absence would force a replacement. */
  assigned?: Manifest;
}

const [FIRST, SECOND] = ['first', 'second'].map((word) => `#!/bin/sh\necho ${word}\n`);

const awsInstance: Resource = {
  type: 'aws_instance',
  attribute: 'user_data_base64',
  assigned: { security_groups: [], ipv6_addresses: [] },
  args: (userData) => ({
    ami: 'ami-0123456789abcdef0',
    instance_type: 't3.small',
    user_data_base64: btoa(userData),
  }),
};

const gcp = (userData: string) => ({ name: 'web', metadata: { 'user-data': userData } });
const gcpInstance: Resource = {
  type: 'google_compute_instance',
  attribute: 'metadata',
  args: (userData) => ({
    ...gcp(userData),
    zone: 'europe-west3-a',
    machine_type: 'e2-small',
    boot_disk: { initialize_params: { image: 'ubuntu-os-cloud/ubuntu-2404-lts-amd64' } },
    network_interface: { network: 'default' },
  }),
};

const azureNetwork = `/subscriptions/${NO_GUID}/resourceGroups/web/providers/Microsoft.Network`;
const azure = (userData: string) => ({
  name: 'web',
  resource_group_name: 'web',
  location: 'westeurope',
  admin_username: 'azureuser',
  admin_password: 'Not-a-Password-1',
  os_disk: { caching: 'ReadWrite', storage_account_type: 'Standard_LRS' },
  source_image_reference: { publisher: 'example', offer: 'example', sku: 'example', version: 'latest' },
  custom_data: btoa(userData),
});
const azureMachine = (userData: string) => ({
  ...azure(userData),
  size: 'Standard_B1s',
  network_interface_ids: [`${azureNetwork}/networkInterfaces/web`],
});

/** By the kind's title. */
const RESOURCES: Record<string, Resource> = {
  'AWS Instance': awsInstance,
  'AWS LaunchTemplate': {
    type: 'aws_launch_template',
    attribute: 'user_data',
    args: (userData) => ({ name: 'web', user_data: btoa(userData) }),
  },
  'GCP Instance': gcpInstance,
  'GCP InstanceFromTemplate': {
    type: 'google_compute_instance_from_template',
    attribute: 'metadata',
    args: (userData) => ({ ...gcp(userData), zone: 'europe-west3-a', source_instance_template: 'web' }),
  },
  'GCP InstanceTemplate': {
    type: 'google_compute_instance_template',
    attribute: 'metadata',
    args: (userData) => ({
      ...gcp(userData),
      machine_type: 'e2-small',
      disk: { source: 'web' },
      network_interface: { network: 'default' },
    }),
  },
  'Azure LinuxVirtualMachine': {
    type: 'azurerm_linux_virtual_machine',
    attribute: 'custom_data',
    args: azureMachine,
  },
  'Azure WindowsVirtualMachine': {
    type: 'azurerm_windows_virtual_machine',
    attribute: 'custom_data',
    args: azureMachine,
  },
  'Azure LinuxVirtualMachineScaleSet': {
    type: 'azurerm_linux_virtual_machine_scale_set',
    attribute: 'custom_data',
    args: (userData) => ({
      ...azure(userData),
      sku: 'Standard_B1s',
      network_interface: { name: 'main', primary: true, ip_configuration: { name: 'main', primary: true } },
    }),
  },
  'OCI Instance': {
    type: 'oci_core_instance',
    attribute: 'metadata',
    args: (userData) => ({
      availability_domain: 'AD-1',
      compartment_id: 'ocid1.compartment.oc1..test',
      shape: 'VM.Standard.E4.Flex',
      metadata: { user_data: btoa(userData) },
    }),
  },
  'DigitalOcean Droplet': {
    type: 'digitalocean_droplet',
    attribute: 'user_data',
    args: (userData) => ({
      name: 'web',
      region: 'fra1',
      size: 's-1vcpu-1gb',
      image: 'ubuntu-24-04-x64',
      user_data: userData,
    }),
  },
};

let tofu: Awaited<ReturnType<typeof startOpenTofu>>;
beforeAll(async () => {
  tofu = await startOpenTofu();
});
afterAll(() => tofu.stop());

async function expectPlan({ type, attribute, args, assigned }: Resource, replaces: boolean) {
  const { planFor } = await tofu.existing(type, args(FIRST), assigned);
  const { actions, before, after, replace_paths: paths = [] } = await planFor(args(SECOND));

  expect(after[attribute]).not.toEqual(before[attribute]);
  // The causes show that a replacement is for the user data, and not for something that the made-up state lacks.
  const causes = [...new Set(paths.map(([first]: string[]) => first))];
  expect({ actions, causes }).toEqual(
    replaces ? { actions: ['delete', 'create'], causes: [attribute] } : { actions: ['update'], causes: [] },
  );
}

test.each(PLANNED)('%s', (title) =>
  expectPlan(RESOURCES[title], KINDS.find((kind) => kind.title === title).onWrite === 'Refused'),
);

test('an AWS Instance with userDataReplaceOnChange cannot be written to', () => {
  const args = (userData: string) => ({ ...awsInstance.args(userData), user_data_replace_on_change: true });
  return expectPlan({ ...awsInstance, args }, true);
});

test("text in a map, such as a GCP Instance's metadata, is normalised to NFC too", async () => {
  const { attributes } = await tofu.existing(gcpInstance.type, gcpInstance.args('echo a\u037eb'));
  expect(attributes.metadata['user-data']).toBe('echo a;b');
});
