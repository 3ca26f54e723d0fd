// An object that is new to the cluster may stand for a machine that the cloud has already. Giving it user data could
// restart that machine, and its hash would claim content that the machine does not run.
import { EXTERNAL_NAME_ANNOTATION } from '../../model/names.js';
import { annotationOf, conditionOf, conditionStatus } from '../../model/object.js';
import type { Edit, Value } from '../../model/value.js';
import type { DesiredContent, ManagedMachine, ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import { admittedTicket } from '../store/own-resources.js';
import { isTurn } from '../store/ticket.js';
import { hold, OMIT, type MachineAction } from './action.js';
import { lacksPolicy } from './policy.js';
import { creation, writing } from './writing.js';

/** With this, the provider says whether the machine exists, and neither creates nor changes it. */
export const OBSERVE_ONLY: Edit = { path: ['spec', 'managementPolicies'], value: ['Observe'] };

const IMPORTING = { state: 'Importing' } as const;

/** What to do with a machine that is not known to exist. Undefined once the provider has found it. */
export function planNew(
  machine: ManagedMachine,
  desired: DesiredContent,
  context: ReconcileContext,
): { action: MachineAction; status: MachineStatus } | undefined {
  const { live, body, kind } = machine;
  const exists = live && existsInCloud(live);
  if (exists) return undefined;
  if (lacksPolicy(body, 'Create')) return { action: hold({}), status: IMPORTING };
  if (namesCloudMachine(machine, context)) {
    if (exists === undefined && canObserveOnly(machine, context))
      return { action: hold({ state: { importing: true } }), status: IMPORTING };
    if (kind.cloudAssignsId && live) return { action: hold(), status: { state: 'ImportNotFound' } };
    // This provider may find the machine or create it, so it gets the content, but no hash that says it runs that.
    const annotations = { reinstall: desired.hash, state: writing(machine, desired) };
    if (kind.cloudAssignsId)
      return { action: { type: 'Write', annotations, fallback: OMIT }, status: IMPORTING };
  }
  return { action: creation(machine, desired, context, live ? hold() : OMIT), status: { state: 'Current' } };
}

/** Whether the Composition names a machine in the cloud that may exist. One that a turn has deleted does not. */
function namesCloudMachine({ name, body }: ManagedMachine, { own }: ReconcileContext): boolean {
  return Boolean(annotationOf(body, EXTERNAL_NAME_ANNOTATION)) && !isTurn(admittedTicket(own, name));
}

function canObserveOnly({ kind }: ManagedMachine, { composite }: ReconcileContext): boolean {
  // A local render has no provider to answer, so it shows what a name that is still free leads to.
  if (composite.local && !kind.cloudAssignsId) return false;
  return !kind.lacksManagementPolicies && !kind.wrapper;
}

/** Undefined until the provider has said. Any other error, such as wrong credentials, says nothing. */
function existsInCloud(live: Value): boolean | undefined {
  if (['Ready', 'Synced'].some((type) => conditionStatus(live, type) === 'True')) return true;
  const message = conditionOf(live, 'Synced')?.at(['message']).text();
  return message?.includes('external resource does not exist') ? false : undefined;
}
