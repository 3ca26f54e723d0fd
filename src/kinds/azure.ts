import { groupOf } from '../model/object.js';
import type { Carrier } from '../model/recipe.js';
import { isSet, type Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import type { Kind, Layout } from './kind.js';
import { asObserved, fixedLayout, type FixedField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  parameter,
  readyAndSynced,
  readyOnceApplied,
} from './managed-resource.js';

const KEY = 'customdata';
const CUSTOM_DATA = forProvider('customDataSecretRef');
const USER_DATA = forProvider('userData');
const groups = bothScopes('compute.azure', 'upbound.io');

const hasExistingDisk = (machine: Value) => isSet(parameter(machine, 'osManagedDiskId'));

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
    unsupported: hasExistingDisk(machine)
      ? 'it has osManagedDiskId, and Azure takes no custom data for an existing disk'
      : undefined,
  };
}

const carrier: Carrier = { form: 'Base64', limit: { bytes: 65_535, counts: 'Content' } };

const common = {
  groups,
  carriers: {
    userData: { ...carrier, windowsScriptAdvice: 'give this Linux machine a shell script or a cloud-config' },
  },
  secretKeys: { userData: KEY },
  needsSecretFirst: true,
  layout: (machine) => layout(machine),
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
  blocksSuccessor: (desired) =>
    hasExistingDisk(desired)
      ? 'it has an existing disk, osManagedDiskId, which is deleted with it'
      : undefined,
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

const windowsWithExtension: Kind = {
  ...virtualMachine,
  title: 'Azure WindowsVirtualMachine',
  kind: 'WindowsVirtualMachine',
  hasSeparateFields: true,
  carriers: { userData: carrier },
};

/** Windows only saves custom data in a file. It takes an extension to run that. */
export const azureWindowsMachine: Kind = {
  ...windowsWithExtension,
  carriers: {
    userData: {
      ...carrier,
      windowsScriptAdvice: 'compose a VirtualMachineExtension that runs C:\\AzureData\\CustomData.bin',
    },
  },
  variant: (_, xr) => (xr.composes('VirtualMachineExtension') ? windowsWithExtension : azureWindowsMachine),
};

// The provider reimages a scale set's instances one by one. Custom data is never in the status, so a tag that names
// its Secret is written with it, to show when that has finished.
const TAG = ['tags', 'userdata-secret'];

function scaleSetLayout(scaleSet: Value): Layout {
  const content = layout(scaleSet);
  const path = forProvider(...TAG);
  return {
    ...content,
    write: (delivery) => [...content.write(delivery), { path, value: delivery.secret?.name }],
    hold: (observed) => [...content.hold(observed), asObserved(path, observed)],
  };
}

export const azureScaleSet: Kind = {
  ...common,
  title: 'Azure LinuxVirtualMachineScaleSet',
  kind: 'LinuxVirtualMachineScaleSet',
  noun: 'scale set',
  role: 'Template',
  onWrite: 'Restarts',
  hasSeparateFields: true,
  layout: scaleSetLayout,
  ...readyOnceApplied(readyAndSynced, [TAG]),
};
