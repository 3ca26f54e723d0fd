// Managed resources that bind something else to a machine, such as a volume attachment.
import { annotationOf, groupOf, kindOf, nameOf, namespaceOf, nonEmpty } from '../model/object.js';
import type { Value } from '../model/value.js';
import type { Kind } from './kind.js';
import { parameter } from './managed-resource.js';

/**
 * A kind that holds no data and belongs to one machine, so that deleting it and making it again loses nothing.
 * A kind that lists several machines, or that owns an address or a disk, must not be described as one.
 */
export interface AttachmentKind {
  readonly kind: string;
  readonly groups: Kind['groups'];
  /** The parameter that holds the machine's ID. Crossplane can resolve it from a reference beside it. */
  readonly field: string;
}

type Identity = Required<
  Pick<Kind, 'cloudIdOf' | 'isAttachment' | 'isAttachedTo' | 'namesOtherMachine' | 'selectionOf'>
>;

/** Hetzner and DigitalOcean have numbers for IDs in some fields, and text in others. */
const idIn = (value: Value) => (value.type === 'number' ? JSON.stringify(value.json()) : nonEmpty(value));

/**
 * Clouds accept several forms of one ID: a URL, a path with the zone in it, or the path's last part.
 * Azure also varies the case.
 */
function isSameId(first: string, second: string): boolean {
  const [a, b] = [`/${first}`.toLowerCase(), `/${second}`.toLowerCase()];
  return a.endsWith(b) || b.endsWith(a);
}

/** How to tell which machine a managed resource is, and which attachments name it. */
export function withAttachments(kinds: readonly AttachmentKind[], idField = 'id'): Identity {
  const cloudIdOf = (machine: Value) => idIn(machine.at(['status', 'atProvider', idField]));
  const fieldOf = (resource: Value) =>
    kinds.find(({ kind, groups }) => kind === kindOf(resource) && Object.hasOwn(groups, groupOf(resource)))
      ?.field;

  function hasId(machine: Value, id: string, attachment: Value): boolean {
    // A bare name is unique only within its zone.
    const [ours, theirs] = [machine, attachment].map((it) => nonEmpty(parameter(it, 'zone')));
    if (ours !== undefined && theirs !== undefined && ours !== theirs) return false;
    const cloudId = cloudIdOf(machine);
    // A reference resolves to the external name, which is set before the status is.
    return (
      id === annotationOf(machine, 'crossplane.io/external-name') ||
      (cloudId !== undefined && isSameId(id, cloudId))
    );
  }

  function compare(attachment: Value, machine: Value) {
    const field = fieldOf(attachment);
    if (field === undefined) return {};
    const id = idIn(parameter(attachment, field));
    const reference = parameter(attachment, `${field}Ref`);
    const namespace = nonEmpty(reference.at(['namespace'])) ?? namespaceOf(attachment);
    const bound = idIn(attachment.at(['status', 'atProvider', field]));
    return {
      isBoundElsewhere: bound !== undefined && !hasId(machine, bound, attachment),
      byId: id === undefined ? undefined : hasId(machine, id, attachment),
      byReference: nonEmpty(reference.at(['name'])) === nameOf(machine) && namespace === namespaceOf(machine),
    };
  }

  return {
    cloudIdOf,
    isAttachment: (resource) => fieldOf(resource) !== undefined,
    isAttachedTo(attachment, machine) {
      const { byId, byReference } = compare(attachment, machine);
      return byId === true || byReference === true;
    },
    selectionOf(attachment) {
      const field = fieldOf(attachment) ?? '';
      const selector = parameter(attachment, `${field}Selector`);
      const name = nonEmpty(parameter(attachment, `${field}Ref`, 'name'));
      if (name === undefined || selector.at(['matchControllerRef']).json() !== true) return undefined;
      return { name, labels: (selector.at(['matchLabels']).json() ?? {}) as Record<string, string> };
    },
    namesOtherMachine(attachment, machine) {
      const { byId, byReference, isBoundElsewhere } = compare(attachment, machine);
      // A provider refuses to move an attachment, so a new ID in its spec changes nothing.
      const isStale = byId ? isBoundElsewhere : byId === false && byReference;
      return isStale && cloudIdOf(machine) !== undefined;
    },
  };
}
