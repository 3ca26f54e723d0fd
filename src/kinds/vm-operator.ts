import { apiVersionOf, conditionStatus, nonEmpty } from '../model/object.js';
import { isSet, type Edit, type Path, type Value } from '../model/value.js';
import type { Field, Kind, Layout } from './kind.js';
import { asObserved, isComposedSecret, SECRET_LIMIT, VAPP_PROPERTY_LIMIT } from './layouts.js';
import { falseCondition, stateClause } from './readiness.js';
import { findField, textIsOneOf } from './search.js';

const KEY = 'user-data';
const METADATA = ['spec', 'vmMetadata'];
const BOOTSTRAP = ['spec', 'bootstrap'];
const CLOUD_INIT = [...BOOTSTRAP, 'cloudInit'];
const RAW_CONFIG = [...CLOUD_INIT, 'rawCloudConfig'];
const VAPP_CONFIG = [...BOOTSTRAP, 'vAppConfig'];
const IGNITION_PROPERTY = 'guestinfo.ignition.config.data';
const IGNITION_SOURCE = [...VAPP_CONFIG, 'properties', 0, 'value', 'from'];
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

function reference(path: Path, to: 'Secret' | 'ConfigMap', bareName: boolean): Field {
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

/** Any other vAppConfig is the Composition's own. */
const hasIgnition = (machine: Value) => isComposedSecret(machine.at([...IGNITION_SOURCE, 'name']));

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
    fields: [
      reference(RAW_CONFIG, namesConfigMap(machine) ? 'ConfigMap' : 'Secret', false),
      ...(hasIgnition(machine) ? [reference(IGNITION_SOURCE, 'Secret', false)] : []),
    ],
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
      const paths = [kept, CONFIG_MAP_MARK, ...(hasIgnition(observed) ? [VAPP_CONFIG] : [])];
      return paths.map((path) => asObserved(path, observed));
    },
  };
}

/** The operator gives cloud-init's content to `guestinfo.userdata`. Ignition reads a property of the image's OVF. */
function ignitionLayout(machine: Value): Layout {
  const layout = laterVersions(machine);
  const properties = (name: string | undefined) => [
    { key: IGNITION_PROPERTY, value: { from: { name, key: KEY } } },
    { key: `${IGNITION_PROPERTY}.encoding`, value: { value: 'base64' } },
  ];
  return {
    ...layout,
    targets: { userData: IGNITION_SOURCE },
    write: ({ secret }) => [
      { path: CLOUD_INIT, value: undefined },
      { path: CONFIG_MAP_MARK, value: undefined },
      { path: VAPP_CONFIG, value: { properties: properties(secret?.name) } },
    ],
  };
}

export const vmOperatorMachine: Kind = {
  title: 'VM Operator VirtualMachine',
  kind: 'VirtualMachine',
  groups: { 'vmoperator.vmware.com': 'Namespaced' },
  carriers: {
    userData: { form: 'Binary', limit: SECRET_LIMIT, stripsAllBase64: true, windowsAgent: 'cloudbase-init' },
  },
  secretKeys: { userData: KEY },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Accepted',
  lacksManagementPolicies: true,
  layout: (machine) => (isV1alpha1(machine) ? v1alpha1(machine) : laterVersions(machine)),
  variant: (machine) => (isV1alpha1(machine) ? firstVersion : vmOperatorMachine),
  forContent: (_, { userData }) => (userData?.agent === 'Ignition' ? withIgnition : undefined),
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

// The operator renders each vApp property as a Go template, which leaves base64 as it is.
const withIgnition: Kind = {
  ...vmOperatorMachine,
  carriers: { userData: { form: 'Base64', limit: VAPP_PROPERTY_LIMIT } },
  layout: ignitionLayout,
  warning: (_, { path }) => (path.includes('cloudInit') ? 'Ignition does not read cloudInit.' : undefined),
};

const firstVersion: Kind = {
  ...vmOperatorMachine,
  address: ['status', 'vmIp'],
  forContent: undefined,
  warning: (_, { payload }) =>
    payload.agent === 'Ignition'
      ? 'its user data is an Ignition config, and v1alpha1 delivers it where only cloud-init looks. Compose the machine in v1alpha2 or later.'
      : undefined,
};
