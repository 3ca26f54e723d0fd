import type { SecretAddress } from '../../kinds/index.js';
import { isSynced } from '../../model/composite.js';
import { isTerminating } from '../../model/object.js';
import { Problem } from '../../model/problem.js';
import type { Data } from '../../model/value.js';
import { isReleased } from '../store/annotations.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { admittedTicket } from '../store/own-resources.js';
import type { ObservedSecret } from '../store/secret.js';
import { freshSecret } from './manifest.js';

/** The composed Secret for a machine's desired content. It has no address when the content needs no Secret. */
export interface SecretChoice {
  readonly address?: SecretAddress;
  /** Set when the Secret is not observed yet, and so has to be composed. */
  readonly body?: Data;
  /** The Secret has been observed, or none is needed. */
  readonly exists: boolean;
  /** Why the machine cannot refer to it yet. */
  readonly problem?: Problem | undefined;
}

const REQUIRES_VERSION_2 = new Problem(
  'Pending',
  'its user data goes in a composed Secret, which requires Crossplane 2.0.',
);
const NOT_THERE_YET = new Problem('Pending', 'it waits for its composed Secret to exist.');

const unusable = (problem: Problem | undefined) => ({ exists: false, problem });

export function chooseSecret(machine: ManagedMachine, context: ReconcileContext): SecretChoice {
  const { desired, observed, kind } = machine;
  if (!kind.secretKeys || desired.status !== 'Resolved') return { exists: true };
  if (!Object.values(desired.content.payloads).some(Boolean)) return { exists: true };

  // Once the machine is deleted, only the namespace that the turn prepared is known to work.
  const ticket = admittedTicket(context.own, machine.name);
  const secretNamespace = (observed ? undefined : ticket?.secretNamespace) ?? context.secretNamespace;
  const fresh = freshSecret(machine, desired, { ...context, secretNamespace });
  if (fresh instanceof Problem) return unusable(fresh);

  // Accepting a Secret with the same hash keeps a fast-rotating token from causing a new Secret in every
  // reconcile. The token in the prepared one may have expired during the drain, so a deleted machine's
  // successor gets that one only if a newer one cannot be created.
  const skipped = observed || !isSynced(context.composite) ? undefined : ticket?.secretName;
  const isAsGood = (secret: ObservedSecret) =>
    secret.address.name !== skipped &&
    (!secret.used || secret.address.name === ticket?.secretName) &&
    !isReleased(secret.object, machine) &&
    secret.hash === desired.content.hash &&
    secret.address.namespace === fresh.address.namespace &&
    fresh.keys.every((key) => secret.data.at([key]).type === 'string');
  const secrets = context.own.secrets.get(machine.name) ?? [];
  const existing =
    secrets.find(({ address }) => address.name === fresh.address.name) ??
    secrets.find((it) => it.address.namespace === fresh.address.namespace && fresh.isHeldBy(it)) ??
    secrets.find(isAsGood);
  // A quota may refuse the Secret. A new machine can wait for it, but a live one could no longer restart.
  const isNew = !machine.live && ticket?.secretName === undefined;
  const mustExist = (kind.needsSecretFirst === true || !isNew) && !context.composite.local;
  const missing = unusable(mustExist ? NOT_THERE_YET : undefined);

  if (existing === undefined) {
    if (!kind.wrapper && !context.composesNamespaced()) return unusable(REQUIRES_VERSION_2);
    return { ...missing, address: fresh.address, body: fresh.body(fresh.address) };
  }
  // A Secret that has been released is dropped first, and then composed again.
  if (isReleased(existing.object, machine)) return unusable(NOT_THERE_YET);
  const exists = !isTerminating(existing.object) && (kind.wrapper?.applied(existing.object) ?? true);
  return { ...(exists ? { exists } : missing), address: existing.address };
}
