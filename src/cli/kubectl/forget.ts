import { composedName } from '../../model/names.js';
import { nameOf } from '../../model/object.js';
import { isSet, type Path, type Value } from '../../model/value.js';
import type { FleetMember } from '../status/fleet.js';
import { isUsageError } from '../usage-error.js';
import { claimRefOf, crossplanePath } from '../xr.js';
import { type Address, addressIn, addressOf, type Kubectl } from './kubectl.js';

/** A composed Secret, or a resource that wraps one. */
const SECRET_NAME = /^userdata(-[a-z0-9]+)*-[0-9a-f]{16}$/;
const RECORD_NAME = /^userdata-(?:report|kept)-([0-9a-f]{16})$/;
const OWN_CONDITION = /^UserData(Ready|Current|Stalled|Refreshed)$/;
const MAX_ATTEMPTS = 5;

/**
 * Makes Crossplane forget what the function did for a paused XR, so that it undoes none of it. The XR's conditions
 * go last, because they are how a run that was interrupted finds the XR again.
 */
export function forgetFunction(kubectl: Kubectl, { xr, machines }: FleetMember): void {
  if (!xr) return;
  // Server-side apply removes a field only if it is recorded as the applier's.
  const reset = JSON.stringify({ metadata: { managedFields: [{}] } });
  kubectl.runOn([...machines.values()].map(addressOf), 'patch', '--type=merge', `--patch=${reset}`);

  // The Secrets keep their owner, and so go when the XR does.
  const address = addressOf(xr);
  removeItems(kubectl, address, crossplanePath(xr, 'resourceRefs'), (it) =>
    mustStay(it.at(['name']).text() ?? '', machines),
  );

  // Crossplane never removes a condition, and copies to the claim those that the XR lists.
  const isOwn = (type: Value) => OWN_CONDITION.test(type.text() ?? '');
  const removeConditions = (from: Address) => {
    removeItems(kubectl, from, ['status', 'conditions'], (it) => isOwn(it.at(['type'])));
  };
  if (isSet(claimRefOf(xr))) {
    removeItems(kubectl, address, ['status', 'claimConditionTypes'], isOwn);
    removeConditions(addressIn(claimRefOf(xr)));
  }
  removeConditions(address);
}

/**
 * Whether a composed resource holds a machine's user data. It goes by the name, because the plugin reads no Secret.
 * The XR's report and kept copy are left for Crossplane to delete: a report that nothing keeps true could hold up a
 * wave for ever. A machine may be called `report` too, and then in doubt the Secret stays.
 */
export function mustStay(name: string, machines: FleetMember['machines']): boolean {
  if (!SECRET_NAME.test(name) || [...machines.values()].some((it) => nameOf(it) === name)) return false;
  const suffix = RECORD_NAME.exec(name)?.[1];
  return suffix === undefined || [...machines.keys()].some((it) => composedName(it, suffix) === name);
}

/**
 * The patch is refused if the object has changed since it was read, and is then made again. `kubectl replace` would
 * be simpler, but it records the whole object as last applied, and the user's next apply would then remove its refs.
 */
function removeItems(kubectl: Kubectl, address: Address, path: Path, goes: (item: Value) => boolean): void {
  const subresource = path[0] === 'status' ? ['--subresource=status'] : [];
  for (let attempt = 1; ; attempt++) {
    const [object] = kubectl.getEach([address]);
    const removals = (object?.at(path).items() ?? []).flatMap((item, index) =>
      goes(item) ? { op: 'remove', path: `/${path.join('/')}/${index}` } : [],
    );
    if (!object || removals.length === 0) return;
    const value = object.at(['metadata', 'resourceVersion']).text();
    const patch = JSON.stringify([
      { op: 'test', path: '/metadata/resourceVersion', value },
      ...removals.reverse(),
    ]);
    try {
      kubectl.runOn([address], 'patch', '--type=json', ...subresource, `--patch=${patch}`);
      return;
    } catch (error) {
      if (!isUsageError(error) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
