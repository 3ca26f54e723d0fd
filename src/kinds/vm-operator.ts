import { apiVersionOf, conditionStatus, nonEmpty } from '../model/object.js';
import { isSet, type Edit, type Value } from '../model/value.js';
import type { Field, Kind, Layout } from './kind.js';
import { asObserved, SECRET_LIMIT } from './layouts.js';
import { falseCondition, stateClause } from './readiness.js';
import { findField, textIsOneOf } from './search.js';

const KEY = 'user-data';
const METADATA = ['spec', 'vmMetadata'];
const BOOTSTRAP = ['spec', 'bootstrap'];
const CLOUD_INIT = [...BOOTSTRAP, 'cloudInit'];
const RAW_CONFIG = [...CLOUD_INIT, 'rawCloudConfig'];
// The operator sets this when it converts a v1alpha1 machine that names a ConfigMap. In later versions nothing
// else shows that rawCloudConfig names a ConfigMap and not a Secret.
const CONFIG_MAP_MARK = ['metadata', 'annotations', 'vmoperator.vmware.com/v1a1-configmap-md-transport'];

const PREVENTS_DELETION = [
  'vmoperator.vmware.com/pause',
  'delete.check.vmoperator.vmware.com/',
  'vmoperator.vmware.com.protected/skip-delete-platform-resource',
];

const isV1alpha1 = (machine: Value) => apiVersionOf(machine).endsWith('/v1alpha1');
const namesConfigMap = (machine: Value) => isSet(machine.at(CONFIG_MAP_MARK));

function reference(path: string[], to: 'Secret' | 'ConfigMap', bareName: boolean): Field {
  const reads = { keys: [KEY, 'value'], fallsBack: true, alsoReads: ['ssh-public-keys'] };
  return {
    channel: 'userData',
    path,
    encoding: 'Base64IfValid',
    refers: { to, ...reads, ...(bareName && { nameAt: [] }) },
  };
}

function v1alpha1(machine: Value): Layout {
  const transport = nonEmpty(machine.at([...METADATA, 'transport']));
  const usable = transport === undefined || transport === 'CloudInit';
  const named = (secretName?: string, configMapName?: string): Edit => ({
    path: METADATA,
    value: (secretName ?? configMapName) && { secretName, configMapName, transport: 'CloudInit' },
  });
  return {
    fields: usable
      ? [
          reference([...METADATA, 'secretName'], 'Secret', true),
          reference([...METADATA, 'configMapName'], 'ConfigMap', true),
        ].map((field) => ({ ...field, unread: transport === undefined }))
      : [],
    targets: { userData: [...METADATA, 'secretName'] },
    unsupported: usable ? undefined : 'its spec.vmMetadata.transport is not CloudInit',
    write: ({ secret }) => [named(secret?.name)],
    hold(observed) {
      if (isV1alpha1(observed)) return [asObserved(METADATA, observed)];
      const name = observed.at([...RAW_CONFIG, 'name']).text();
      return [namesConfigMap(observed) ? named(undefined, name) : named(name)];
    },
  };
}

function laterVersions(machine: Value): Layout {
  const other = [['linuxPrep'], ['sysprep'], ['vAppConfig'], ['cloudInit', 'cloudConfig']].find((path) =>
    isSet(machine.at([...BOOTSTRAP, ...path])),
  );
  const disabled = machine.at([...BOOTSTRAP, 'disabled']).json() === true;
  const named = (secretName?: string, configMapName?: string): Edit[] => [
    {
      path: RAW_CONFIG,
      value: (secretName ?? configMapName) && { name: secretName ?? configMapName, key: KEY },
    },
    { path: CONFIG_MAP_MARK, value: configMapName && 'true' },
  ];
  return {
    fields: [reference(RAW_CONFIG, namesConfigMap(machine) ? 'ConfigMap' : 'Secret', false)],
    targets: { userData: RAW_CONFIG },
    unsupported: disabled ? 'its bootstrap is disabled' : other && `it has spec.bootstrap.${other.join('.')}`,
    write: ({ secret }) => named(secret?.name),
    hold(observed) {
      // The Composition has just moved to a later version, and Crossplane still observes the old one.
      if (isV1alpha1(observed)) {
        const metadata = observed.at(METADATA);
        return named(nonEmpty(metadata.at(['secretName'])), nonEmpty(metadata.at(['configMapName'])));
      }
      // If the live machine has no cloudInit, all of it must go: even an empty one changes its bootstrap provider.
      const kept = isSet(observed.at(CLOUD_INIT)) ? RAW_CONFIG : CLOUD_INIT;
      return [asObserved(kept, observed), asObserved(CONFIG_MAP_MARK, observed)];
    },
  };
}

export const vmOperatorMachine: Kind = {
  title: 'VM Operator VirtualMachine',
  kind: 'VirtualMachine',
  groups: { 'vmoperator.vmware.com': 'Namespaced' },
  carriers: { userData: { form: 'Binary', limit: SECRET_LIMIT, stripsAllBase64: true } },
  secretKeys: { userData: KEY },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Accepted',
  lacksManagementPolicies: true,
  layout: (machine) => (isV1alpha1(machine) ? v1alpha1(machine) : laterVersions(machine)),
  variant: (machine) => (isV1alpha1(machine) ? firstVersion : vmOperatorMachine),
  address: ['status', 'network', 'primaryIP4'],
  // Only a machine with a readiness probe has a Ready condition.
  ready: (observed) =>
    textIsOneOf(observed.at(['spec', 'powerState']), 'poweredoff', 'suspended') ||
    (textIsOneOf(observed.at(['status', 'powerState']), 'poweredon') &&
      (conditionStatus(observed, 'Ready') ?? 'True') === 'True'),
  trouble(observed) {
    const state = observed.at(['status', 'powerState']);
    return textIsOneOf(state, 'poweredon')
      ? falseCondition(observed, 'Ready')
      : stateClause('powerState', state);
  },
  blocks(machine) {
    const keys = machine.at(['metadata', 'annotations']).keys();
    const found = keys.find((key) => PREVENTS_DELETION.some((prefix) => key.startsWith(prefix)));
    return found && `it has the annotation ${found}`;
  },
  exclusiveField: (desired) =>
    findField(
      desired,
      ['spec'],
      [
        'biosUUID',
        'instanceUUID',
        'network.interfaces.addresses',
        'network.interfaces.macAddr',
        'volumes.persistentVolumeClaim.claimName',
      ],
    ),
};

const firstVersion: Kind = { ...vmOperatorMachine, address: ['status', 'vmIp'] };
