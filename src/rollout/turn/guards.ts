import { uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import type { Fetcher } from '../../sources/index.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { admittedTicket } from '../store/own-resources.js';
import type { ObjectIdentity } from '../store/ticket.js';

/**
 * Whether an object has really gone. Crossplane stops observing an object as soon as it asks for its
 * deletion, which can take minutes, so the object has to be required by name. An object of that name with
 * another UID is a different object.
 */
export function isGone(
  { apiVersion, kind, namespace, name, uid }: Omit<ObjectIdentity, 'uid'> & { uid?: string | undefined },
  fetcher: Fetcher,
): boolean {
  const lookup = fetcher.lookup({ apiVersion, kind, namespace, name });
  if (lookup.status === 'Found') return uid !== undefined && uidOf(lookup.object) !== uid;
  return lookup.status === 'NotFound';
}

/** Whether a machine, or its successor, is up. */
export function isReady(machine: ManagedMachine, object: Value): boolean {
  return !lacksImage(machine, object) && machine.kind.ready(object);
}

/** Whether a machine is up and has proved itself. A template has nothing to prove. */
export function isInService(machine: ManagedMachine, { own }: ReconcileContext): boolean {
  const { name, live, kind, annotations } = machine;
  if (!live || annotations.state?.unverified || admittedTicket(own, name)) return false;
  return kind.role === 'Template' || isReady(machine, live);
}

/** Whether a turn has taken away the machine's image, so that its controller is wiping it or has done so. */
export function lacksImage({ kind: { reprovision }, body }: ManagedMachine, object: Value): boolean {
  return reprovision !== undefined && reprovision.hasImage(body) && !reprovision.hasImage(object);
}
