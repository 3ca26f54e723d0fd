// The virtual machine of the providers that are built from Terraform's vSphere provider.
import { isSet, type Path, type Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import type { Kind, Layout } from './kind.js';
import { asObserved, fixedLayout, INLINE_LIMIT, inlineField, VAPP_PROPERTY_LIMIT } from './layouts.js';
import {
  atProvider,
  bothScopes,
  forProvider,
  parameter,
  readyOnceApplied,
  readyWhile,
} from './managed-resource.js';
import { textIsOneOf } from './search.js';

/** A key that a guest reads, and the key beside it that names its encoding. Without one it is always base64. */
interface Slot {
  readonly path: Path;
  readonly encoding?: Path;
}

const slot = (map: Path, key: string): Slot => ({
  path: [...map, key],
  encoding: [...map, `${key}.encoding`],
});

const IGNITION_KEY = 'guestinfo.ignition.config.data';
const EXTRA_CONFIG = forProvider('extraConfig');
const PROPERTIES = forProvider('vapp', 0, 'properties');
const GUEST_INFO = {
  cloudInit: slot(EXTRA_CONFIG, 'guestinfo.userdata'),
  ignition: slot(EXTRA_CONFIG, IGNITION_KEY),
};
/** An image that was made from an OVF may read only these. Just the Composition knows that, and shows it by having the key. */
const VAPP: typeof GUEST_INFO = {
  cloudInit: { path: [...PROPERTIES, 'user-data'] },
  ignition: slot(PROPERTIES, IGNITION_KEY),
};

const PARAMETERS = [VAPP, GUEST_INFO]
  .flatMap(Object.values<Slot>)
  .map(({ path }) => path.slice(forProvider().length));

const vappSlots = (machine: Value): Slot[] =>
  Object.values(VAPP).filter(({ path }) => isSet(machine.at(path)));

function layoutOf(machine: Value, agent: keyof typeof GUEST_INFO): Layout {
  const inVapp = vappSlots(machine);
  const slots = [...inVapp, ...Object.values(GUEST_INFO)];
  const target = inVapp.includes(VAPP[agent]) ? VAPP[agent] : GUEST_INFO[agent];
  const content = fixedLayout(
    slots.map((it) => {
      const isEncoded = !it.encoding || /b(ase)?64$/.test(machine.at(it.encoding).text() ?? '');
      const field = inlineField('userData', it.path, isEncoded ? 'Base64OrPlain' : undefined);
      return it === target ? field : { ...field, takes: undefined };
    }),
    slots.flatMap(({ encoding }) => (encoding ? [encoding] : [])),
  );
  return {
    ...content,
    write(delivery) {
      const layers = delivery.payloads.userData?.layers;
      const value = layers && (layers.includes('gzip') ? 'gzip+base64' : 'base64');
      return [...content.write(delivery), ...(target.encoding ? [{ path: target.encoding, value }] : [])];
    },
    // The Composition may have stopped naming the vApp key that the live machine has.
    hold: (observed) => [
      ...content.hold(observed),
      ...(vappSlots(observed).length > inVapp.length ? [asObserved(forProvider('vapp'), observed)] : []),
    ],
  };
}

type Identity = Pick<Kind, 'title' | 'kind' | 'groups' | 'lacksManagementPolicies' | 'blocks'>;

function formOf(identity: Identity, onWrite: Kind['onWrite'], limit = INLINE_LIMIT): Kind {
  const kind: Kind = {
    ...identity,
    noun: 'machine',
    role: 'Machine',
    onWrite,
    carriers: { userData: { form: 'Base64', limit, windowsAgent: 'cloudbase-init' } },
    cloudAssignsId: true,
    hasSeparateFields: true,
    layout: (machine) => layoutOf(machine, 'cloudInit'),
    forContent: (_, { userData }) => (userData?.agent === 'Ignition' ? withIgnition : undefined),
    address: atProvider('defaultIpAddress'),
    pollsSlowly: true,
    ...withAttachments([]),
    ...readyOnceApplied(readyWhile('powerState', 'on'), PARAMETERS, ['name']),
    // The name is required, and must be unique in its folder.
    exclusiveField: () => forProvider('name'),
  };
  const withIgnition: Kind = { ...kind, layout: (machine) => layoutOf(machine, 'ignition') };
  return kind;
}

/** The provider restarts a machine for any new vApp property, and for new extraConfig unless it is told not to. */
function vsphereKind(identity: Identity): Kind {
  const usual = formOf(identity, 'Restarts');
  const withoutReboot = formOf(identity, 'Accepted');
  const inVapp = formOf(identity, 'Restarts', VAPP_PROPERTY_LIMIT);
  return {
    ...usual,
    variant(machine) {
      if (vappSlots(machine).length > 0) return inVapp;
      return parameter(machine, 'extraConfigRebootRequired').json() === false ? withoutReboot : usual;
    },
  };
}

export const vsphereMachine = vsphereKind({
  title: 'vSphere VSphereVirtualMachine',
  kind: 'VSphereVirtualMachine',
  groups: { 'virtualmachine.crossplane.io': 'Cluster' },
  lacksManagementPolicies: true,
  blocks(machine, act) {
    const policy = machine.at(['spec', 'managementPolicy']);
    if (textIsOneOf(policy, 'observeonly')) return 'its managementPolicy is ObserveOnly';
    return act === 'Delete' && textIsOneOf(policy, 'orphanondelete')
      ? 'its managementPolicy is OrphanOnDelete'
      : undefined;
  },
});

export const vspherevmMachine = vsphereKind({
  title: 'vSphere VirtualMachine (vspherevm)',
  kind: 'VirtualMachine',
  groups: bothScopes('virtualmachine.vspherevm', 'stuttgart-things.com'),
});
