import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { blockLayout } from './layouts.js';
import { atProvider, bothScopes, findParameter, forProvider, readyWhile } from './managed-resource.js';

const groups = bothScopes('instance.linode', 'upbound.io');
const running = readyWhile('status', 'running');

export const linodeInstance: Kind = {
  title: 'Linode Instance',
  kind: 'Instance',
  groups,
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Refused',
  // The provider states no limit. This is the one that Linode's own Cluster API provider keeps to.
  carriers: {
    userData: { form: 'Base64', limit: { bytes: 16_384, counts: 'Content' }, windowsAgent: 'cloudbase-init' },
  },
  cloudAssignsId: true,
  hasSeparateFields: true,
  layout: (instance) => blockLayout(instance, forProvider('metadata'), 'userData', 'Base64OrPlain'),
  address: atProvider('ipAddress'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'SharedIPs', groups, field: 'linodeId' },
    { kind: 'Device', groups: bothScopes('firewall.linode', 'upbound.io'), field: 'entityId' },
  ]),
  ...running,
  ready: (observed) => observed.at(forProvider('booted')).json() === false || running.ready(observed),
  blocks: (_, act, xr) =>
    act === 'Delete' && xr.composes('Disk')
      ? 'this XR composes a Disk, and Linode deletes every disk of an instance with it'
      : undefined,
  // A label must be unique in the account.
  exclusiveField: findParameter(
    'label',
    'ipv4',
    'interface.ipv4.vpc',
    'interface.ipamAddress',
    ...['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'].map((letter) => `config.devices.sd${letter}.volumeId`),
  ),
};
