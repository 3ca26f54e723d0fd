// What the cluster's CompositionRevisions say about the function's step.
import { API_GROUP } from '../../model/names.js';
import { groupOf, hasLabels, labelOf, nameOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';
import { crossplaneField } from '../xr.js';
import type { Kubectl } from './kubectl.js';

const COMPOSITION_LABEL = 'crossplane.io/composition-name';

/** Revisions and not Compositions, because an XR may pin an old one. */
export function fetchRevisions(kubectl: Kubectl): Value[] {
  return kubectl.get('compositionrevisions.apiextensions.crossplane.io');
}

export const compositionOf = (revision: Value): string => labelOf(revision, COMPOSITION_LABEL) ?? '';

/** The function's step. It need not have an input, and then only the name that it is installed under tells. */
export function stepOf(revision: Value): Value | undefined {
  return revision
    .at(['spec', 'pipeline'])
    .items()
    .find((step) =>
      isSet(step.at(['input']))
        ? groupOf(step.at(['input'])) === API_GROUP
        : step.at(['functionRef', 'name']).text()?.includes('userdata'),
    );
}

/** The revision that Crossplane will use when it next reconciles the XR. */
export function nextRevisionOf(xr: Value, revisions: readonly Value[]): Value | undefined {
  const field = (name: string, ...path: string[]) => crossplaneField(xr, name).at(path);
  if (field('compositionUpdatePolicy').text() === 'Manual')
    return revisions.find((it) => nameOf(it) === field('compositionRevisionRef', 'name').text());

  const labels = field('compositionRevisionSelector', 'matchLabels').json() as
    Record<string, string> | undefined;
  const numberOf = (revision: Value) => Number(revision.at(['spec', 'revision']).json());
  return revisions
    .filter(
      (it) => compositionOf(it) === field('compositionRef', 'name').text() && hasLabels(it, labels ?? {}),
    )
    .sort((a, b) => numberOf(b) - numberOf(a))[0];
}
