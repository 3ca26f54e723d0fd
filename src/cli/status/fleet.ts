import { READY_CONDITION } from '../../model/names.js';
import {
  conditionOf,
  conditionStatus,
  isTerminating,
  kindOf,
  nameOf,
  namespaceOf,
  nonEmpty,
  uidOf,
} from '../../model/object.js';
import { compareText } from '../../model/order.js';
import { isSet, type Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import { isSuccessor } from '../../rollout/store/successor.js';
import { isTicket, readTicket } from '../../rollout/store/ticket.js';
import { controllerOf, resourceNameOf } from '../composed.js';

export interface ObjectName {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

/** One XR, with the machines and tickets that were found of it. Any of the three may be missing. */
export interface FleetMember {
  /** Undefined for machines that name no owner, as in the output of `preview`. */
  readonly name: ObjectName | undefined;
  /** The XR or, if only its claim was given, that. Both have the function's conditions. */
  readonly xr: Value | undefined;
  /** By composition resource name. */
  readonly machines: Map<string, Value>;
  /** By the name of their machine. */
  readonly tickets: Map<string, Value>;
}

export const objectName = (object: Value): ObjectName => ({
  kind: kindOf(object),
  namespace: namespaceOf(object),
  name: nameOf(object),
});

export const formatName = ({ namespace, name }: ObjectName): string =>
  namespace === undefined ? name : `${namespace}/${name}`;

/** A claim's reference to its XR. Absent for any other object. */
export const boundXrOf = (claim: Value): Value => claim.at(['spec', 'resourceRef']);

/** Sorts objects by the XR that they belong to, and leaves out those that have nothing to do with the function. */
export function readFleet(objects: readonly Value[]): FleetMember[] {
  const members = new Map<string, FleetMember>();
  const member = (key: string, name: ObjectName | undefined, xr?: Value) => {
    const found = members.get(key) ?? { name, xr, machines: new Map(), tickets: new Map() };
    members.set(key, found);
    return found;
  };

  // An XR comes before its claim, and so takes the place that both would have.
  const xrs = objects
    .filter((it) => conditionOf(it, READY_CONDITION))
    .sort((a, b) => Number(isClaim(a)) - Number(isClaim(b)));
  for (const xr of xrs)
    member(keyOf(isClaim(xr) ? referenceName(boundXrOf(xr)) : objectName(xr)), objectName(xr), xr);

  const ownerOf = (object: Value): FleetMember => {
    const owner = controllerOf(object);
    if (!owner) return member('', undefined);
    // The reference does not say whether the XR has a namespace.
    const [namespaced, clusterScoped] = [referenceName(owner, namespaceOf(object)), referenceName(owner)];
    const given = members.get(keyOf(namespaced)) ?? members.get(keyOf(clusterScoped));
    return given ?? member(nonEmpty(owner.at(['uid'])) ?? keyOf(namespaced), namespaced);
  };
  // Machines keep their annotations when the step is taken out, but nothing keeps those true.
  const withoutStep = new Set(
    objects
      .filter((it) => conditionStatus(it, 'Synced') === 'True' && !conditionOf(it, READY_CONDITION))
      .map(uidOf),
  );
  const isManaged = (object: Value) => {
    const owner = controllerOf(object)?.at(['uid']).text();
    return !owner || !withoutStep.has(owner);
  };
  for (const object of objects.filter((it) => isMachine(it) && isManaged(it))) {
    const { machines } = ownerOf(object);
    const name = resourceNameOf(object);
    // After a hand-over, the old machine and its successor have the same name until the old one is gone.
    if (!machines.has(name) || !isTerminating(object)) machines.set(name, object);
  }
  for (const object of objects.filter((it) => isTicket(it) && !isTerminating(it))) {
    ownerOf(object).tickets.set(object.at(['data', 'machine']).text() ?? nameOf(object), object);
  }
  const order = ({ name }: FleetMember) => (name ? formatName(name) : '');
  return [...members.values()].sort((a, b) => compareText(order(a), order(b)));
}

/** A machine that is deleted during its turn lives on in its ticket. */
export function machineNames({ machines, tickets }: FleetMember): string[] {
  return [...new Set([...machines.keys(), ...tickets.keys()])].sort();
}

const isClaim = (object: Value) => isSet(boundXrOf(object));
const keyOf = (name: ObjectName) => `${name.kind} ${formatName(name)}`;

function referenceName(reference: Value, namespace?: string): ObjectName {
  return { kind: kindOf(reference), namespace, name: reference.at(['name']).text() ?? '' };
}

/** A successor is not counted: until it takes over, its machine's ticket tells how far it is. */
function isMachine(object: Value): boolean {
  if (isSuccessor(resourceNameOf(object), object)) return false;
  const annotations = readAnnotations(object);
  return (
    annotations.unreadable ?? (annotations.hash ?? annotations.reinstall ?? annotations.state) !== undefined
  );
}

export interface Wave {
  /** Undefined for the XRs that match no wave, which go last. */
  readonly name: string | undefined;
  readonly index: number;
}

/** All machines of an XR are in one wave. While a machine is gone, its ticket says which. */
export function waveOf({ machines, tickets }: FleetMember): Wave {
  const place = [
    ...[...machines.values()].map((it) => readAnnotations(it).state),
    ...[...tickets.values()].map((it) => readTicket('', it).ticket),
  ].find((it) => it?.wave !== undefined);
  return { name: place?.wave, index: Number(place?.waveIndex ?? Number.MAX_SAFE_INTEGER) };
}
