import { API_GROUP } from '../../model/names.js';
import { groupOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { applyEdits } from '../../server/wire/index.js';

export const RESOURCE_NAME = 'crossplane.io/composition-resource-name';

/** What can be learnt from a Composition without running its other functions. */
export interface CompositionParts {
  readonly compositeKind: string | undefined;
  /** This function's step. */
  readonly step: Value | undefined;
  /** The bases of the function-patch-and-transform steps before it, with no patches applied. */
  readonly bases: readonly Value[];
}

export function readComposition(composition: Value): CompositionParts {
  const steps = composition.at(['spec', 'pipeline']).items();
  const own = steps.findIndex(
    (step) =>
      groupOf(step.at(['input'])) === API_GROUP ||
      step.at(['functionRef', 'name']).text()?.includes('function-userdata'),
  );
  const bases = (own < 0 ? steps : steps.slice(0, own))
    .filter((step) => groupOf(step.at(['input'])) === 'pt.fn.crossplane.io')
    .flatMap((step) => step.at(['input', 'resources']).items())
    .filter((resource) => resource.at(['base']).type === 'object')
    .map((resource) =>
      applyEdits(resource.at(['base']), [
        { path: ['metadata', 'annotations', RESOURCE_NAME], value: resource.at(['name']) },
      ]),
    );
  return {
    compositeKind: composition.at(['spec', 'compositeTypeRef', 'kind']).text(),
    step: steps[own],
    bases,
  };
}
