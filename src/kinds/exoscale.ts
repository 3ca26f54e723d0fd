import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  readyWhile,
  switchedOn,
} from './managed-resource.js';

const layout = fixedLayout([inlineField('userData', forProvider('userData'), 'Base64IfValid')]);

export const exoscaleInstance: Kind = {
  title: 'Exoscale Instance',
  kind: 'Instance',
  groups: bothScopes('compute.exoscale', 'exoscale.ch'),
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Accepted',
  carriers: {
    userData: {
      // The field takes base64 too. But Terraform's Exoscale provider before 0.69.3 reads it back decoded, finds a
      // difference, and updates the instance again and again.
      form: 'Text',
      stripsAllBase64: true,
      limit: { bytes: 32_767, counts: 'Base64' },
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
  },
  cloudAssignsId: true,
  layout: () => layout,
  address: atProvider('publicIpAddress'),
  pollsSlowly: true,
  ...withAttachments([]),
  ...readyWhile('state', 'running', ['stopped']),
  blocks: (instance, act) => (act === 'Delete' ? switchedOn(instance, 'destroyProtected') : undefined),
  exclusiveField: findParameter(
    'blockStorageVolumeIds',
    'blockStorageVolumeIdsRefs',
    'blockStorageVolumeIdsSelector',
    'networkInterface.ipAddress',
  ),
};
