import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import { atProvider, bothScopes, findParameter, forProvider, readyWhile } from './managed-resource.js';

const layout = fixedLayout([inlineField('userData', forProvider('userData'))]);

export const digitalOceanDroplet: Kind = {
  title: 'DigitalOcean Droplet',
  kind: 'Droplet',
  groups: bothScopes('droplet.digitalocean', 'crossplane.io'),
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  carriers: {
    userData: {
      form: 'Text',
      limit: { bytes: 65_536, counts: 'Field' },
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
  },
  cloudAssignsId: true,
  layout: () => layout,
  address: atProvider('ipv4Address'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'Attachment', groups: bothScopes('volume.digitalocean', 'crossplane.io'), field: 'dropletId' },
    {
      kind: 'IPAssignment',
      groups: bothScopes('networking.digitalocean', 'crossplane.io'),
      field: 'dropletId',
    },
    {
      kind: 'IPv6Assignment',
      groups: bothScopes('networking.digitalocean', 'crossplane.io'),
      field: 'dropletId',
    },
  ]),
  ...readyWhile('status', 'active'),
  exclusiveField: findParameter('volumeIds'),
};
