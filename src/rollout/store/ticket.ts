import * as z from 'zod';
import type { Entry } from '../../input/index.js';
import { compositionOf, type Composite } from '../../model/composite.js';
import { API_GROUP, composedName, digest } from '../../model/names.js';
import { apiVersionOf, kindOf, labelOf, nameOf, namespaceOf, uidOf } from '../../model/object.js';
import { onceFor } from '../../model/once.js';
import { isoTime } from '../../model/time.js';
import type { Data, Value } from '../../model/value.js';
import { stateOf, type MachineAnnotations } from './annotations.js';

export const BUDGET_LABEL = `${API_GROUP}/budget`;
/** Marks a ticket that belongs to no budget: see `recreation.ts`. */
const RECREATION_LABEL = `${API_GROUP}/recreation`;

/** In the order of the queue. */
export const PHASES = ['Admitted', 'Claimed', 'Queued'] as const;
export type Phase = (typeof PHASES)[number];

const flag = z.literal('true').optional();
const count = z.string().regex(/^\d{1,8}$/);

/** A ConfigMap holds only text, so a list is stored as JSON. */
function jsonList<Item extends z.ZodType>(item: Item) {
  const parse = (text: string, context: z.RefinementCtx): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue('is not JSON');
      return z.NEVER;
    }
  };
  return z.string().transform(parse).pipe(z.array(item)).optional();
}

const objectSchema = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string().optional(),
  name: z.string(),
  uid: z.string(),
});

/** Says which object is meant, so that it can be required by name once Crossplane has forgotten it. */
export type ObjectIdentity = z.output<typeof objectSchema>;

// A ConfigMap's data, stored in clusters. Fields may be added. Changing the meaning of one requires a new version.
const dataSchema = z.object({
  version: z.literal('1'),
  phase: z.enum(PHASES),
  /** The UID of the ConfigMap that won this phase. */
  ticketUid: z.string().optional(),
  /** The composition resource name. */
  machine: z.string(),
  /** The machine's object as it was last observed, with the hash in its spec and its rebuild requests. */
  ...objectSchema.shape,
  written: z.string(),
  rebuild: z.string().optional(),
  /** The state that the turn is in, and since when. `deadline` counts from then. They never choose the next step. */
  state: z.string().optional(),
  since: z.iso.datetime().optional(),
  /** The machine's wave and that wave's place in the order, for `status` to show while the machine is gone. */
  wave: z.string().optional(),
  waveIndex: count.optional(),

  /** What the successor needs to know once the machine is gone: its hash, and its optional parts and values. */
  hash: z.string().optional(),
  had: jsonList(z.string()),
  /** The hash of the content that the turn was allowed to give. */
  prepared: z.string().optional(),
  /** Marks of the sources and rebuild requests that the turn is for: see `failures.ts`. */
  change: jsonList(z.string()),
  /** The changed machine did not come up, or failed its verify hook. It stays set until the turn ends. */
  failed: flag,
  /** The composed Secret that was prepared for the new content. */
  secretName: z.string().optional(),
  secretNamespace: z.string().optional(),

  /** When the XR was last seen not to be synced, and how often in a row that has been: see `prepare.ts`. */
  unsyncedAt: z.iso.datetime().optional(),
  errors: count.optional(),

  /** The machine has been taken out of service, deleted or rewritten, so the turn must run to its end. */
  begun: flag,
  /** Counts the tries within the turn, so that each has hooks and a successor with new names. */
  attempt: count.optional(),
  /** Set while the machine is out of service. It is `Succeeded` also where there is no drain hook to run. */
  drain: z.enum(['Started', 'Succeeded']).optional(),
  /** Set while the attachments are left out. It lists those that existed, with their composition resource names. */
  attachments: jsonList(objectSchema.extend({ key: z.string().optional() })),
  /** Under CreateFirst: the successor's object name, and its UID once it has been observed. */
  successor: z.string().optional(),
  successorUid: z.string().optional(),
  /** Under CreateFirst: the name of the old machine or discarded successor, which must go before the turn ends. */
  leaving: z.string().optional(),
  /** The changed machine, or the successor while there is one, has passed the verify hook. */
  verified: flag,
  /** When that machine was first observed ready, and verified. */
  readySince: z.iso.datetime().optional(),
  /** When it first stopped being ready after that. */
  relapsedAt: z.iso.datetime().optional(),
  /** The turn has nothing left to do, and waits for the machine's release note. */
  ending: flag,
  /** When a machine that is no longer composed was first seen to be gone. */
  goneSince: z.iso.datetime().optional(),
  /** Stored for a machine that leaves the Composition during its turn, and so no longer has an entry. */
  settleSeconds: count,
});

/** A place in the queue for a turn or, once it is admitted, the record of the turn. */
export type Ticket = z.output<typeof dataSchema> & { readonly budget: string | undefined };

/** Whether the ticket lets its machine be disrupted. One without a budget only brings a machine back. */
export const isTurn = (ticket: Ticket | undefined) =>
  ticket?.phase === 'Admitted' && ticket.budget !== undefined;

export interface ObservedTicket {
  /** Its composition resource name. */
  readonly key: string;
  readonly object: Value;
  /** Undefined when it is damaged, or from a later release. */
  readonly ticket: Ticket | undefined;
}

