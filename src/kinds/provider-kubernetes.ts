import { CHANNELS } from '../model/channel.js';
import { onceFor } from '../model/once.js';
import { conditionStatus, groupOf, kindOf } from '../model/object.js';
import { isSet, type Edit, type Path, type Value } from '../model/value.js';
import type { Kind, Layout, Wrapper } from './kind.js';
import { referencedNames } from './layouts.js';
import { bothScopes, readyAndSynced } from './managed-resource.js';
import { textIsOneOf } from './search.js';

const MANIFEST = ['spec', 'forProvider', 'manifest'];
const LIVE_MANIFEST = ['status', 'atProvider', 'manifest'];
const groups = bothScopes('kubernetes', 'crossplane.io');

// The fields that decide which cluster an Object acts on, and whether what it applied is deleted with it.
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

function wrappedManifest(resource: Value): Value | undefined {
  return kindOf(resource) === 'Object' && Object.hasOwn(groups, groupOf(resource))
    ? resource.at(MANIFEST)
    : undefined;
}

/** The machine's own manifest: the resource itself, or the manifest inside it if it is an Object. */
export function manifestOf(resource: Value): Value {
  return wrappedManifest(resource) ?? resource;
}

/** The same kind, for a machine that is inside an Object. One kind always gives the same object. */
export const wrap: (inner: Kind) => Kind = onceFor(inObject);

function inObject(inner: Kind): Kind {
  const reinstall = inner.reinstall?.bind(inner);
  return {
    ...inner,
    title: `${inner.title} in an Object`,
    wrapper,
    neverReplaced: 'it is inside an Object, and can outlive its wrapper',
    layout: (object) => wrapLayout(inner.layout(object.at(MANIFEST))),
    forContent(object, payloads) {
      const variant = inner.forContent?.(object.at(MANIFEST), payloads);
      return variant && wrap(variant);
    },
    isImported: (object) => inner.isImported?.(object.at(MANIFEST)) ?? false,
    caveat: (object) => inner.caveat?.(object.at(MANIFEST)),
    warning: (object, delivered) => inner.warning?.(object.at(MANIFEST), delivered),
    // By default an Object is ready once its manifest is applied, which says nothing of the machine.
    ready: (observed) => readyAndSynced.ready(observed) && inner.ready(liveIn(observed)),
    trouble: (observed) => readyAndSynced.trouble(observed) ?? inner.trouble?.(liveIn(observed)),
    address: inner.address && [...LIVE_MANIFEST, ...inner.address],
    updatedAt: inner.updatedAt && [...LIVE_MANIFEST, ...inner.updatedAt],
    pollsSlowly: true,
    lacksManagementPolicies: false,
    cloudIdOf: (observed) => inner.cloudIdOf?.(liveIn(observed)),
    isAttachment: (resource) => {
      const manifest = wrappedManifest(resource);
      return manifest !== undefined && (inner.isAttachment?.(manifest) ?? false);
    },
    isAttachedTo: (attachment, machine) => inner.isAttachedTo?.(liveIn(attachment), liveIn(machine)) ?? false,
    namesOtherMachine: (attachment, machine) =>
      inner.namesOtherMachine?.(liveIn(attachment), liveIn(machine)) ?? false,
    reinstall:
      reinstall &&
      ((desired, observed, enabled) =>
        reinstall(desired.at(MANIFEST), observed.at(MANIFEST), enabled).map(wrapEdit)),
    // Without server-side apply, the provider never removes a field from the machine, so its image would stay.
    reprovision: undefined,
    mayUseEarlierSecrets(observed) {
      // The other cluster may have refused the new manifest, or may not have been sent it yet.
      const live = liveIn(observed);
      const names = (machine: Value) => referencedNames(inner.layout(machine), machine);
      const wanted = names(observed.at(MANIFEST));
      return (
        !isSet(live) ||
        names(live).some((name) => !wanted.includes(name)) ||
        (inner.mayUseEarlierSecrets?.(live) ?? false)
      );
    },
    blocks: (object, act, xr) =>
      textIsOneOf(object.at(['spec', 'managementPolicy']), 'observe', 'observedelete')
        ? 'its managementPolicy allows no update'
        : inner.blocks?.(object.at(MANIFEST), act, xr),
  };
}

const liveIn = (object: Value) => object.at(LIVE_MANIFEST);
const wrapPath = (path: Path): Path => [...MANIFEST, ...path];
const wrapEdit = (edit: Edit): Edit => ({ ...edit, path: wrapPath(edit.path) });

function wrapLayout(inner: Layout): Layout {
  return {
    fields: inner.fields.map((field) => ({ ...field, path: wrapPath(field.path) })),
    unrelated: inner.unrelated?.map(wrapPath),
    targets: Object.fromEntries(
      CHANNELS.map((channel) => [channel, inner.targets[channel] && wrapPath(inner.targets[channel])]),
    ),
    unsupported: inner.unsupported,
    write: (delivery) => inner.write(delivery).map(wrapEdit),
    hold: (observed) => inner.hold(observed.at(MANIFEST)).map(wrapEdit),
  };
}
