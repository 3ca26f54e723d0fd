import type { Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  parameter,
  readyWhile,
} from './managed-resource.js';
import type { FieldPattern } from './search.js';

const layout = fixedLayout([inlineField('userData', forProvider('metadata', 'user_data'), 'Base64OrPlain')]);

const BOOT_VOLUME: FieldPattern = ['sourceDetails.sourceType', (type) => type.text() === 'bootVolume'];

const preservesBootVolume = (instance: Value) => parameter(instance, 'preserveBootVolume').json() === true;

export const ociInstance: Kind = {
  title: 'OCI Instance',
  kind: 'Instance',
  groups: bothScopes('compute.oci', 'upbound.io'),
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  // All of the metadata may be 32,000 bytes. This leaves 4,000 for SSH keys and the rest.
  carriers: {
    userData: { form: 'Base64', limit: { bytes: 28_000, counts: 'Field' }, windowsAgent: 'cloudbase-init' },
  },
  cloudAssignsId: true,
  hasSeparateFields: true,
  layout: () => layout,
  address: atProvider('privateIp'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'VolumeAttachment', groups: bothScopes('blockstorage.oci', 'upbound.io'), field: 'instanceId' },
    { kind: 'VnicAttachment', groups: bothScopes('networking.oci', 'upbound.io'), field: 'instanceId' },
  ]),
  ...readyWhile('state', 'running', ['stopped']),
  blocksSuccessor: (desired, live = desired) =>
    findParameter(BOOT_VOLUME)(desired) && ![desired, live].every(preservesBootVolume)
      ? 'it starts from an existing boot volume, which is deleted with it unless preserveBootVolume is set'
      : undefined,
  exclusiveField: findParameter(
    'hostnameLabel',
    'createVnicDetails.hostnameLabel',
    'createVnicDetails.privateIp',
    'launchVolumeAttachments.volumeId',
    BOOT_VOLUME,
  ),
};
