// Inputs that the generated schemas must accept, and some that they must refuse.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseAllDocuments } from 'yaml';
import { ALL_EXAMPLES } from '../support/examples.js';

export const projectPath = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const readManifests = (path: string) =>
  parseAllDocuments(readFileSync(projectPath(path), 'utf8')).map((document) => document.toJS());

export const exampleCompositions = ALL_EXAMPLES.flatMap((example) =>
  readManifests(`examples/${example}/composition.yaml`).map((composition) => ({ example, composition })),
);

export const exampleInputs = exampleCompositions.flatMap(({ example, composition }) =>
  composition.spec.pipeline
    .filter(({ functionRef, input }) => functionRef.name === 'function-userdata' && input)
    .map(({ input }) => ({ example, input })),
);

const type = { apiVersion: 'userdata.fn.crossplane.io/v1beta1', kind: 'Input' };
const labels = { role: 'worker', 'app.kubernetes.io/part-of': 'web', empty: '' };
const content = { key: 'user-data', optional: true, encoding: 'Base64' };
const reference = { name: 'boot', namespace: 'platform', matchLabels: labels, ...content };

const file = { path: '/etc/motd', permissions: '0600', owner: 'app:app' };

const parts = [
  { secretRef: reference },
  { configMapRef: reference },
  { credentialsRef: { name: 'boot', ...content } },
  { inline: '#cloud-config\nhostname: ((values.host))\n' },
  { declared: { optional: true, fieldPath: 'spec.boot' } },
].map((source) => ({ ...source, name: 'baseline', template: true, ignoreChanges: true }));

const values = Object.entries({
  secretRef: reference,
  configMapRef: reference,
  fromResourceFieldPath: 'metadata.labels.host',
  fromCompositeFieldPath: 'spec.zone',
  fromMachine: { name: 'server-0', fieldPath: 'status.address' },
  value: ['a', { b: 1 }],
}).map(([field, source]) => [field, { [field]: source, default: 'a', ignoreChanges: true }]);

const hook = {
  manifest: {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { namespace: 'hooks', labels, annotations: labels },
    spec: { backoffLimit: 0 },
  },
};
const result = { fieldPath: 'status.phase', succeeded: ['Succeeded'], failed: ['Failed'] };
const cloudInit = {
  user: 'ubuntu',
  keySecretName: 'probe',
  image: 'registry.example.org/ssh:1',
  address: 'status.atProvider.privateIp',
  timeout: '10m',
  degraded: 'Fail',
};
/** Some of a hook's fields exclude each other. */
const hooks = [
  { drain: { ...hook, condition: 'Complete' }, verify: { ...hook, condition: 'Complete', onCreate: true } },
  { drain: { ...hook, result }, verify: { ...hook, result } },
  { verify: { cloudInit } },
];

/** Every field in every place that takes it. With no default left to add, it is stored exactly as it is. */
export const everyField = {
  ...type,
  metadata: { name: 'every-field', labels },
  allowedNamespaces: ['shared-boot', '*'],
  sourceLabels: labels,
  secretNamespace: 'machines',
  ttl: '1m30s',
  statusFieldPath: 'status.userData',
  waves: [{ name: 'dev', namespaces: ['dev'], matchLabels: labels, bake: '1h' }],
  // Custom and network data take one part each.
  machines: parts.map((part, index) => ({
    name: `entry-${index}`,
    ...(index > 0 && { after: ['entry-0'] }),
    match: { names: ['worker-*'], kinds: ['InstanceV2'], labels },
    userData: [...parts, { inline: 'a', file, template: false, ignoreChanges: false }],
    customData: [part],
    networkData: [part],
    values: Object.fromEntries(values),
    format: 'Multipart',
    compression: 'Never',
    checks: 'Strict',
    onChange: 'Replace',
    strategy: 'CreateFirst',
    hooks: hooks[index % hooks.length],
    replaceWith: ['disk-((machine.name))'],
    deadline: '30m',
    approval: 'Manual',
    approve: ['9f2c41d07be3a655'],
    maxUnavailable: 2,
    budget: 'Composite',
    settle: '0s',
    window: { schedule: '0 2 * * 6', duration: '4h', timeZone: 'Europe/Berlin' },
  })),
  kinds: [
    {
      group: 'example.org',
      kind: 'Box',
      fieldPath: 'spec.boot',
      delivery: 'SecretName',
      secretKey: 'value',
      encoding: 'Base64',
      maxBytes: 32768,
      onWrite: 'Refused',
      role: 'Template',
      terraformTemplates: true,
    },
  ],
};

/** Each with the field that an error must name. */
export const mistakes = [
  { mistake: 'a misspelt field', field: 'machins', machins: [] },
  { mistake: 'a misspelt field of an entry', field: 'onchange', machines: [{ onchange: 'Replace' }] },
  {
    mistake: 'a misspelt field within a map',
    field: 'nmae',
    machines: [{ values: { token: { secretRef: { name: 'join', nmae: 'join' } } } }],
  },
  { mistake: 'an unknown choice', field: 'onChange', machines: [{ onChange: 'Recreate' }] },
  { mistake: 'a duration in days', field: 'ttl', ttl: '1d' },
  { mistake: 'a part with no source', field: 'userData', machines: [{ userData: [{ template: true }] }] },
  {
    mistake: 'a part with two sources',
    field: 'userData',
    machines: [{ userData: [{ inline: '#!/bin/sh', declared: {} }] }],
  },
].map(({ mistake, field, ...fields }) => ({ mistake, field, input: { ...type, ...fields } }));
