import { RESERVED_STATUS } from '../input/schema.js';
import { asLastApplied } from '../model/last-applied.js';
import { conditionStatus } from '../model/object.js';
import type { Rollout } from '../rollout/index.js';
import { successorKey } from '../rollout/store/successor.js';
import { isTicket } from '../rollout/store/ticket.js';
import type { Request, ResourceChange, Response } from './protocol.js';

/**
 * The desired state for the one reconcile in which a successor takes over its machine's composition resource
 * name. Undefined in any other reconcile.
 *
 * Crossplane deletes an observed object whose name is not desired, so the successor is desired under both its
 * temporary name and the machine's. Both applies carry its resourceVersion. The one under the temporary name
 * changes nothing if it comes first, and is refused if it comes second, so the object ends up under the
 * machine's name.
 *
 * The earlier steps have just seen no machine, so a DNS record that holds its address would go blank or be
 * deleted. Their output is therefore set aside, and every observed resource is kept as it is, as are the XR's status
 * and connection details.
 */
export function handOver(
  { machines }: Rollout,
  { observed, desired, composite }: Request,
):
  | Pick<Response, 'resources' | 'compositeNotReady' | 'compositeEdits' | 'keepsConnectionDetails'>
  | undefined {
  const handingOver = machines.filter(({ handsOver }) => handsOver).map(({ machine }) => machine.name);
  if (handingOver.length === 0) return undefined;

  // A stale view must not undo a step of another machine's turn.
  const pinned = new Set([
    ...handingOver.map(successorKey),
    ...machines.filter((it) => it.pinResourceVersion).map(({ machine }) => machine.name),
  ]);
  const resources = new Map<string, ResourceChange>();
  for (const name of desired.keys()) resources.set(name, { action: 'omit' });
  for (const [name, object] of observed) {
    const pin = pinned.has(name) || isTicket(object);
    resources.set(name, { action: 'add', body: asLastApplied(object, { pin }) });
  }
  for (const name of handingOver) {
    const successor = resources.get(successorKey(name));
    if (successor) resources.set(name, successor);
  }
  const fields = composite
    .at(['status'])
    .keys()
    .filter((key) => !RESERVED_STATUS.includes(key));
  return {
    resources,
    compositeNotReady: conditionStatus(composite, 'Ready') !== 'True',
    compositeEdits: fields.map((key) => ({ path: ['status', key], value: composite.at(['status', key]) })),
    keepsConnectionDetails: true,
  };
}
