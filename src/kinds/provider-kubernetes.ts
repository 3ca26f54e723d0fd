import { CHANNELS } from '../model/channel.js';
import { conditionStatus, groupOf, kindOf } from '../model/object.js';
import type { Edit, Path, Value } from '../model/value.js';
import type { Kind, Layout, Wrapper } from './kind.js';
import { bothScopes, readyAndSynced, textIsOneOf } from './managed-resource.js';

const MANIFEST = ['spec', 'forProvider', 'manifest'];
const LIVE_MANIFEST = ['status', 'atProvider', 'manifest'];
const groups = bothScopes('kubernetes', 'crossplane.io');

// What decides the cluster that an Object acts on, and whether its manifest outlives it.
const SHARED_FIELDS = ['providerConfigRef', 'deletionPolicy', 'managementPolicy', 'managementPolicies'];

const wrapper: Wrapper = {
  manifest: MANIFEST,
  wrap: (machine, manifest) => ({
    apiVersion: machine.at(['apiVersion']),
    kind: 'Object',
    spec: {
      ...Object.fromEntries(SHARED_FIELDS.map((field) => [field, machine.at(['spec', field])])),
      forProvider: { manifest },
    },
  }),
  applied: (observed) => conditionStatus(observed, 'Ready') === 'True',
};

export function wrappedManifest(resource: Value): Value | undefined {
  return kindOf(resource) === 'Object' && Object.hasOwn(groups, groupOf(resource))
    ? resource.at(MANIFEST)
    : undefined;
}

/** The same kind, as seen through the Object round it. */
export function wrap(inner: Kind): Kind {
  const reinstall = inner.reinstall?.bind(inner);
  return {
    ...inner,
    title: `${inner.title} in an Object`,
    wrapper,
    layout: (object) => wrapLayout(inner.layout(object.at(MANIFEST))),
    // By default an Object is ready once its manifest is applied, which says nothing of the machine.
    ready: (observed) => readyAndSynced(observed) && inner.ready(observed.at(LIVE_MANIFEST)),
    reinstall:
      reinstall &&
      ((desired, observed) => reinstall(desired.at(MANIFEST), observed.at(MANIFEST)).map(wrapEdit)),
    blocks: (object, act) =>
      textIsOneOf(object.at(['spec', 'managementPolicy']), 'observe', 'observedelete')
        ? 'its managementPolicy allows no update'
        : inner.blocks?.(object.at(MANIFEST), act),
  };
}

const wrapPath = (path: Path): Path => [...MANIFEST, ...path];
const wrapEdit = (edit: Edit): Edit => ({ ...edit, path: wrapPath(edit.path) });

function wrapLayout(inner: Layout): Layout {
  return {
    fields: inner.fields.map((field) => ({ ...field, path: wrapPath(field.path) })),
    targets: Object.fromEntries(
      CHANNELS.map((channel) => [channel, inner.targets[channel] && wrapPath(inner.targets[channel])]),
    ),
    unsupported: inner.unsupported,
    write: (delivery) => inner.write(delivery).map(wrapEdit),
    hold: (observed) => inner.hold(observed.at(MANIFEST)).map(wrapEdit),
  };
}
