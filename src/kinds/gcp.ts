import { asBuffer } from '../model/bytes.js';
import type { Path, Value } from '../model/value.js';
import { withAttachments } from './attachments.js';
import { hasField, keepsExisting } from './existing-parts.js';
import type { Delivered, Kind, Layout, OtherField } from './kind.js';
import { asObserved, fixedLayout, inlineField } from './layouts.js';
import {
  atProvider,
  bothScopes,
  findParameter,
  forProvider,
  readyAndSynced,
  readyWhile,
  switchedOn,
} from './managed-resource.js';
import { textIsOneOf } from './search.js';

const ENCODING = forProvider('metadata', 'user-data-encoding');

function layout(encoding: 'Base64OrPlain' | undefined): Layout {
  const content = fixedLayout([inlineField('userData', forProvider('metadata', 'user-data'), encoding)]);
  return {
    ...content,
    write: (delivery) => [
      ...content.write(delivery),
      { path: ENCODING, value: delivery.payloads.userData?.layers.includes('base64') ? 'base64' : undefined },
    ],
    hold: (observed) => [...content.hold(observed), asObserved(ENCODING, observed)],
  };
}

const plain = layout(undefined);
const encoded = layout('Base64OrPlain');

/** Google builds these images with its own guest agent, and no cloud-init. */
const PROJECT_WITHOUT_CLOUD_INIT =
  /(^|\/)(debian|rhel|rhel-sap|centos|rocky-linux|windows|windows-sql)-cloud\//;
/** Terraform also finds them by a family, such as `debian-12`, or a name, such as `rhel-9-v20260101`, with no project. */
const NAME_WITHOUT_CLOUD_INIT =
  /^(family\/)?(debian|rhel|centos-stream|rocky-linux|windows|windows-server)-\d+((-arm64|-core|-optimized-gcp)*|-([\w-]+-)?v\d{8})$/;

const lacksCloudInit = (image: Value) =>
  [PROJECT_WITHOUT_CLOUD_INIT, NAME_WITHOUT_CLOUD_INIT].some((pattern) => pattern.test(image.text() ?? ''));
const findImageWithoutCloudInit = findParameter(
  ['bootDisk.initializeParams.image', lacksCloudInit],
  ['disk.sourceImage', lacksCloudInit],
);

const useKey = (key: string) =>
  `add an entry to the input's kinds with fieldPath: spec.forProvider.metadata.${key}`;

const isScriptKey = (path: Path) => /(startup|specialize)-script/.test(String(path.at(-1)));

/** The metadata keys that Google's guest agent runs. On Windows, the end of the key names the language. */
function otherField(path: Path): OtherField | undefined {
  const key = String(path.at(-1));
  if (key === 'startup-script') return { alias: forProvider('metadataStartupScript') };
  if (key === 'metadataStartupScript') return { alias: forProvider('metadata', 'startup-script') };
  const language = /^(?:windows-startup|sysprep-specialize)-script-(ps1|cmd|bat)$/.exec(key)?.[1];
  return language ? { carrier: { plainScript: language === 'ps1' ? 'PowerShell' : 'cmd' } } : undefined;
}

function warning(desired: Value, { path, payload }: Delivered): string | undefined {
  if (path.at(-1) === 'user-data' && findImageWithoutCloudInit(desired)) {
    return `its image has no cloud-init, so nothing reads the metadata key user-data. Use an image that has it. Or, for a script, ${useKey('startup-script')} (on Windows, windows-startup-script-ps1).`;
  }
  if (!isScriptKey(path)) return undefined;
  const needsCloudInit =
    payload.layers.length > 0 ||
    /^(#cloud-|#include|## template|Content-Type:|MIME-Version:)/i.test(
      asBuffer(payload.plain).toString('latin1', 0, 20),
    );
  const reader = needsCloudInit ? 'cloud-init' : payload.agent === 'Ignition' ? 'Ignition' : undefined;
  return (
    reader &&
    `its user data is in a form that only ${reader} reads, but it goes to a metadata key that Google's guest agent runs as a script. Give it a single script.`
  );
}

const keepsBootDisk = (isDeletedByDefault: boolean) =>
  keepsExisting({
    block: 'bootDisk',
    exists: hasField('source'),
    flag: 'autoDelete',
    isDeletedByDefault,
    what: 'an existing boot disk',
  });

const groups = bothScopes('compute.gcp', 'upbound.io');
const running = readyWhile('currentStatus', 'running');

const common = {
  groups,
  pollsSlowly: true,
  carriers: {
    userData: {
      form: 'TextOrBase64',
      cloudInitDecodes: true,
      limit: { bytes: 262_144, counts: 'Field' },
      viaTerraform: true,
      windowsScriptAdvice: useKey('windows-startup-script-ps1'),
    },
  },
  layout: (machine) => (machine.at(ENCODING).text() === 'base64' ? encoded : plain),
  otherField,
  warning,
} satisfies Partial<Kind>;

export const gcpInstance: Kind = {
  ...common,
  title: 'GCP Instance',
  kind: 'Instance',
  noun: 'machine',
  role: 'Machine',
  // The guest fetches the content again at every boot, and runs its bootcmd, or its whole startup script.
  onWrite: 'Accepted',
  address: atProvider('networkInterface', 0, 'networkIp'),
  ...withAttachments([
    { kind: 'AttachedDisk', groups, field: 'instance' },
    { kind: 'NetworkEndpoint', groups, field: 'instance' },
  ]),
  ...running,
  ready: (observed) =>
    textIsOneOf(observed.at(forProvider('desiredStatus')), 'terminated', 'suspended') ||
    running.ready(observed),
  blocks: (instance) => switchedOn(instance, 'deletionProtection'),
  blocksSuccessor: keepsBootDisk(true),
  exclusiveField: findParameter(
    'networkInterface.networkIp',
    'networkInterface.ipv6Address',
    'networkInterface.accessConfig.natIp',
    'networkInterface.ipv6AccessConfig.externalIpv6',
    // A bare netmask, such as /24, asks for any free range.
    ['networkInterface.aliasIpRange.ipCidrRange', (range) => !range.text()?.startsWith('/')],
    'bootDisk.source',
    'attachedDisk.source',
  ),
};

export const gcpInstanceFromTemplate: Kind = {
  ...gcpInstance,
  title: 'GCP InstanceFromTemplate',
  kind: 'InstanceFromTemplate',
  hasSeparateFields: true,
  // Terraform removes every default from this resource's fields.
  blocksSuccessor: keepsBootDisk(false),
  // The name is required, and must be unique in the zone.
  exclusiveField: () => forProvider('name'),
};

export const gcpInstanceTemplate: Kind = {
  ...common,
  title: 'GCP InstanceTemplate',
  kind: 'InstanceTemplate',
  hasSeparateFields: true,
  noun: 'template',
  role: 'Template',
  onWrite: 'Refused',
  ...readyAndSynced,
  // GCP refuses to delete a template that a managed instance group uses.
  neverReplaced: 'a group may be using it (to get a new template, rename it in the Composition)',
};
