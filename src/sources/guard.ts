import type { Input } from '../input/index.js';
import type { Composite } from '../model/composite.js';
import { hasLabels } from '../model/object.js';
import { Problem } from '../model/problem.js';
import type { SourceBytes } from '../model/recipe.js';
import type { Value } from '../model/value.js';
import { hasUserDataHeader } from './header.js';
import { isUsualKey } from './keys.js';

/** Where a Secret or ConfigMap is. `what` names it in messages. */
export interface Address {
  readonly kind: 'Secret' | 'ConfigMap';
  readonly namespace: string;
  readonly what: string;
}

// Crossplane fetches objects with its own cluster-wide rights, so only these checks stop one tenant from reading
// another's Secret. They apply to every reference whose object an XR or a machine can choose.

/** An XR with no namespace and no claim has no home. Unless the Composition lists namespaces, it may name any. */
export function readsAnywhere({ home }: Composite, { allowedNamespaces }: Input): boolean {
  return home === undefined && allowedNamespaces === undefined;
}

export function guardNamespace({ kind, namespace, what }: Address, composite: Composite, input: Input): void {
  const { home } = composite;
  const allowed = input.allowedNamespaces;
  if (namespace === home || allowed?.includes(namespace) || allowed?.includes('*')) return;
  const isSystemSecret = kind === 'Secret' && namespace.startsWith('kube-');
  if (readsAnywhere(composite, input) && !isSystemSecret) return;
  const move = home === undefined ? 'Move it to an allowed namespace' : `Move it to the namespace ${home}`;
  throw new Problem(
    'NamespaceNotAllowed',
    `${what} is in a namespace that this XR may not read. ${move}, or add ${namespace} to allowedNamespaces in the Composition.`,
  );
}

export function guardSecret(secret: Value, what: string, { sourceLabels = {} }: Input): void {
  if (secret.at(['type']).text() === 'kubernetes.io/service-account-token') {
    throw new Problem(
      'InvalidSource',
      `${what} is a service account token, which is never a source. Name another Secret.`,
    );
  }
  if (!hasLabels(secret, sourceLabels)) {
    const labels = Object.entries(sourceLabels).map(([key, value]) => `${key}=${value}`);
    throw new Problem(
      'InvalidSource',
      `${what} cannot be used until it has the labels ${labels.sort().join(', ')}.`,
    );
  }
}

/** For an XR that reads anywhere. Otherwise it could have any password in the cluster written into a machine's spec. */
export function guardKey({ namespace, what }: Address, key: string, source: SourceBytes): void {
  if (isUsualKey(key) || hasUserDataHeader(source)) return;
  throw new Problem(
    'NamespaceNotAllowed',
    `${what} is not plainly meant for a machine, and this XR has no namespace of its own. ` +
      'Put the content under a usual key (userdata, customdata or networkdata), ' +
      `or add ${namespace} to allowedNamespaces in the Composition.`,
  );
}
