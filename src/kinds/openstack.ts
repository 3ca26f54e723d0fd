import { API_GROUP } from '../model/names.js';
import { annotationOf, conditionStatus, nonEmpty } from '../model/object.js';
import type { Carrier } from '../model/recipe.js';
import { isSet, type Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import { keepsExisting } from './existing-parts.js';
import type { Kind } from './kind.js';
import { asObserved, fixedLayout, inlineField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  orReference,
  readyWhile,
} from './managed-resource.js';
import { falseCondition, stateClause } from './readiness.js';
import { findField, textIsOneOf } from './search.js';

// Both controllers call Nova through gophercloud, which encodes only what is not base64 already.
const nova: Omit<Carrier, 'form'> = {
  limit: { bytes: 65_535, counts: 'Base64' },
  guessesBase64: true,
  windowsAgent: 'cloudbase-init',
};

const instanceLayout = fixedLayout([inlineField('userData', forProvider('userData'), 'Base64IfValid')]);
const groups = bothScopes('compute.openstack', 'crossplane.io');

export const openstackInstance: Kind = {
  title: 'OpenStack InstanceV2',
  kind: 'InstanceV2',
  groups,
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  carriers: { userData: { ...nova, form: 'TextOrBase64', viaTerraform: true } },
  cloudAssignsId: true,
  layout: () => instanceLayout,
  address: atProvider('accessIpV4'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'VolumeAttachV2', groups, field: 'instanceId' },
    { kind: 'InterfaceAttachV2', groups, field: 'instanceId' },
    { kind: 'FloatingipAssociateV2', groups, field: 'instanceId' },
  ]),
  // Upjet late-initialises a failed server's "error" into the spec, so spec and status agreeing is not enough.
  ...readyWhile('powerState', 'active', ['shutoff', 'paused', 'shelved_offloaded']),
  blocksSuccessor: keepsExisting({
    block: 'blockDevice',
    exists: (device) => device.at(['sourceType']).text() === 'volume',
    flag: 'deleteOnTermination',
    isDeletedByDefault: false,
    what: 'an existing volume',
  }),
  exclusiveField: findParameter(...orReference('network.port'), 'network.fixedIpV4', 'network.fixedIpV6', [
    'blockDevice.sourceType',
    (type) => type.text() === 'volume',
  ]),
};

const RESOURCE = ['spec', 'resource'];
const PORTS = [...RESOURCE, 'ports'];

const serverLayout = fixedLayout([
  {
    channel: 'userData',
    path: [...RESOURCE, 'userData'],
    encoding: 'Base64IfValid',
    refers: { to: 'Secret', nameAt: ['secretRef'], keys: ['value'] },
    takes: (_, secret) => ({ secretRef: secret?.name }),
  },
]);

// An ORC Server must name at least one Port, and Nova binds a port to one server at a time. So CreateFirst
// needs a second set of Ports, which this annotation lists. Each successor gets the set that is free.
const SPARE_PORTS = `${API_GROUP}/spare-ports`;

const sparePorts = (desired: Value): string[] => annotationOf(desired, SPARE_PORTS)?.match(/[^\s,]+/g) ?? [];

function usesAnyPort(server: Value, names: readonly string[]): boolean {
  const wanted = new Set(names);
  return server
    .at(PORTS)
    .items()
    .some((port) => wanted.has(port.at(['portRef']).text() ?? ''));
}

export const orcServer: Kind = {
  title: 'ORC Server',
  kind: 'Server',
  groups: { 'openstack.k-orc.cloud': 'Namespaced' },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  carriers: { userData: { ...nova, form: 'Binary' } },
  secretKeys: { userData: 'value' },
  lacksManagementPolicies: true,
  // The CRD allows spec.import only on an unmanaged Server, which may not have spec.resource.
  isImported: (server) => isSet(server.at(['spec', 'import'])),
  layout: (server) => ({
    ...serverLayout,
    hold: (observed) => [
      ...serverLayout.hold(observed),
      ...(usesAnyPort(observed, sparePorts(server)) ? [asObserved(PORTS, observed)] : []),
    ],
  }),
  address: ['status', 'resource', 'interfaces', 0, 'fixedIPs', 0, 'ipAddress'],
  cloudIdOf: (observed) => nonEmpty(observed.at(['status', 'id'])),
  ready: (observed) => conditionStatus(observed, 'Available') === 'True',
  trouble(observed) {
    const state = observed.at(['status', 'resource', 'status']);
    const wrongState = textIsOneOf(state, 'active') ? undefined : stateClause('its status in Nova', state);
    return wrongState ?? falseCondition(observed, 'Available');
  },
  blocks(server) {
    if (textIsOneOf(server.at(['spec', 'managementPolicy']), 'unmanaged'))
      return 'its managementPolicy is unmanaged';
    if (textIsOneOf(server.at(['spec', 'managedOptions', 'onDelete']), 'detach'))
      return 'its onDelete is detach';
    return undefined;
  },
  exclusiveField(desired) {
    const spare = sparePorts(desired);
    const hasTwoSets = spare.length > 0 && !usesAnyPort(desired, spare);
    // ORC adopts a Nova server of the same name, so a successor with a fixed name would be the old machine.
    return findField(desired, RESOURCE, ['name', 'bootVolume', 'volumes', ...(hasTwoSets ? [] : ['ports'])]);
  },
  successorEdits(desired, old) {
    const spare = sparePorts(desired);
    if (spare.length === 0 || usesAnyPort(old, spare)) return [];
    return [{ path: PORTS, value: spare.map((portRef) => ({ portRef })) }];
  },
};
