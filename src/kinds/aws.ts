import type { Carrier } from '../model/recipe.js';
import { isSet } from '../model/value.js';
import { withAttachments } from './attachments.js';
import { hasField, keepsExisting } from './existing-parts.js';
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
  readyAndSynced,
  readyOnceApplied,
  readyWhile,
  switchedOn,
} from './managed-resource.js';

const groups = bothScopes('ec2.aws', 'upbound.io');
const userData: Carrier = {
  form: 'Base64',
  limit: { bytes: 16_384, counts: 'Content' },
  windowsAgent: 'EC2Launch',
};

const keepsInterface = (block: string) =>
  keepsExisting({
    block,
    exists: hasField(...orReference('networkInterfaceId')),
    flag: 'deleteOnTermination',
    isDeletedByDefault: false,
    what: 'an existing network interface',
  });

const instanceLayout = fixedLayout(
  [
    { channel: 'userData', path: forProvider('userData'), encoding: 'Base64IfValid' },
    inlineField('userData', forProvider('userDataBase64'), 'Base64OrPlain'),
  ],
  [initProvider('userData')],
);

export const awsInstance: Kind = {
  title: 'AWS Instance',
  kind: 'Instance',
  groups,
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Restarts',
  carriers: { userData },
  cloudAssignsId: true,
  layout: () => instanceLayout,
  address: atProvider('privateIp'),
  pollsSlowly: true,
  ...withAttachments([
    { kind: 'VolumeAttachment', groups, field: 'instanceId' },
    { kind: 'EIPAssociation', groups, field: 'instanceId' },
    { kind: 'NetworkInterfaceAttachment', groups, field: 'instanceId' },
    { kind: 'LBTargetGroupAttachment', groups: bothScopes('elbv2.aws', 'upbound.io'), field: 'targetId' },
    { kind: 'Attachment', groups: bothScopes('elb.aws', 'upbound.io'), field: 'instance' },
  ]),
  ...readyOnceApplied(readyWhile('instanceState', 'running'), [['userDataBase64']]),
  blocks(instance, act) {
    // A write stops the instance. With userDataReplaceOnChange it would replace it, which upjet refuses to do.
    if (act === 'Write') return switchedOn(instance, 'disableApiStop', 'userDataReplaceOnChange');
    // With forceDestroy, the provider lifts both protections before it deletes.
    if (switchedOn(instance, 'forceDestroy')) return undefined;
    return switchedOn(instance, 'disableApiTermination', 'disableApiStop');
  },
  blocksSuccessor: keepsInterface('networkInterface'),
  exclusiveField: findParameter(
    'privateIp',
    'secondaryPrivateIps',
    'ipv6Addresses',
    ...orReference('networkInterface.networkInterfaceId'),
    ...orReference('primaryNetworkInterface.networkInterfaceId'),
  ),
};

const userDataLayout = fixedLayout([inlineField('userData', forProvider('userData'), 'Base64OrPlain')]);

export const awsLaunchTemplate: Kind = {
  title: 'AWS LaunchTemplate',
  kind: 'LaunchTemplate',
  groups,
  noun: 'template',
  role: 'Template',
  onWrite: 'Harmless',
  carriers: { userData },
  layout: () => userDataLayout,
  pollsSlowly: true,
  ...readyAndSynced,
  caveat: (template) =>
    ['updateDefaultVersion', 'defaultVersion'].some((name) => isSet(parameter(template, name)))
      ? undefined
      : 'new user data makes a new version, but groups that use the default version keep the old content. Set updateDefaultVersion: true, or set it to false if every group names its version.',
};

/** The Instance of crossplane-contrib/provider-aws, which is not built with upjet. */
export const communityAwsInstance: Kind = {
  title: 'AWS Instance (provider-aws)',
  kind: 'Instance',
  groups: { 'ec2.aws.crossplane.io': 'Cluster' },
  noun: 'machine',
  role: 'Machine',
  // The provider does not stop the instance first, and EC2 refuses new user data for one that is running.
  onWrite: 'Refused',
  carriers: { userData },
  cloudAssignsId: true,
  layout: () => userDataLayout,
  address: atProvider('privateIpAddress'),
  ...withAttachments([], 'instanceId'),
  ...readyAndSynced,
  blocks: (instance) => switchedOn(instance, 'disableAPITermination'),
  blocksSuccessor: (desired) =>
    isSet(parameter(desired, 'clientToken'))
      ? 'it has a fixed clientToken, so EC2 would not launch its successor'
      : keepsInterface('networkInterfaces')(desired),
  exclusiveField: findParameter(
    'privateIpAddress',
    'ipv6Addresses',
    'networkInterfaces.networkInterfaceId',
    'networkInterfaces.privateIpAddress',
    'networkInterfaces.privateIpAddresses',
    'networkInterfaces.ipv6Addresses',
    'networkInterfaces.ipv6Prefixes',
  ),
};
