// An object that is new to the cluster may stand for a machine that the cloud has already. Giving it user data could
// restart that machine, and its hash would claim content that the machine does not run.
import { EXTERNAL_NAME_ANNOTATION } from '../../model/names.js';
import { annotationOf, conditionOf, conditionStatus } from '../../model/object.js';
import { isSet, type Edit, type Value } from '../../model/value.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { admittedTicket } from '../store/own-resources.js';
import { isTurn } from '../store/ticket.js';

/** With this, the provider says whether the machine exists, and neither creates nor changes it. */
export const OBSERVE_ONLY: Edit = { path: ['spec', 'managementPolicies'], value: ['Observe'] };

/** Whether the Composition names a machine in the cloud that may exist. One that a turn has deleted does not. */
export function namesCloudMachine({ name, body }: ManagedMachine, { own }: ReconcileContext): boolean {
  return Boolean(annotationOf(body, EXTERNAL_NAME_ANNOTATION)) && !isTurn(admittedTicket(own, name));
}

export function canObserveOnly({ kind, body }: ManagedMachine, { composite }: ReconcileContext): boolean {
  // A local render has no provider to answer, so it shows what a name that is still free leads to.
  if (composite.local && !kind.cloudAssignsId) return false;
  return !kind.lacksManagementPolicies && !kind.wrapper && isSet(body.at(['spec', 'forProvider']));
}

/** Undefined until the provider has said. Any other error, such as wrong credentials, says nothing. */
export function existsInCloud(live: Value): boolean | undefined {
  if (['Ready', 'Synced'].some((type) => conditionStatus(live, type) === 'True')) return true;
  const message = conditionOf(live, 'Synced')?.at(['message']).text();
  return message?.includes('external resource does not exist') ? false : undefined;
}
