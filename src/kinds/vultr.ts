import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import { atProvider, bothScopes, findParameter, forProvider, readyWhile } from './managed-resource.js';

const layout = fixedLayout([inlineField('userData', forProvider('userData'))]);

export const vultrInstance: Kind = {
  title: 'Vultr Instance',
  kind: 'Instance',
  groups: bothScopes('compute.vultr', 'upbound.io'),
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  // The provider states no limit. It sends base64, so this assumes the 65,535 characters that OpenStack allows.
  carriers: {
    userData: {
      form: 'Text',
      limit: { bytes: 65_535, counts: 'Base64' },
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
  },
  cloudAssignsId: true,
  layout: () => layout,
  address: atProvider('mainIp'),
  pollsSlowly: true,
  ...withAttachments([]),
  ...readyWhile('powerStatus', 'running'),
  exclusiveField: findParameter('reservedIpId'),
};
