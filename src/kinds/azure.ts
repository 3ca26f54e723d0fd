import { groupOf } from '../model/object.js';
import { isSet, type Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import type { Kind, Layout } from './kind.js';
import { fixedLayout, type FixedField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  parameter,
  readyAndSynced,
} from './managed-resource.js';

const KEY = 'customdata';
const CUSTOM_DATA = forProvider('customDataSecretRef');
const USER_DATA = forProvider('userData');
const groups = bothScopes('compute.azure', 'upbound.io');

/**
 * What cloud-init calls user data, Azure calls custom data. Azure's own `userData` is a separate document for
 * applications, so it passes through unless `readsUserData` makes it a declaration.
 */
function layout(machine: Value, readsUserData = false): Layout {
  const namesNamespace = groups[groupOf(machine)] === 'Cluster';
  const customData: FixedField = {
    channel: 'userData',
    path: CUSTOM_DATA,
    encoding: 'Base64OrPlain',
    refers: { to: 'Secret', keys: [] },
    takes: (_, secret) => ({
      name: secret?.name,
      namespace: namesNamespace ? secret?.namespace : undefined,
      key: KEY,
    }),
  };
  const userData: FixedField = { channel: 'userData', path: USER_DATA, encoding: 'Base64OrPlain' };
  return {
    ...fixedLayout(readsUserData ? [customData, userData] : [customData]),
    unrelated: [USER_DATA],
    unsupported: isSet(parameter(machine, 'osManagedDiskId'))
      ? 'it has osManagedDiskId, and Azure takes no custom data for an existing disk'
      : undefined,
  };
}

const common = {
  groups,
  carriers: { userData: { form: 'Base64', limit: { bytes: 65_535, counts: 'Content' } } },
  secretKeys: { userData: KEY },
  needsSecretFirst: true,
  layout,
  pollsSlowly: true,
  ...readyAndSynced,
} satisfies Partial<Kind>;

const virtualMachine = {
  ...common,
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  address: atProvider('privateIpAddress'),
  ...withAttachments([
    { kind: 'VirtualMachineDataDiskAttachment', groups, field: 'virtualMachineId' },
    { kind: 'VirtualMachineExtension', groups, field: 'virtualMachineId' },
  ]),
  exclusiveField: findParameter(
    'networkInterfaceIds',
    'networkInterfaceIdsRefs',
    'networkInterfaceIdsSelector',
    'osDisk.name',
  ),
} satisfies Partial<Kind>;

export const azureLinuxMachine: Kind = {
  ...virtualMachine,
  title: 'Azure LinuxVirtualMachine',
  kind: 'LinuxVirtualMachine',
  // cloud-init falls back to userData when there is no custom data.
  layout: (machine) => layout(machine, !isSet(machine.at(CUSTOM_DATA))),
};

export const azureWindowsMachine: Kind = {
  ...virtualMachine,
  title: 'Azure WindowsVirtualMachine',
  kind: 'WindowsVirtualMachine',
  addedIn: 2,
};

export const azureScaleSet: Kind = {
  ...common,
  title: 'Azure LinuxVirtualMachineScaleSet',
  kind: 'LinuxVirtualMachineScaleSet',
  addedIn: 2,
  noun: 'scale set',
  role: 'Template',
  // After it updates the scale set, the provider reimages the instances.
  onWrite: 'Restarts',
};
