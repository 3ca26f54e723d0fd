import { withAttachments } from './attachments.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  initProvider,
  orReference,
  readyWhile,
  switchedOn,
} from './managed-resource.js';

// cloudInit wins when the server is created, but the provider ignores later changes to it. So it is only read.
const layout = fixedLayout(
  [
    { channel: 'userData', path: forProvider('cloudInit') },
    inlineField('userData', forProvider('userData', 'cloud-init')),
  ],
  [initProvider('cloudInit')],
);
const notAMap = {
  ...fixedLayout([]),
  unsupported: 'its spec.forProvider.userData is a string, and must be a map with the key cloud-init',
};
const groups = bothScopes('instance.scaleway', 'upbound.io');

export const scalewayServer: Kind = {
  title: 'Scaleway Server',
  kind: 'Server',
  groups,
  addedIn: 2,
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Harmless',
  carriers: {
    userData: {
      form: 'Text',
      limit: { bytes: 127_998, counts: 'Field' },
      viaTerraform: true,
      terraformTemplate: true,
    },
  },
  cloudAssignsId: true,
  layout: (server) => (server.at(forProvider('userData')).type === 'string' ? notAMap : layout),
  address: atProvider('publicIps', 0, 'address'),
  pollsSlowly: true,
  ...withAttachments([{ kind: 'PrivateNIC', groups, field: 'serverId' }]),
  ...readyWhile('state', 'started', ['stopped', 'standby']),
  blocks: (server) => switchedOn(server, 'protected'),
  exclusiveField: findParameter(
    ...orReference('ipId'),
    'ipIds',
    'additionalVolumeIds',
    'rootVolume.volumeId',
  ),
};
