import type { Body } from '../wire.js';
import { WORKSPACE_ROW } from './more-rows.js';
import { KIND_ROWS, OBJECT_VERSIONS, CUSTOM_ROW, type KindRow, type ReadSecret } from './table.js';

const ROWS = [...KIND_ROWS, CUSTOM_ROW, WORKSPACE_ROW];

/** The first row whose title has this text. */
export function kindRow(title: string): KindRow {
  const row = ROWS.find((it) => it.title.includes(title));
  if (!row) throw new Error(`No kind is titled ${title}.`);
  return row;
}

/** A machine with no user data, by default in its newest version, which is the namespaced one if it has that. */
export function machineOf(row: KindRow, apiVersion = Object.keys(row.apiVersions).at(-1)): Body {
  return { apiVersion, kind: row.kind, spec: row.spec(apiVersion) };
}

/** The same machine in a provider-kubernetes Object, bound for the namespace `machines` of another cluster. */
export function inObject(machine: Body, apiVersion = Object.keys(OBJECT_VERSIONS).at(-1)): Body {
  const namespaced = rowOf(machine).apiVersions[machine.apiVersion] === 'Namespaced';
  const metadata = { name: 'web', ...(namespaced && { namespace: 'machines' }), ...machine.metadata };
  const providerConfigRef = {
    name: 'edge',
    ...(OBJECT_VERSIONS[apiVersion] === 'Namespaced' && { kind: 'ClusterProviderConfig' }),
  };
  return {
    apiVersion,
    kind: 'Object',
    spec: { providerConfigRef, forProvider: { manifest: { ...machine, metadata } } },
  };
}

export const manifestIn = (object: Body): Body =>
  object.kind === 'Object' ? object.spec.forProvider.manifest : object;

export function rowOf(object: Body): KindRow | undefined {
  const { apiVersion, kind } = manifestIn(object);
  return ROWS.find((row) => row.kind === kind && apiVersion in row.apiVersions);
}

/** What a machine's provider would hand to the guest, given the other objects of its cluster. */
export function guestOf(object: Body, others: Iterable<Body>) {
  const machine = manifestIn(object);
  const cluster = (it: Body) => (it.kind === 'Object' ? it.spec.providerConfigRef?.name : undefined);
  const secrets = [...others].filter(
    (it) => manifestIn(it).kind === 'Secret' && cluster(it) === cluster(object),
  );
  const read: ReadSecret = (name, key, namespace = machine.metadata?.namespace) => {
    const secret = secrets
      .map(manifestIn)
      .find(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
    return secret?.data?.[key] === undefined ? undefined : Buffer.from(secret.data[key], 'base64');
  };
  return rowOf(machine).guest(machine, read);
}
