import { manifestOf, type SecretAddress } from '../../kinds/index.js';
import { asBuffer } from '../../model/bytes.js';
import { CHANNELS } from '../../model/channel.js';
import { composedName, digest } from '../../model/names.js';
import { groupOf, nameOf, namespaceOf } from '../../model/object.js';
import { Problem } from '../../model/problem.js';
import type { Data } from '../../model/value.js';
import type { Machine } from '../../sources/index.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import { opaqueDigest } from '../store/opaque.js';
import { secretAnnotations, type ObservedSecret } from '../store/secret.js';

/** The Secret that would hold the desired content. */
export interface FreshSecret {
  readonly address: SecretAddress;
  readonly keys: readonly string[];
  /** Whether a Secret has these very bytes. Its name may have been made with another key. */
  isHeldBy(secret: ObservedSecret): boolean;
  /** A lost Secret is composed again under the name that its machine knows. */
  body(address: SecretAddress): Data;
}

export function freshSecret(
  machine: ManagedMachine,
  { content, key, nameKey }: DesiredContent,
  context: ReconcileContext,
): FreshSecret | Problem {
  const namespace = secretNamespace(machine, context);
  if (namespace === undefined) {
    return new Problem(
      'Unsupported',
      'it has no metadata.namespace, so its Secret has nowhere to go. Set one in the Composition.',
    );
  }
  const entries = CHANNELS.flatMap((channel) => {
    const [key, payload] = [machine.kind.secretKeys?.[channel], content.payloads[channel]];
    return key && payload ? [[key, payload.bytes] as const] : [];
  });
  // The name depends on the bytes and not on the hash, because the Secret is immutable and the hash leaves out
  // parts with `ignoreChanges`.
  const suffix = opaqueDigest(
    digest(context.composite.identity, machine.name, namespace, ...entries.flat()),
    nameKey,
  );
  const encoded = () => entries.map(([name, bytes]) => [name, asBuffer(bytes).toString('base64')] as const);
  return {
    address: { name: composedName(machine.name, suffix), namespace },
    keys: entries.map(([key]) => key),
    isHeldBy: ({ data }) =>
      data.keys().length === entries.length &&
      encoded().every(([name, text]) => data.at([name]).text() === text),
    body(address) {
      const keys = key ? [...machine.keys.filter((it) => it !== key), key] : machine.keys;
      const annotations = secretAnnotations({ machine: machine.name, hash: content.hash, keys });
      return secretBody(address, Object.fromEntries(encoded()), annotations, machine);
    },
  };
}

/** An observed Secret with its data unchanged. `machine` is undefined once the Composition no longer has it. */
export function keptSecretBody(secret: ObservedSecret, machine?: Machine): Data {
  const { object, address } = secret;
  const manifest = manifestOf(object);
  const annotations = secretAnnotations(secret);
  if (manifest === object) return secretBody(address, manifest.at(['data']), annotations, undefined);
  if (machine?.kind.wrapper) return secretBody(address, manifest.at(['data']), annotations, machine);
  const metadata = { name: nameOf(object), namespace: namespaceOf(object), annotations };
  return {
    apiVersion: object.at(['apiVersion']),
    kind: object.at(['kind']),
    metadata,
    spec: object.at(['spec']),
  };
}

function secretBody(
  address: SecretAddress,
  data: Data,
  annotations: Data,
  machine: Machine | undefined,
): Data {
  const secret = { apiVersion: 'v1', kind: 'Secret', type: 'Opaque', immutable: true, data };
  if (!machine?.kind.wrapper) return { ...secret, metadata: { ...address, annotations } };
  return {
    ...machine.kind.wrapper.wrap(machine.body, { ...secret, metadata: { ...address } }),
    metadata: { name: address.name, namespace: namespaceOf(machine.body), annotations },
  };
}

function secretNamespace(
  machine: ManagedMachine,
  { composite, secretNamespace }: ReconcileContext,
): string | undefined {
  const { kind, body, observed } = machine;
  if (kind.groups[groupOf(manifestOf(body))] === 'Cluster') {
    return kind.wrapper ? secretNamespace : (composite.namespace ?? secretNamespace);
  }
  // An observed resource keeps its namespace, whatever is desired.
  return (observed && !kind.wrapper ? namespaceOf(observed) : undefined) ?? machine.namespace;
}
