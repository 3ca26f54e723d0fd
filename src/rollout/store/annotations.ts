import * as z from 'zod';
import { API_GROUP, digest, OUTDATED_LABEL } from '../../model/names.js';
import { nameOf, nonEmpty, uidOf } from '../../model/object.js';
import { rememberLast } from '../../model/once.js';
import type { Edit, Value } from '../../model/value.js';

export const STATE_ANNOTATION = `${API_GROUP}/state`;

const annotationPath = (name: string) => ['metadata', 'annotations', `${API_GROUP}/${name}`];
const HASH = annotationPath('hash');
const REINSTALL = annotationPath('reinstall');
const STATE = annotationPath('state');
const RECHECK = annotationPath('recheck');
const OUTDATED = ['metadata', 'labels', OUTDATED_LABEL];

/** People copy hashes by hand. One that lost a character must not read as different content. */
const HASH_FORMAT = /^v[12]:[0-9a-f]{64}$/;

const names = z.array(z.string());
const digestsByName = z.array(z.tuple([z.string(), z.string()]));

// Stored on machines. Fields may be added. Changing the meaning of one requires a new version.
const stateSchema = z.object({
  v: z.literal(1),
  /** The hash of the content in the spec. It is unknown for a machine that the function has never written. */
  written: z.string().regex(HASH_FORMAT).optional(),
  /** The optional parts and values that this content had. */
  had: names.optional(),
  /** The composed Secret that holds it. */
  secret: z.string().optional(),
  /** The field that holds it, for a custom kind. */
  field: z.string().optional(),
  /** A turn has switched the provider's own reinstall on, so outside a turn it has to be switched off. */
  reinstalls: z.literal(true).optional(),
  /** When that content was written, what its kind's `updatedAt` said then, and the Secret that went with that. */
  update: z.object({ since: z.string(), before: z.string(), secret: z.string().optional() }).optional(),
  /** The tickets, Secrets and successors that the machine no longer needs: see `releaseNote`. */
  released: names.optional(),
  /** What the installed content was made from: see `changes.ts`. */
  digests: z
    .object({
      of: z.string(),
      parts: digestsByName,
      values: z.string(),
      settings: z.string(),
      ignored: names.optional(),
      others: digestsByName.optional(),
      /** The fingerprint of the key that hides what came from Secrets: see `opaque.ts`. */
      key: z.string().optional(),
    })
    .optional(),
  /** Digests of the rebuild requests that the machine was built with. */
  rebuild: names.optional(),
  /** The machine may be deleted or rewritten at any moment: see `pinning.ts`. */
  changing: z.literal(true).optional(),
  /** The provider has yet to say whether the cloud has this machine already: see `import.ts`. */
  importing: z.literal(true).optional(),
  /** It was created outside a turn, and has yet to pass its verify hook: see `first-boot.ts`. */
  unverified: z.literal(true).optional(),
  /** Its XR's wave and that wave's place in the order, for `status` to show. The last may have no name. */
  wave: z.string().optional(),
  waveIndex: z.number().optional(),
  /** Which object this is, while it is outdated: see `recreation.ts`. */
  object: z.object({ uid: z.string(), owner: z.string() }).optional(),
  /** Since when the machine has been trying to get a turn. It tries less often as time passes. */
  queueingSince: z.string().optional(),
  /** Why an outdated machine is still outdated. It is for `status` to show, and decides nothing. */
  pending: z
    .object({
      state: z.string(),
      since: z.string(),
      changed: names,
      /** The token that approves the change, while it awaits that. */
      token: z.string().optional(),
      /** The token that lets it skip the waves, while it awaits one. */
      waveToken: z.string().optional(),
    })
    .optional(),
});

export type State = Omit<z.output<typeof stateSchema>, 'v'>;

/** The function's annotations on a machine. They are all that it remembers about that machine. */
export interface ReadableAnnotations {
  readonly unreadable?: never;
  readonly hash?: string | undefined;
  readonly reinstall?: string | undefined;
  readonly state?: State | undefined;
  /** It carries the label by which people list the machines that do not run the desired content. */
  readonly outdated?: boolean;
}

