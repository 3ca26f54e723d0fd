import { manifestOf, type Act } from '../kinds/index.js';
import { annotationOf, labelOf } from '../model/object.js';
import { isSet, type Value } from '../model/value.js';
import type { Machine } from '../sources/index.js';

/**
 * Why a turn would not do its work: the machine would outlive its object, its successor would not be
 * made, or the write would lie in wait and take effect outside any turn.
 */
export function whyBlocked({ kind, body }: Machine, live: Value, act: Act): string | undefined {
  if (act === 'Delete' && kind.cloudAssignsId && annotationOf(body, 'crossplane.io/external-name')) {
    return 'the Composition sets its crossplane.io/external-name, which its successor cannot have';
  }
  for (const object of [live, body]) {
    const why =
      crossplaneBlock(object, act) ?? crossplaneBlock(manifestOf(object), act) ?? kind.blocks?.(object, act);
    if (why !== undefined) return why;
  }
  return undefined;
}

function crossplaneBlock(object: Value, act: Act): string | undefined {
  if (annotationOf(object, 'crossplane.io/paused') === 'true') return 'it is paused';
  const policies = object.at(['spec', 'managementPolicies']);
  const allowed = isSet(policies) ? policies.items().map((policy) => policy.text()) : ['*'];
  const lacking = (act === 'Delete' ? ['Delete', 'Create'] : ['Update']).find((it) => !allowed.includes(it));
  if (lacking && !allowed.includes('*')) return `its managementPolicies lack ${lacking}`;
  if (act === 'Write') return undefined;
  if (object.at(['spec', 'deletionPolicy']).text() === 'Orphan') return 'its deletionPolicy is Orphan';
  if (labelOf(object, 'crossplane.io/in-use') === 'true') return 'a Usage protects it (crossplane.io/in-use)';
  return undefined;
}