/** Whether a turn has done something that it must see through. */
export const hasStarted = (ticket: Ticket | undefined) =>
  isTurn(ticket) && (ticket?.begun ?? ticket?.attempt) !== undefined;

export function isTicket(object: Value): boolean {
  const label = labelOf(object, BUDGET_LABEL) ?? labelOf(object, RECREATION_LABEL);
  return kindOf(object) === 'ConfigMap' && label !== undefined;
}

export function readTicket(key: string, object: Value): ObservedTicket {
  const data = dataSchema.safeParse(object.at(['data']).json()).data;
  if (!data) return { key, object, ticket: undefined };
  const ticket = { ...data, budget: labelOf(object, BUDGET_LABEL) };
  if (ticket.budget === undefined) return { key, object, ticket };
  // A stale apply or a restore can bring back a deleted ticket. Its turn may have gone to another machine by now.
  const revived = ticket.ticketUid !== uidOf(object);
  return {
    key,
    object,
    ticket: revived
      ? { ...ticket, phase: 'Queued', begun: undefined, readySince: undefined, failed: undefined }
      : ticket,
  };
}

/** What decides where the function's own resources go. */
export interface Placement {
  readonly composite: Composite;
  readonly secretNamespace: string;
}

/** Where a new ticket goes. Its name is its composition resource name too. */
export function ticketAddress(
  { machine, budget }: Pick<Ticket, 'machine' | 'budget'>,
  { composite, secretNamespace }: Placement,
) {
  // The names differ, so that a stale view cannot write a recreation over a turn that it does not show.
  const sort = budget === undefined ? 'recreation' : 'ticket';
  return {
    name: composedName(`${sort}-${machine}`, digest(sort, composite.identity, machine)),
    namespace: composite.namespace ?? secretNamespace,
  };
}

export function budgetOf({ budget }: Pick<Entry, 'budget'>, composite: Composite): string {
  return budgetsOf(composite)[budget];
}

const budgetsOf = onceFor((composite: Composite) => ({
  Composite: digest('Composite', composite.uid),
  Fleet: digest('Fleet', compositionOf(composite)),
}));

export function identityOf(object: Value): ObjectIdentity {
  return {
    apiVersion: apiVersionOf(object),
    kind: kindOf(object),
    namespace: namespaceOf(object),
    name: nameOf(object),
    uid: uidOf(object),
  };
}

/** The fields of a ticket that say which object it is for, and what that object was built with. */
export function machineFields(machine: Value, annotations: MachineAnnotations) {
  const { written = '', rebuild, wave, waveIndex } = stateOf(annotations);
  return {
    ...identityOf(machine),
    written,
    rebuild: rebuild?.join(),
    wave,
    waveIndex: waveIndex?.toString(),
  };
}

/** Records which state a turn is in, and since when. */
export function enter(state: string, ticket: Ticket, now: number): Ticket {
  return ticket.state === state && ticket.since ? ticket : { ...ticket, state, since: isoTime(now) };
}

export const isOverdue = ({ since = '' }: Pick<Ticket, 'since'>, { deadline }: Entry, now: number) =>
  now - Date.parse(since) > deadline;

/**
 * A machine that keeps crashing goes to and fro between two steps, neither of which takes long. So from its first
 * relapse it has `deadline` to recover, and `settle` to prove that.
 */
export const keepsRelapsing = (ticket: Ticket, { deadline }: Entry, now: number) =>
  now > settlesAt(ticket.relapsedAt ?? '', ticket) + deadline;

/** When `settle` ends, if it began at `since`. */
export function settlesAt(since: string, { settleSeconds }: Ticket): number {
  return Date.parse(since) + Number(settleSeconds) * 1000;
}

export function settleSecondsOf({ settle }: Entry): string {
  return String(Math.ceil(settle / 1000));
}

export function ticketBody(ticket: Ticket, observed: Value | undefined, context: Placement): Data {
  const { budget, had, change, attachments, ...data } = ticket;
  const metadata = observed ? observedMetadata(observed) : ticketAddress(ticket, context);
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { ...metadata, labels: labelsFor(budget) },
    data: {
      ...data,
      had: had?.length ? JSON.stringify(had) : undefined,
      change: change && JSON.stringify(change),
      attachments: attachments && JSON.stringify(attachments),
      ticketUid: observed && budget !== undefined && ticket.phase !== 'Queued' ? uidOf(observed) : undefined,
    },
  };
}

export function unchangedTicketBody(observed: Value): Data {
  const labels = labelsFor(labelOf(observed, BUDGET_LABEL));
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { ...observedMetadata(observed), labels },
    data: observed.at(['data']),
  };
}

const labelsFor = (budget: string | undefined) =>
  budget === undefined ? { [RECREATION_LABEL]: 'true' } : { [BUDGET_LABEL]: budget };

// Without the resourceVersion, a reconcile that still sees the ticket as Claimed could write Queued over
// Admitted. Another machine would then be admitted while this one is down.
export function observedMetadata(observed: Value) {
  return {
    name: nameOf(observed),
    namespace: namespaceOf(observed),
    resourceVersion: observed.at(['metadata', 'resourceVersion']),
  };
}
