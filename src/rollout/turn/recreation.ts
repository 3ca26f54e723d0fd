// A machine that goes outside a turn, as when a person deletes it, comes back by a turn's last steps. Nothing that
// runs is disrupted, so its ticket belongs to no budget and is admitted from the start.
import { lastApplyOf } from '../../model/last-applied.js';
import { createdAt, uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { OMIT } from '../change/action.js';
import { attachmentsOf, strandedAttachments } from '../change/bound-resources.js';
import type { Planned } from '../change/plan.js';
import { whyBlocked } from '../change/policy.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { STATE_ANNOTATION, type State } from '../store/annotations.js';
import { admittedTicket } from '../store/own-resources.js';
import { enter, machineFields, type Ticket } from '../store/ticket.js';
import { withListed } from './attachments.js';
import type { Decision } from './step.js';

/** A copy that has gone unnoticed for longer may be in service. */
const YOUNG_MS = 600_000;
/** Kubernetes records times in whole seconds. */
const SECOND = 1000;

/** Undefined unless the machine is going, or has been made again without its attachments. */
export function beginRecreation({ machine, plan }: Planned, context: ReconcileContext): Decision | undefined {
  const { name, observed, live, annotations } = machine;
  if (!observed) return undefined;
  const isGoing = !live || (plan.changed !== undefined && isRevived(machine, live, context));
  const earlier = admittedTicket(context.own, name);
  // The steps of one that has begun see to everything but a revived copy.
  if (earlier && !(live && isGoing)) return undefined;
  const names = isGoing ? attachmentsOf(machine, context) : strandedAttachments(machine, context);
  if (!isGoing && names.length === 0) return undefined;

  const state = isGoing ? 'AwaitingDeletion' : 'Attaching';
  // A dying object that stayed desired would be created again, as it was, by an apply just after it has gone.
  const effects = { machine: isGoing ? OMIT : undefined };
  if (!context.composesNamespaced()) return isGoing && live ? { status: { state }, effects } : undefined;
  const ticket: Ticket = {
    version: '1',
    phase: 'Admitted',
    budget: undefined,
    machine: name,
    ...machineFields(observed, annotations),
    hash: annotations.hash,
    begun: 'true',
    attachments: withListed(earlier?.attachments, names, context),
    settleSeconds: '0',
  };
  return { status: { state }, ticket: enter(state, ticket, context.now), effects };
}

/**
 * What lets `isRevived` recognise a copy of an outdated machine. Where deleting the object might leave the real
 * machine running, the copy could have taken that machine over, so it is not marked.
 */
export function markOf(machine: ManagedMachine, { composite }: ReconcileContext): State['object'] {
  const { live, kind } = machine;
  if (!live || whyBlocked(machine, live, 'Delete')) return undefined;
  const wouldOrphan = kind.cloudIdOf && live.at(['metadata', 'finalizers']).items().length === 0;
  return wouldOrphan ? undefined : { uid: uidOf(live), owner: composite.uid };
}

/**
 * An apply creates and updates alike. So if a machine goes while Crossplane applies it, it comes back with its old
 * content. That copy must be told from an object that was restored from a backup, which has the same annotations:
 * its XR is the same, Crossplane's apply is what created it, and nobody else has written its state.
 */
function isRevived(machine: ManagedMachine, live: Value, { composite, now }: ReconcileContext): boolean {
  const mark = machine.annotations.state?.object;
  if (mark?.owner !== composite.uid || mark.uid === uidOf(live)) return false;
  const appliedAt = Date.parse(lastApplyOf(live)?.at(['time']).text() ?? '');
  const writers = live
    .at(['metadata', 'managedFields'])
    .items()
    .filter(
      (it) => it.at(['fieldsV1', 'f:metadata', 'f:annotations', `f:${STATE_ANNOTATION}`]).type !== 'absent',
    );
  return (
    Math.abs(appliedAt - createdAt(live)) <= SECOND &&
    writers.length === 1 &&
    now - createdAt(live) < YOUNG_MS &&
    whyBlocked(machine, live, 'Delete') === undefined
  );
}
