// Histories that end with no turn under way: one for each kind, and some for unusual settings.
import { merge } from '../../fake-cluster/api-server.js';
import { inObject, kindRow, machineOf } from '../../support/kinds/machines.js';
import { CUSTOM_ROW, KIND_ROWS, type KindRow } from '../../support/kinds/table.js';
import type { Body } from '../../support/wire.js';
import { NAMESPACE, type History } from './recorder.js';

const reference = (name: string, more: Body = {}) => ({ namespace: NAMESPACE, name, ...more });
const fromSecret = (name: string, more?: Body) => ({ secretRef: reference(name, more) });
const fromConfigMap = (name: string) => ({ configMapRef: reference(name) });

const SOURCES = {
  config: '#cloud-config\nusers: [{name: é€}]\n',
  script: '#!/bin/sh\necho "${HOME}"\n',
  template:
    '#cloud-config\nhostname: ((machine.name))\nruncmd:\n- join ((values.token | quote)) ((values.zone | quote))\n',
  token: 'first',
  edited: '#cloud-config\nhostname: old\n',
  customdata: '{"role": "web"}',
  networkdata: '{"version": 2, "ethernets": {"eth0": {"dhcp4": true}}}',
};
const LATER_SOURCES = { token: 'second', edited: '#cloud-config\nhostname: new\n' };

/** Under Replace, a machine that a later release takes for outdated is deleted, which no test can miss. */
const REPLACE = { onChange: 'Replace' };
const ONE_PART = { ...REPLACE, userData: [fromSecret('config')] };

/** Creates the machines, and then changes a value that has ignoreChanges, and the source `edited`. */
function atRest(resources: History['resources'], input: Body): History {
  const isUsed = (key: string, name: string) =>
    JSON.stringify(input).includes(`"${key}":{"namespace":"${NAMESPACE}","name":"${name}"`);
  return {
    resources,
    input,
    async play(recorder) {
      for (const sources of [SOURCES, LATER_SOURCES]) {
        for (const [name, content] of Object.entries(sources)) {
          if (isUsed('secretRef', name)) recorder.put('Secret', name, content);
          if (isUsed('configMapRef', name)) recorder.put('ConfigMap', name, content);
        }
        await recorder.skip();
      }
      await recorder.record();
    },
  };
}

/** A machine in each version, one in an Object, one made from every sort of part, and one that is outdated. */
function ofKind(row: KindRow): History {
  const resources: History['resources'] = { namespaced: { wrapped: inObject(machineOf(row)) } };
  const add = (name: string, machine: Body) => {
    const xr = row.apiVersions[machine.apiVersion].toLowerCase();
    resources[xr] = { ...resources[xr], [name]: machine };
  };
  for (const [index, apiVersion] of Object.keys(row.apiVersions).entries())
    add(`version-${index}`, machineOf(row, apiVersion));
  for (const name of ['parts', 'outdated']) add(name, machineOf(row));

  const policy = row.change === 'RefusingTemplate' ? {} : REPLACE;
  const parts = {
    ...policy,
    userData: [
      { ...fromConfigMap('template'), template: true },
      { inline: '#cloud-config\npackages: [git]\n' },
      fromSecret('config', { optional: true }),
      fromSecret('missing', { optional: true }),
      { ...fromSecret('script'), ignoreChanges: true },
    ],
    values: {
      token: { ...fromSecret('token', { key: 'userdata' }), ignoreChanges: true },
      zone: { fromCompositeFieldPath: 'spec.zone', default: 'a' },
    },
    ...(row.otherChannel && {
      [row.otherChannel]: [fromSecret(row.otherChannel.toLowerCase(), { key: 'userdata' })],
    }),
  };
  const machines = [
    { match: { names: ['parts'] }, ...parts },
    { match: { names: ['outdated'] }, userData: [fromSecret('edited')] },
    { match: { names: ['wrapped'] }, userData: [fromConfigMap('script')] },
    { ...policy, userData: ONE_PART.userData },
  ];
  return atRest(resources, { ...row.input, machines });
}

const fileName = ({ title }: KindRow) => title.toLowerCase().match(/\w+/g).join('-');

export const KINDS = Object.fromEntries(
  [...KIND_ROWS, CUSTOM_ROW].map((row) => [fileName(row), ofKind(row)]),
);

const machineWith = (title: string, spec: Body = {}) => merge(machineOf(kindRow(title)), undefined, { spec });
const OTHER = '#!/bin/sh\nother\n';
const scaleSet = machineWith('ScaleSet');
const droplet = machineWith('DigitalOcean');
const customKind = ({ apiVersion, kind }: Body, more: Body = {}) => ({
  group: apiVersion.split('/')[0],
  kind,
  fieldPath: 'spec.forProvider.userData',
  ...more,
});

export const SETTINGS: Record<string, History> = {
  // The template keeps the source small, though the content fits only when it is compressed.
  gzip: atRest(
    {
      web: {
        aws: machineWith('AWS Instance'),
        openstack: machineWith('InstanceV2'),
        orc: machineWith('ORC'),
      },
    },
    {
      machines: [
        {
          ...REPLACE,
          userData: [{ inline: `#!/bin/sh\n${'echo ((values.text))\n'.repeat(100)}`, template: true }],
          values: { text: { value: 'word-'.repeat(100) } },
        },
      ],
    },
  ),
  'mixed-kinds': atRest(
    {
      web: {
        openstack: machineWith('InstanceV2'),
        droplet,
        'with-its-own': machineWith('DigitalOcean', { forProvider: { userData: OTHER } }),
        gcp: machineWith('InstanceFromTemplate'),
        scaleway: machineWith('Scaleway'),
        'scale-set': scaleSet,
      },
    },
    { machines: [ONE_PART] },
  ),
  'match-by-shared-kind-name': atRest(
    { web: { aws: machineWith('AWS Instance'), vultr: machineWith('Vultr') } },
    { machines: [{ match: { kinds: ['Instance'] }, ...ONE_PART }] },
  ),
  'custom-kinds-that-are-built-in': atRest(
    { web: { droplet, 'scale-set': scaleSet } },
    { kinds: [customKind(droplet), customKind(scaleSet, { encoding: 'Base64' })], machines: [ONE_PART] },
  ),
  'fields-near-the-user-data': atRest(
    {
      web: {
        'no-disks': machineWith('KubeVirt', { template: { spec: { domain: { devices: { disks: null } } } } }),
        'aws-init': machineWith('AWS Instance', { initProvider: { userData: OTHER } }),
        'gcp-init': machineWith('GCP Instance', { initProvider: { metadata: { 'user-data': OTHER } } }),
        'azure-user-data': machineWith('Azure', { forProvider: { userData: btoa(OTHER) } }),
        'azure-disk': machineWith('Azure', { forProvider: { osManagedDiskId: 'os' } }),
        'live-iso': machineWith('Metal3', { image: { format: 'live-iso' } }),
      },
    },
    { machines: [ONE_PART] },
  ),
};
