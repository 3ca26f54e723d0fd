import { manifestOf, type SecretAddress } from '../kinds/index.js';
import { controls } from '../model/composite.js';
import { isTerminating, nonEmpty } from '../model/object.js';
import { Problem } from '../model/problem.js';
import type { Data, Value } from '../model/value.js';
import type { Decision, Finding } from './decision.js';
import { releaseNote, stateOf, type State } from './marks.js';
import { freshSecret, keptSecretBody, type ObservedSecret } from './secret.js';
import type { Subject, Surroundings, Wanted } from './subject.js';

/** What becomes of one machine's composed Secrets, and so of its decision. */
export interface SecretsPlan {
  readonly decision: Decision;
  /** The Secret for a write to refer to. */
  readonly address?: SecretAddress | undefined;
  /** By composition resource name. An observed one that is not here is dropped. */
  readonly composed: ReadonlyMap<string, Data>;
  /** Notes for those that the machine is done with. */
  readonly released: readonly string[];
  /** It has a Secret besides the one that it is seen to use, so a stale write to it would do harm. */
  readonly inFlux: boolean;
  readonly problem?: Problem | undefined;
  readonly finding?: Finding | undefined;
}

interface Choice {
  readonly address?: SecretAddress;
  /** Given when it is not yet observed. */
  readonly body?: Data;
  /** Why the machine cannot refer to it yet. */
  readonly problem?: Problem;
}

const TAKES_VERSION_2 = new Problem(
  'Pending',
  'its user data goes in a composed Secret, which takes Crossplane 2.0.',
);
const NOT_THERE_YET = new Problem('Pending', 'it waits for its composed Secret to exist.');
const NOTHING: ReadonlyMap<string, Data> = new Map();

export function planSecrets(
  subject: Subject,
  planned: Decision,
  secrets: readonly ObservedSecret[],
  surroundings: Surroundings,
): SecretsPlan {
  const { machine, live, wanted, marks } = subject;
  if (!machine.kind.secretKeys && secrets.length === 0) {
    return { decision: planned, composed: NOTHING, released: [], inFlux: false };
  }
  const state = live && marks !== 'Unreadable' ? stateOf(marks) : {};
  const referred = live ? namesReferredTo(subject, live) : [];
  const isReferred = (secret: ObservedSecret) => referred.includes(secret.address.name);
  const isReleased = (secret: ObservedSecret) =>
    live !== undefined &&
    !isReferred(secret) &&
    (state.released ?? []).includes(releaseNote(secret.object, live));

  const choice =
    planned.action === 'write' && !(wanted instanceof Problem)
      ? choose(subject, wanted, secrets, isReleased, surroundings)
      : {};
  const decision = planned.action === 'write' && choice.problem ? planned.otherwise : planned;
  const composed = new Map<string, Data>();
  if (choice.address && choice.body) composed.set(choice.address.name, choice.body);

  // While the wanted content is unknown, so is which Secrets will be needed.
  const mayRetire =
    live !== undefined &&
    decision.action !== 'omit' &&
    marks !== 'Unreadable' &&
    !(wanted instanceof Problem);
  const released: string[] = [];
  for (const secret of secrets) {
    if (mayRetire && isReleased(secret) && controls(surroundings.composite, secret.object)) continue;
    composed.set(secret.key, keptSecretBody(secret, machine, secret.used || isReferred(secret)));
    const needed =
      secret.address.name === choice.address?.name || (decision.action === 'hold' && isReferred(secret));
    if (live && (isReleased(secret) || (mayRetire && !needed)))
      released.push(releaseNote(secret.object, live));
  }

  const lost =
    decision.action === 'hold' &&
    referred.find((name) => name === state.secret && !secrets.some((it) => it.address.name === name));
  const restored = lost ? restore(subject, lost, state, surroundings) : undefined;
  if (lost && restored) composed.set(lost, restored);

  return {
    decision,
    address: choice.address,
    composed,
    released,
    inFlux: !secrets.every(isReferred) || (decision.action === 'write' && secrets.length > 0),
    problem: choice.problem,
    finding: lost && !restored ? lostSecret(lost) : undefined,
  };
}

function choose(
  subject: Subject,
  wanted: Wanted,
  secrets: readonly ObservedSecret[],
  isReleased: (secret: ObservedSecret) => boolean,
  surroundings: Surroundings,
): Choice {
  const { secretKeys, needsSecretFirst, wrapper } = subject.machine.kind;
  if (!secretKeys || !Object.values(wanted.content.payloads).some(Boolean)) return {};
  const fresh = freshSecret(subject, wanted, surroundings);
  if (fresh instanceof Problem) return { problem: fresh };

  // Taking one with the same hash keeps a fast-rotating token from making a new Secret on every pass.
  const servesAsWell = (secret: ObservedSecret) =>
    !secret.used &&
    !isReleased(secret) &&
    secret.hash === wanted.content.hash &&
    secret.address.namespace === fresh.address.namespace &&
    fresh.keys.every((key) => manifestOf(secret.object).at(['data', key]).type === 'string');
  const existing =
    secrets.find((secret) => secret.address.name === fresh.address.name) ?? secrets.find(servesAsWell);
  const mustExist = needsSecretFirst && !surroundings.composite.local;

  if (existing === undefined) {
    if (!wrapper && !surroundings.composesNamespaced) return { problem: TAKES_VERSION_2 };
    return {
      address: fresh.address,
      body: fresh.body(fresh.address),
      problem: mustExist ? NOT_THERE_YET : undefined,
    };
  }
  // One that has been released is dropped first, and then composed anew.
  if (isReleased(existing)) return { problem: NOT_THERE_YET };
  const exists = !isTerminating(existing.object) && (wrapper?.applied(existing.object) ?? true);
  return { address: existing.address, problem: mustExist && !exists ? NOT_THERE_YET : undefined };
}

function namesReferredTo({ machine }: Subject, live: Value): string[] {
  return machine.kind
    .layout(live)
    .fields.flatMap(
      ({ path, refers }) => (refers && nonEmpty(live.at([...path, ...(refers.nameAt ?? ['name'])]))) ?? [],
    );
}

function restore(subject: Subject, name: string, state: State, surroundings: Surroundings): Data | undefined {
  const { wanted, machine, live } = subject;
  if (wanted instanceof Problem || wanted.content.hash !== state.written) return undefined;
  if (!machine.kind.wrapper && !surroundings.composesNamespaced) return undefined;
  const fresh = freshSecret(subject, wanted, surroundings);
  if (fresh instanceof Problem) return undefined;
  // The input's secretNamespace may have changed since.
  const named =
    live &&
    machine.kind
      .layout(live)
      .fields.map(({ path }) => nonEmpty(live.at([...path, 'namespace'])))
      .find(Boolean);
  return fresh.body({ name, namespace: named ?? fresh.address.namespace });
}

function lostSecret(name: string): Finding {
  return {
    reason: 'Blocked',
    message: `its Secret ${name} is gone, and the sources no longer give that content. Restore them, or delete the machine and it comes back new.`,
  };
}
