import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import { atProvider, bothScopes, forProvider, readyWhile, switchedOn } from './managed-resource.js';

const layout = fixedLayout([inlineField('userData', forProvider('userData'), 'Base64IfValid')]);
const groups = bothScopes('server.hetzner', 'crossplane.io');

export const hetznerServer: Kind = {
  title: 'Hetzner Server',
  kind: 'Server',
  groups,
  carriers: {
    userData: {
      form: 'TextOrBase64',
      cloudInitDecodes: true,
      limit: { bytes: 32_768, counts: 'Field' },
      // cloud-init's Hetzner datasource decodes whatever is valid base64.
      guessesBase64: true,
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
  },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  cloudAssignsId: true,
  layout: () => layout,
  address: atProvider('ipv4Address'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'IPAssignment', groups, field: 'serverId' },
    { kind: 'Network', groups, field: 'serverId' },
    {
      kind: 'BalancerTarget',
      groups: bothScopes('loadbalancer.hetzner', 'crossplane.io'),
      field: 'serverId',
    },
  ]),
  ...readyWhile('status', 'running'),
  blocks: (server) => switchedOn(server, 'deleteProtection'),
  // The name is required, and must be unique in the project.
  exclusiveField: () => forProvider('name'),
};

const hcloud = (service: string) => bothScopes(`${service}.hcloud`, 'crossplane.io');

/** provider-hcloud is built from the same Terraform provider, and differs only in its groups. */
export const hcloudServer: Kind = {
  ...hetznerServer,
  title: 'Hetzner Server (hcloud)',
  groups: hcloud('server'),
  ...withAttachments([
    { kind: 'Attachment', groups: hcloud('volume'), field: 'serverId' },
    { kind: 'IPAssignment', groups: hcloud('floatingip'), field: 'serverId' },
    { kind: 'Network', groups: hcloud('server'), field: 'serverId' },
    { kind: 'BalancerTarget', groups: hcloud('loadbalancer'), field: 'serverId' },
  ]),
};
