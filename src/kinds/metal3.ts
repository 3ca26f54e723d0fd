import { annotationOf, nonEmpty } from '../model/object.js';
import { isSet, type Value } from '../model/value.js';
import type { ComposedResources, Kind } from './kind.js';
import { fixedLayout, SECRET_LIMIT, type FixedField } from './layouts.js';
import { stateClause } from './readiness.js';
import { textIsOneOf } from './search.js';

const secretRef = (channel: 'userData' | 'networkData'): FixedField => ({
  channel,
  path: ['spec', channel],
  refers: { to: 'Secret', keys: [channel, 'value'] },
  takes: (_, secret) => ({ ...secret }),
});

const layout = fixedLayout([secretRef('userData'), secretRef('networkData')]);
const liveIsoLayout = { ...layout, unsupported: 'its image is a live-iso, which gets no config drive' };

/** The operator provisions a host that has either of these, and deprovisions it when they are removed. */
const IMAGE_FIELDS = [
  ['spec', 'image'],
  ['spec', 'customDeploy'],
];

const hasImage = (host: Value) => IMAGE_FIELDS.some((path) => isSet(host.at(path)));
const isOffline = (host: Value) => host.at(['spec', 'online']).json() === false;
const isInState = (host: Value, ...states: string[]) =>
  textIsOneOf(host.at(['status', 'provisioning', 'state']), ...states);

function whyUnmanaged(host: Value): string | undefined {
  if (host.at(['spec', 'externallyProvisioned']).json() === true) return 'it is externally provisioned';
  const state = ['paused', 'detached'].find(
    (name) => annotationOf(host, `baremetalhost.metal3.io/${name}`) !== undefined,
  );
  return state && `it is ${state}`;
}

/** The operator makes the host an owner of its BMC Secret. Only a Secret that the XR composes comes back. */
function whyCredentialsWouldBeLost(host: Value, xr: ComposedResources): string | undefined {
  const name = nonEmpty(host.at(['spec', 'bmc', 'credentialsName']));
  if (name === undefined || xr.composes('Secret', name)) return undefined;
  return `its BMC Secret ${name} would be deleted with it, and this XR does not compose that Secret`;
}

export const bareMetalHost: Kind = {
  title: 'Metal3 BareMetalHost',
  kind: 'BareMetalHost',
  groups: { 'metal3.io': 'Namespaced' },
  noun: 'machine',
  role: 'Machine',
  onWrite: 'Accepted',
  carriers: {
    userData: { form: 'Text', limit: SECRET_LIMIT, windowsAgent: 'cloudbase-init' },
    networkData: { form: 'Text', limit: SECRET_LIMIT, demands: 'Mapping', networkDatasource: 'ConfigDrive' },
  },
  secretKeys: { userData: 'userData', networkData: 'networkData' },
  lacksManagementPolicies: true,
  layout: (host) => (textIsOneOf(host.at(['spec', 'image', 'format']), 'live-iso') ? liveIsoLayout : layout),
  ready: (observed) =>
    isOffline(observed) ||
    !hasImage(observed) ||
    (isInState(observed, 'provisioned') && textIsOneOf(observed.at(['status', 'operationalStatus']), 'ok')),
  trouble(observed) {
    const status = observed.at(['status', 'operationalStatus']);
    return (
      (textIsOneOf(status, 'ok') ? undefined : stateClause('operationalStatus', status)) ??
      stateClause('provisioning.state', observed.at(['status', 'provisioning', 'state']))
    );
  },
  blocks(host, act, xr) {
    if (act === 'Reprovision' && isOffline(host)) return 'it is offline, and would not be provisioned again';
    return whyUnmanaged(host) ?? (act === 'Delete' ? whyCredentialsWouldBeLost(host, xr) : undefined);
  },
  // The object stands for one physical server.
  exclusiveField: () => ['spec', 'bmc'],
  reprovision: {
    removeImage: () => IMAGE_FIELDS.map((path) => ({ path, value: undefined })),
    // Older versions of the operator call this state "ready".
    isDeprovisioned: (observed) => !hasImage(observed) && isInState(observed, 'available', 'ready'),
    hasImage,
  },
};
