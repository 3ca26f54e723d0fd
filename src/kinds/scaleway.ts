import type { Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import { blocksIn, hasField, keepsExisting } from './existing-parts.js';
import type { Kind } from './kind.js';
import { fixedLayout, inlineField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  initProvider,
  orReference,
  parameter,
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

const keepsRootVolume = keepsExisting({
  block: 'rootVolume',
  exists: hasField('volumeId'),
  flag: 'deleteOnTermination',
  isDeletedByDefault: true,
  what: 'an existing root volume',
});

/** The provider terminates a server, which deletes its local volumes whatever deleteOnTermination says. */
function whyRootVolumeIsLost(desired: Value, live = desired): string | undefined {
  const described = [parameter(desired, 'rootVolume'), live.at(atProvider('rootVolume'))].flatMap(blocksIn);
  const isLocal = described.some((volume) => volume.at(['volumeType']).text() === 'l_ssd');
  return isLocal && findParameter('rootVolume.volumeId')(desired)
    ? 'its rootVolume.volumeId names a local volume, which Scaleway always deletes with the server'
    : keepsRootVolume(desired, live);
}

export const scalewayServer: Kind = {
  title: 'Scaleway Server',
  kind: 'Server',
  groups,
  noun: 'machine',
  role: 'Machine',
  // cloud-init fetches the content again at every boot, and runs its bootcmd and boothooks.
  onWrite: 'Accepted',
  carriers: {
    userData: {
      form: 'Text',
      limit: { bytes: 127_998, counts: 'Field' },
      viaTerraform: true,
      terraformTemplate: true,
      windowsAgent: 'cloudbase-init',
    },
  },
  cloudAssignsId: true,
  hasSeparateFields: true,
  layout: (server) => (server.at(forProvider('userData')).type === 'string' ? notAMap : layout),
  address: atProvider('publicIps', 0, 'address'),
  pollsSlowly: true,
  ...withAttachments([{ kind: 'PrivateNIC', groups, field: 'serverId' }]),
  ...readyWhile('state', 'started', ['stopped', 'standby']),
  blocks: (server) => switchedOn(server, 'protected'),
  blocksSuccessor: whyRootVolumeIsLost,
  exclusiveField: findParameter(
    ...orReference('ipId'),
    'ipIds',
    'additionalVolumeIds',
    'rootVolume.volumeId',
  ),
};
