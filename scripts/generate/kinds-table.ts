import { KINDS, type Kind } from '../../src/kinds/index.js';
import { formatFieldPath } from '../../src/model/field-path.js';
import { isAlwaysWritten, unsupportedOnChange } from '../../src/rollout/change/policy.js';
import { valueOf } from '../../src/server/wire/index.js';
import { code, markdownTable, withGenerated } from './markdown.js';

/** What `npm run test:real` runs, by the title of the kind. */
const RUN: Readonly<Record<string, string>> = {
  'ORC Server': 'run: ORC 2.4.0',
  'OpenStack InstanceV2': 'run: upjet and terraform-provider-openstack, but not provider-openstack itself',
};

/** The kinds whose "A write" column `npm run test:long` compares with OpenTofu's plan for new user data. */
export const PLANNED = [
  'AWS Instance',
  'AWS LaunchTemplate',
  'Azure LinuxVirtualMachine',
  'Azure LinuxVirtualMachineScaleSet',
  'Azure WindowsVirtualMachine',
  'DigitalOcean Droplet',
  'GCP Instance',
  'GCP InstanceFromTemplate',
  'GCP InstanceTemplate',
  'OCI Instance',
];

const ENCODINGS = {
  Text: 'text',
  Binary: 'text or gzip',
  Base64: 'base64 of text or gzip',
  TextOrBase64: 'text, or base64 of gzip',
};
const UNITS = { Field: '', Base64: ' as base64', Content: ' before base64' };

const HEAD = ['Kind', 'Group', 'Field', 'Encoding', 'Limit in bytes', 'A write', '`onChange`', 'Controller'];

/** The kinds page, with the table between its two prettier-ignore comments brought up to date. */
export function withKindsTable(page: string): string {
  const kinds = KINDS.toSorted((a, b) => a.title.localeCompare(b.title, 'en'));
  return withGenerated(page, 'src/kinds', markdownTable(HEAD, kinds.map(rowOf)));
}

function rowOf(kind: Kind): string[] {
  const carrier = kind.carriers.userData;
  const path = kind.layout(valueOf({})).targets.userData;
  if (!carrier || !path) throw new Error(`${kind.title} takes no user data.`);
  const field = code(formatFieldPath(path).replace(/volumes\[0\]/, 'volumes[]'));
  const secretKey = kind.secretKeys?.userData;
  return [
    kind.title,
    code(Object.keys(kind.groups)[0] ?? ''),
    secretKey ? `${field}, Secret key ${code(secretKey)}` : field,
    ENCODINGS[carrier.form],
    carrier.limit.bytes.toLocaleString('en-US') + UNITS[carrier.limit.counts],
    kind.onWrite,
    isAlwaysWritten(kind) ? 'see the notes' : policiesOf(kind),
    RUN[kind.title] ?? (PLANNED.includes(kind.title) ? 'planned' : 'read'),
  ];
}

function policiesOf(kind: Kind): string {
  return (['Annotate', 'Update', 'Reinstall', 'Replace'] as const)
    .filter((onChange) => !unsupportedOnChange(kind, onChange))
    .join(', ');
}
