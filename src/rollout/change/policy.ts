// Which onChange policies a kind supports, how each disrupts a machine, and what blocks that.
import type { Entry } from '../../input/index.js';
import { manifestOf, type Act, type Kind } from '../../kinds/index.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../model/names.js';
import { annotationOf, labelOf } from '../../model/object.js';
import { Problem } from '../../model/problem.js';
import { isSet, type Value } from '../../model/value.js';
import type { Machine } from '../../sources/index.js';

type OnChange = Entry['onChange'];

/** A template that stores new content without touching any machine gets it at once, and never needs a turn. */
export function isAlwaysWritten({ role, onWrite }: Kind): boolean {
  return role === 'Template' && onWrite === 'Harmless';
}

/** How a change under this `onChange` disrupts a machine, if it does. Only such changes wait for a turn. */
export function disruptionBy(onChange: OnChange, kind: Kind): Act | undefined {
  if (isAlwaysWritten(kind)) return undefined;
  if (onChange === 'Replace') return 'Delete';
  if (onChange === 'Reinstall') return kind.reprovision ? 'Reprovision' : 'Write';
  return onChange === 'Update' && kind.onWrite === 'Restarts' ? 'Write' : undefined;
}

/** An `onChange` that cannot work is reported before the machine is created, and not at the first change. */
export function unsupportedOnChange(kind: Kind, onChange: OnChange): Problem | undefined {
  const why = reasonAgainst(kind, onChange);
  if (why === undefined) return undefined;
  const others = (['Annotate', 'Update', 'Reinstall', 'Replace'] as const).filter(
    (it) => !reasonAgainst(kind, it),
  );
  return new Problem(
    'Unsupported',
    `onChange: ${onChange} does not work for ${kind.title}, ${why}. Use ${others.join(' or ')}.`,
  );
}

function reasonAgainst(kind: Kind, onChange: OnChange): string | undefined {
  if (onChange === 'Update' && kind.onWrite === 'Refused') return 'whose provider refuses new user data';
  if (onChange === 'Reinstall' && !kind.reinstall && !kind.reprovision)
    return 'whose provider has no reinstall';
  if (onChange === 'Replace' && kind.neverReplaced) return `because ${kind.neverReplaced}`;
  return undefined;
}

/**
 * Why an act would not work on this machine, as a clause such as "it is paused". A delete must really remove the
 * machine, and its successor must be possible. A write must take effect now, and not later, outside any turn.
 */
export function whyBlocked(machine: Machine, live: Value, act: Act): string | undefined {
  const { kind, body, xr } = machine;
  // Both count: the live object decides what happens now, and the desired one is about to be applied.
  for (const object of [live, body]) {
    const why =
      crossplaneBlock(object, act) ??
      crossplaneBlock(manifestOf(object), act) ??
      kind.blocks?.(object, act, xr);
    if (why !== undefined) return why;
  }
  if (act === 'Delete') return kind.neverReplaced ?? whyNoSuccessor(machine, live);
  if (act === 'Reprovision' && !kind.reprovision?.hasImage(body))
    return 'the Composition does not set its image, so the function cannot remove it and put it back';
  return undefined;
}

function whyNoSuccessor({ kind, body }: Machine, live: Value): string | undefined {
  if (kind.cloudAssignsId && annotationOf(body, EXTERNAL_NAME_ANNOTATION))
    return 'the Composition sets its crossplane.io/external-name, which its successor cannot have';
  return kind.blocksSuccessor?.(body, live);
}

function crossplaneBlock(object: Value, act: Act): string | undefined {
  if (annotationOf(object, 'crossplane.io/paused') === 'true') return 'it is paused';
  const lacking = (act === 'Delete' ? ['Delete', 'Create'] : ['Update']).find((it) =>
    lacksPolicy(object, it),
  );
  if (lacking) return `its managementPolicies lack ${lacking}`;
  if (act !== 'Delete') return undefined;
  if (object.at(['spec', 'deletionPolicy']).text() === 'Orphan') return 'its deletionPolicy is Orphan';
  if (labelOf(object, 'crossplane.io/in-use') === 'true') return 'a Usage protects it (crossplane.io/in-use)';
  return undefined;
}

export function lacksPolicy(object: Value, policy: string): boolean {
  const policies = object.at(['spec', 'managementPolicies']);
  return isSet(policies) && !policies.items().some((it) => it.text() === policy || it.text() === '*');
}
