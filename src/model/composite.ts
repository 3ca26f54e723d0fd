import { CURRENT_CONDITION } from './names.js';
import {
  conditionOf,
  conditionStatus,
  groupOf,
  kindOf,
  labelOf,
  nameOf,
  namespaceOf,
  nonEmpty,
  uidOf,
} from './object.js';
import { isSet, type Value } from './value.js';

/** The observed XR. */
export interface Composite {
  readonly body: Value;
  readonly uid: string;
  readonly namespace: string | undefined;
  /** The namespace of whoever asked for the XR. One that was created directly at cluster scope has none. */
  readonly home: string | undefined;
  /** Rendered by a CLI: there is one reconcile, and nothing is applied. */
  readonly local: boolean;
  /** Tells this XR from all others, in a local render too, where it has no UID. */
  readonly identity: string;
}

export function readComposite(body: Value): Composite {
  const uid = uidOf(body);
  const namespace = namespaceOf(body);
  return {
    body,
    uid,
    namespace,
    home:
      namespace ??
      nonEmpty(body.at(['spec', 'claimRef', 'namespace'])) ??
      labelOf(body, 'crossplane.io/claim-namespace'),
    local: !isSet(body.at(['metadata', 'creationTimestamp'])),
    identity: [groupOf(body), kindOf(body), namespace ?? '', nameOf(body), uid].join('/'),
  };
}

/** One of the fields that Crossplane keeps in an XR's spec, which moved in version 2. */
const machineryOf = ({ body }: Composite, ...path: string[]): Value => {
  const value = body.at(['spec', 'crossplane', ...path]);
  return isSet(value) ? value : body.at(['spec', ...path]);
};

export const compositionOf = (composite: Composite): string =>
  machineryOf(composite, 'compositionRef', 'name').text() ??
  `${kindOf(composite.body)}.${groupOf(composite.body)}`;

export const revisionOf = (composite: Composite): string =>
  machineryOf(composite, 'compositionRevisionRef', 'name').text() ?? '';

/** Whether somebody chooses the XR's Composition revision, so that it does not follow every edit. */
export const pinsRevision = (composite: Composite): boolean =>
  machineryOf(composite, 'compositionUpdatePolicy').text() === 'Manual' ||
  isSet(machineryOf(composite, 'compositionRevisionSelector'));

/** The reference to the object's owner, if that is an XR of the same kind as this one. */
export function peerOwnerOf({ body }: Composite, object: Value): Value | undefined {
  return object
    .at(['metadata', 'ownerReferences'])
    .items()
    .find((owner) => kindOf(owner) === kindOf(body) && groupOf(owner) === groupOf(body));
}

/** False when Crossplane's last reconcile of the XR failed, or the API server refused one of its resources. */
export function isSynced({ body }: Composite): boolean {
  return conditionStatus(body, 'Synced') !== 'False';
}

/**
 * Whether the last reconcile ran to its end, though the API server called one of the XR's resources invalid.
 * After any other error Crossplane gives the functions' conditions the reason `FatalError`.
 */
export function hasInvalidResource(composite: Composite): boolean {
  const reason = conditionOf(composite.body, CURRENT_CONDITION)?.at(['reason']).text();
  return !isSynced(composite) && reason !== 'FatalError';
}

/**
 * Whether the XR is the object's controller. Crossplane deletes a resource that is left out of the desired
 * state only if it is. Otherwise, as after a restore from a backup, it forgets the resource and leaves it running.
 */
export function controls(composite: Composite, object: Value): boolean {
  return (
    composite.local ||
    object
      .at(['metadata', 'ownerReferences'])
      .items()
      .some((owner) => owner.at(['controller']).json() === true && owner.at(['uid']).text() === composite.uid)
  );
}
