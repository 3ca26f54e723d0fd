import type { Channel } from '../model/channel.js';
import type { Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, INLINE_LIMIT, inlineField, SECRET_LIMIT, type FixedField } from './layouts.js';
import {
  atProvider,
  findParameter,
  forProvider,
  readyAndSynced,
  readyWhile,
  switchedOn,
} from './managed-resource.js';

/** Any other value names one particular reserved server. */
const isOneServer = (reservation: Value) => !['', 'next-available'].includes(reservation.text() ?? '');

const nativeLayout = fixedLayout([
  // Listed first because the provider late-initialises it with the content that the device really got.
  inlineField('userData', forProvider('userdata')),
  { channel: 'userData', path: forProvider('userdataRef'), refers: { to: 'Either', keys: ['cloud-init'] } },
  inlineField('customData', forProvider('customData')),
]);

export const equinixDevice: Kind = {
  title: 'Equinix Device (native)',
  kind: 'Device',
  groups: { 'server.metal.equinix.com': 'Cluster' },
  carriers: {
    userData: { form: 'Text', limit: INLINE_LIMIT, windowsAgent: 'cloudbase-init' },
    customData: { form: 'Text', limit: INLINE_LIMIT },
  },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Harmless',
  cloudAssignsId: true,
  lacksManagementPolicies: true,
  layout: () => nativeLayout,
  address: atProvider('ipv4'),
  ...withAttachments([
    { kind: 'Assignment', groups: { 'ports.metal.equinix.com': 'Cluster' }, field: 'deviceId' },
  ]),
  ...readyAndSynced,
  blocks: (device) => switchedOn(device, 'locked'),
  exclusiveField: findParameter(['hardwareReservationID', isOneServer], 'ipAddresses.ip_reservations'),
};

const secretKeys = { userData: 'userdata', customData: 'customdata' };

const secretRef = (channel: Channel & keyof typeof secretKeys): FixedField => ({
  channel,
  path: forProvider(`${channel}SecretRef`),
  refers: { to: 'Secret', keys: [] },
  takes: (_, secret) => ({ ...secret, key: secretKeys[channel] }),
});

const jetLayout = fixedLayout([secretRef('userData'), secretRef('customData')]);
const jetGroups = { 'metal.equinix.jet.crossplane.io': 'Cluster' } as const;
const REINSTALL = forProvider('reinstall');
const setsReinstall = (device: Value) => findParameter('reinstall.enabled')(device) !== undefined;

export const jetEquinixDevice: Kind = {
  title: 'Equinix Device (jet)',
  kind: 'Device',
  groups: jetGroups,
  carriers: {
    userData: {
      form: 'Text',
      limit: SECRET_LIMIT,
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
    customData: {
      form: 'Text',
      limit: SECRET_LIMIT,
      viaTerraform: true,
      terraformTemplate: true,
      demands: 'JsonObject',
    },
  },
  secretKeys,
  needsSecretFirst: true,
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  cloudAssignsId: true,
  layout: () => jetLayout,
  address: atProvider('accessPublicIpv4'),
  updatedAt: atProvider('updated'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'IPAttachment', groups: jetGroups, field: 'deviceId' },
    { kind: 'PortVlanAttachment', groups: jetGroups, field: 'deviceId' },
    { kind: 'BGPSession', groups: jetGroups, field: 'deviceId' },
    { kind: 'DeviceNetworkType', groups: jetGroups, field: 'deviceId' },
  ]),
  ...readyWhile('state', 'active'),
  blocks: (device) => switchedOn(device, 'locked'),
  exclusiveField: findParameter(['hardwareReservationId', isOneServer], 'ipAddress.reservationIds'),
  reinstall(desired, observed, enabled = true) {
    // Left out, the option would be late-initialised from the provider's state, where it is still on.
    if (!enabled && (setsReinstall(desired) || !setsReinstall(observed))) return [];
    // Before v0.8 the provider had a list of one object here, under the same API version.
    const options = desired.at(REINSTALL);
    if (options.items().length > 0) return [{ path: [...REINSTALL, 0, 'enabled'], value: enabled }];
    const listed = options.type === 'list' || observed.at(REINSTALL).type === 'list';
    return [
      listed
        ? { path: REINSTALL, value: [{ enabled }] }
        : { path: [...REINSTALL, 'enabled'], value: enabled },
    ];
  },
};
