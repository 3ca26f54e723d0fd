import { referencedNames, type SecretAddress } from '../../kinds/index.js';
import { controls, isSynced } from '../../model/composite.js';
import { nonEmpty } from '../../model/object.js';
import { Problem } from '../../model/problem.js';
import type { Data, Value } from '../../model/value.js';
import { OMIT, type MachineAction } from '../change/action.js';
import { isHashOf } from '../change/identity.js';
import { isReleased, readAnnotations, releaseNote } from '../store/annotations.js';
import { fingerprintIn, fingerprintOf } from '../store/opaque.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { admittedTicket } from '../store/own-resources.js';
import type { ObservedSecret } from '../store/secret.js';
import { hasLeftover, observedSuccessor } from '../turn/successor.js';
import { chooseSecret, type SecretChoice } from './choice.js';
import { freshSecret, keptSecretBody } from './manifest.js';

/** What becomes of one machine's composed Secrets, and so of its action. */
export interface SecretsPlan {
  readonly action: MachineAction;
  /** The Secret for a write to refer to. */
  readonly address?: SecretAddress | undefined;
  /** By composition resource name. An observed Secret that is not here is dropped. */
  readonly composed: ReadonlyMap<string, Data>;
  /** Release notes for the Secrets that the machine no longer needs. */
  readonly released: readonly string[];
  /** The machine may be moving from one Secret to another, so a stale apply of it would do harm. */
  readonly inFlux: boolean;
  /** Why the desired content cannot be delivered yet. */
  readonly problem?: Problem | undefined;
  /** The name of the machine's Secret, when that is gone and cannot be composed again. */
  readonly lost?: string | undefined;
}

const NOTHING: ReadonlyMap<string, Data> = new Map();

/** With `prepares`, the Secret for the desired content is composed though nothing refers to it yet. */
export function planSecrets(
  machine: ManagedMachine,
  planned: MachineAction,
  prepares: boolean,
  context: ReconcileContext,
): SecretsPlan {
  const { kind, live, desired, annotations, displaced } = machine;
  const secrets = context.own.secrets.get(machine.name) ?? [];
  if (!kind.secretKeys && secrets.length === 0)
    return { action: planned, composed: NOTHING, released: [], inFlux: false };

  const choice = planned.type === 'Write' || prepares ? chooseSecret(machine, context) : undefined;
  const composed = new Map<string, Data>();
  if (choice?.address && choice.body) composed.set(choice.address.name, choice.body);
  let action = planned.type === 'Write' && choice?.problem ? planned.fallback : planned;
  // Creating the machine makes Crossplane forget the displaced object, which goes on running. Its Secret must
  // be marked first, because afterwards nothing shows who uses it.
  const displacedUses = (secret: ObservedSecret) => displaced !== undefined && secret.used;
  if (secrets.some((secret) => displacedUses(secret) && !secret.retained)) action = OMIT;

  const namesIn = (object: Value | undefined) => (object ? referencedNames(kind.layout(object), object) : []);
  const referred = namesIn(live);
  const successorNames = namesIn(observedSuccessor(machine, context));
  // A running machine can go on using its old Secret after the spec names a new one.
  const ticket = admittedTicket(context.own, machine.name);
  const mayStillUse =
    (live !== undefined && kind.mayUseEarlierSecrets?.(live) === true) ||
    // So can the old machine under CreateFirst, until it is gone.
    (ticket !== undefined && (ticket.successor !== undefined || hasLeftover(ticket, context)));
  // While the desired content is unknown, so is which Secrets will be needed.
  const mayRetire = desired.status === 'Resolved';

  const keys = keysInUse(machine, context);
  const released: string[] = [];
  let inFlux = action.type === 'Write';
  for (const secret of secrets) {
    const { object, address } = secret;
    const isReferred = referred.includes(address.name);
    const isKept = secret.retained || (secret.used && mayStillUse) || successorNames.includes(address.name);
    const isNoted = !isReferred && isReleased(object, machine);
    if (isNoted && !isKept && mayRetire && controls(context.composite, object)) continue;
    if (!secret.retained && standsInTheWay(secret, machine, choice, context)) continue;

    const marked = {
      ...secret,
      keys,
      used: secret.used || isReferred,
      retained: secret.retained || displacedUses(secret),
    };
    composed.set(secret.key, keptSecretBody(marked, machine));
    // Only a later reconcile can tell whether the running machine has followed a write.
    const staysReferred = isReferred && (action.type === 'Hold' || kind.mayUseEarlierSecrets !== undefined);
    const isNeeded = staysReferred || address.name === choice?.address?.name;
    if (live && !isKept && (isNoted || (mayRetire && !isNeeded))) released.push(releaseNote(object, live));
    inFlux ||= !isReferred && !isKept;
  }

  const isLost = (name: string) =>
    name === annotations.state?.secret && !secrets.some(({ address }) => address.name === name);
  const lost = action.type === 'Hold' ? referred.find(isLost) : undefined;
  const restored = lost === undefined ? undefined : restore(machine, lost, context);
  if (lost !== undefined && restored) composed.set(lost, restored);

  const { address, problem } = choice ?? {};
  return { action, address, composed, released, inFlux, problem, lost: restored ? undefined : lost };
}

/** Every Secret of a machine holds them all, so that none is lost with a Secret that is dropped. */
function keysInUse(machine: ManagedMachine, context: ReconcileContext): readonly string[] {
  const { desired, live, annotations, keys } = machine;
  if (desired.status !== 'Resolved' || annotations.unreadable) return keys;
  const successor = observedSuccessor(machine, context);
  const fingerprints = [annotations, successor ? readAnnotations(successor) : {}].flatMap(
    ({ hash, state }) => [fingerprintIn(hash), fingerprintIn(state?.written), state?.digests?.key],
  );
  const earlier = keys.filter(
    (key) => key !== desired.key && (!live || fingerprints.includes(fingerprintOf(key))),
  );
  return desired.key ? [...earlier, desired.key] : earlier;
}

/**
 * A turn has deleted the machine, and the Secret for content that was corrected since cannot be created. If a
 * quota is the cause, dropping the Secrets that no machine will use again makes room.
 */
function standsInTheWay(
  secret: ObservedSecret,
  { name, observed, displaced }: ManagedMachine,
  choice: SecretChoice | undefined,
  context: ReconcileContext,
): boolean {
  if (observed || displaced || !choice?.body || isSynced(context.composite)) return false;
  const isPrepared = secret.address.name === admittedTicket(context.own, name)?.secretName;
  return isPrepared && !secret.used;
}

/** A deleted Secret can be composed again as long as the sources give the content that it held. */
function restore(machine: ManagedMachine, name: string, context: ReconcileContext): Data | undefined {
  const { desired, live, annotations, kind } = machine;
  if (!live || desired.status !== 'Resolved' || !isHashOf(desired, annotations.state?.written, machine))
    return undefined;
  if (!kind.wrapper && !context.composesNamespaced()) return undefined;
  const fresh = freshSecret(machine, desired, context);
  if (fresh instanceof Problem) return undefined;
  // The input's secretNamespace may have changed since.
  const named = kind
    .layout(live)
    .fields.map(({ path }) => nonEmpty(live.at([...path, 'namespace'])))
    .find(Boolean);
  return fresh.body({ name, namespace: named ?? fresh.address.namespace });
}