/** Annotations that are damaged or from a later release say nothing that is safe to act on. */
export type MachineAnnotations =
  ReadableAnnotations | { readonly unreadable: true; readonly hash?: never; readonly state?: never };

export function readAnnotations(observed: Value): MachineAnnotations {
  const hash = nonEmpty(observed.at(HASH));
  const reinstall = nonEmpty(observed.at(REINSTALL));
  const stateText = nonEmpty(observed.at(STATE));
  if (hash !== undefined && !HASH_FORMAT.test(hash)) return { unreadable: true };
  const outdated = observed.at(OUTDATED).text() === 'true';
  if (stateText === undefined) return { hash, reinstall, outdated };
  const state = parseState(stateText);
  return state ? { hash, reinstall, outdated, state } : { unreadable: true };
}

/** Machines that share their content have the same state. */
const parseState = rememberLast((text: string): State | undefined => {
  try {
    return stateSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
});

/** Whether the function has ever annotated the object. */
export function isAnnotated(observed: Value): boolean {
  return [HASH, STATE].some((path) => nonEmpty(observed.at(path)) !== undefined);
}

/** Whether the function has neither created the machine nor written its user data. */
export function isUnmanaged({ unreadable, hash, state }: MachineAnnotations): boolean {
  return !unreadable && hash === undefined && state?.written === undefined;
}

/** When a person has set `hash` and there is no `state`, the spec is taken to hold that content. */
export function stateOf({ hash, state }: MachineAnnotations): State {
  return state ?? { written: hash };
}

/** The state without the fields that each response works out afresh. */
export function lastingStateOf(annotations: MachineAnnotations): State {
  const passing = { changing: undefined, importing: undefined, object: undefined, queueingSince: undefined };
  return stateWith(annotations, { pending: undefined, ...passing });
}

/** This runs for every machine. On Node 20, a literal that begins with a spread and adds keys is many times slower. */
export function stateWith(annotations: MachineAnnotations, changes: State): State {
  return Object.assign({}, stateOf(annotations), changes);
}

/** Sets or removes every one, so that none can come from an earlier step, which may copy a tenant's metadata. */
export function writeAnnotations({ hash, reinstall, state, outdated }: ReadableAnnotations): Edit[] {
  return [
    { path: HASH, value: hash },
    { path: REINSTALL, value: reinstall },
    { path: STATE, value: state && formatState(state) },
    { path: OUTDATED, value: outdated ? 'true' : undefined },
  ];
}

export function copyAnnotations(observed: Value): Edit[] {
  return [HASH, REINSTALL, STATE, OUTDATED].map((path) => ({ path, value: observed.at(path) }));
}

/** Any change to an object's annotations makes its provider look at the cloud at once. */
export const recheckEdit = (time: number): Edit => ({ path: RECHECK, value: new Date(time).toISOString() });

export const recheckedAt = (object: Value): number | undefined =>
  Date.parse(object.at(RECHECK).text() ?? '') || undefined;

const FIELDS = Object.keys(stateSchema.shape) as (keyof State | 'v')[];

/** The fields come in the schema's order, because a different text would be a write to the machine. */
function formatState(state: State): string {
  const stored: Record<string, unknown> = {};
  for (const field of FIELDS) {
    const value = field === 'v' ? 1 : state[field];
    if (!Array.isArray(value) || value.length > 0) stored[field] = value;
  }
  return JSON.stringify(stored);
}

/**
 * A ticket, Secret or successor is dropped only once this note about it is observed on its machine. The note
 * is written with the machine's observed resourceVersion, so it can only come from a view that was current.
 *
 * The race: one reconcile deletes the machine. Its source is then reverted, and the next reconcile still sees
 * the machine alive in Crossplane's cache. Dropping the ticket there would end a turn that has just begun.
 * Writing the note there is refused instead.
 */
export function releaseNote(object: Value, machine: Value): string {
  return digest(nameOf(object), uidOf(object), uidOf(machine));
}

export function isReleased(
  object: Value,
  { live, annotations }: { live: Value | undefined; annotations: MachineAnnotations },
): boolean {
  return live !== undefined && annotations.state?.released?.includes(releaseNote(object, live)) === true;
}
