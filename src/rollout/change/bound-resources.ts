// Which of the XR's other resources are bound to a machine. A provider resolves a reference to a machine's cloud ID
// only once, so an attachment would go on naming a machine that is gone.
import { manifestOf, type Kind } from '../../kinds/index.js';
import { globMatcher } from '../../model/glob.js';
import { withEdits } from '../../model/json-value.js';
import { once, onceFor } from '../../model/once.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../model/names.js';
import {
  annotationOf,
  createdAt,
  hasLabels,
  isTerminating,
  nameOf,
  namespaceOf,
} from '../../model/object.js';
import type { Value } from '../../model/value.js';
import type { ManagedMachine, ReconcileContext } from '../machine.js';
import { Mentions } from './mentions.js';

const indexesOf = onceFor(({ desired, observed, others, isMachine }: ReconcileContext) => {
  const names = [...desired.keys()];
  const matches = new Map<string, string[]>();
  return {
    attachments: onceFor(
      (kind: Kind) => new Mentions([...others].filter(([, it]) => kind.isAttachment?.(it))),
    ),
    /** The attachments that selected a machine which the XR no longer has. */
    orphans: onceFor((kind: Kind) => {
      const selections = [...others].flatMap(([key, object]) => {
        const selection = kind.selectionOf?.(object);
        return selection ? { ...selection, key, object } : [];
      });
      const objects = new Set([...observed.values()].map(nameOf));
      return selections.filter(({ name }) => !objects.has(name));
    }),
    everything: once(() => new Mentions([...others].filter(([, it]) => !isMachine(it)))),
    matching(pattern: string): string[] {
      const candidates = pattern.includes('*') ? names : [pattern];
      const isAttachable = (name: string) => {
        const body = desired.get(name);
        return body !== undefined && !isMachine(body);
      };
      const found = matches.get(pattern) ?? candidates.filter(globMatcher(pattern)).filter(isAttachable);
      matches.set(pattern, found);
      return found;
    },
  };
});

const patternsOf = ({ name, entry }: ManagedMachine) =>
  entry.replaceWith?.map((pattern) => pattern.split('((machine.name))').join(name)) ?? [];

/** The composition resource names of what is made again with a machine: its attachments, and `replaceWith`. */
export function attachmentsOf(machine: ManagedMachine, context: ReconcileContext): string[] {
  const listed = patternsOf(machine).flatMap((pattern) => indexesOf(context).matching(pattern));
  return [...new Set([...listed, ...attachedTo(machine, context).keys()])];
}

function attachedTo({ kind, observed }: ManagedMachine, context: ReconcileContext): Map<string, Value> {
  if (!observed || !kind.isAttachment) return new Map();
  const mentions = indexesOf(context).attachments(kind);
  const ids = [
    nameOf(manifestOf(observed)),
    annotationOf(observed, EXTERNAL_NAME_ANNOTATION),
    kind.cloudIdOf?.(observed),
  ];
  const found = ids.flatMap((id) => mentions.of(id)).filter((it) => kind.isAttachedTo?.(it.object, observed));
  return new Map(found.map(({ key, object }) => [key, object]));
}

/**
 * The attachments that name this machine, but are bound to an earlier one. One that is younger than the machine, or
 * that the Composition itself binds elsewhere, would come back the same, and so would be deleted without end.
 */
export function strandedAttachments(machine: ManagedMachine, context: ReconcileContext): string[] {
  const { kind, live } = machine;
  // This is asked for every machine in every reconcile, and many XRs have nothing but machines.
  if (!live || context.others.size === 0) return [];
  const isBoundElsewhere = ([key, object]: [string, Value]) => {
    const desired = context.desired.get(key);
    const placed = (body: Value) =>
      withEdits(body, [{ path: ['metadata', 'namespace'], value: namespaceOf(object) }]);
    return (
      desired && kind.namesOtherMachine?.(object, live) && !kind.namesOtherMachine(placed(desired), live)
    );
  };
  // The earlier machine may have had another name, as one that was made under CreateFirst has.
  const orphans = indexesOf(context)
    .orphans(kind)
    .filter(({ labels }) => hasLabels(live, labels));
  return [
    ...[...attachedTo(machine, context)].filter(isBoundElsewhere),
    ...orphans.map(({ key, object }) => [key, object] as const),
  ]
    .filter(
      ([key, object]) =>
        context.desired.has(key) && !isTerminating(object) && createdAt(object) <= builtAt(live),
    )
    .map(([key]) => key);
}

/** A provider builds a machine again behind the same object when somebody deletes it in the cloud. */
const builtAt = (machine: Value) =>
  Math.max(
    createdAt(machine),
    Date.parse(annotationOf(machine, 'crossplane.io/external-create-succeeded') ?? '') || 0,
  );

/** The resources that name the machine's cloud ID and are not made again with it. They may hold data. */
export function leftBehind(machine: ManagedMachine, context: ReconcileContext): string[] {
  const id = machine.live && machine.kind.cloudIdOf?.(machine.live)?.toLowerCase();
  if (!id) return [];
  // The last part of a path alone is often just a name, which a disk or a network may have too.
  const isId = (text: string) => `/${text}`.endsWith(`/${id}`) || (text.includes('/') && id.endsWith(text));
  const mentions = indexesOf(context).everything().of(id);
  const names = new Set(mentions.filter(({ text }) => isId(text.toLowerCase())).map(({ key }) => key));
  const madeAgain = once(() => new Set(attachmentsOf(machine, context)));
  return [...names].filter((name) => !madeAgain().has(name)).sort();
}

/** A pattern that matches nothing was probably meant for a resource that would now be left behind. */
export function whyNotDetachable(machine: ManagedMachine, context: ReconcileContext): string | undefined {
  const [resource] = machine.entry.replaceWith ? leftBehind(machine, context) : [];
  const pattern = resource && patternsOf(machine).find((it) => indexesOf(context).matching(it).length === 0);
  return pattern && `${resource} names its cloud ID, and ${pattern} in replaceWith matches nothing`;
}
