// What `crossplane render` prints has been through this function already. A preview must start from what the
// earlier steps composed, or it would take the function's own output for each machine's declaration.
import type { Explained } from '../../function/index.js';
import { manifestOf, type Kind } from '../../kinds/index.js';
import { isComposedSecret } from '../../kinds/layouts.js';
import { withEdits } from '../../model/json-value.js';
import { API_GROUP } from '../../model/names.js';
import { annotationOf, groupOf, kindOf, nameOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';
import { declarationsIn } from '../../sources/declarations.js';
import { controllerOf, describeObject } from '../composed.js';

const hashOf = (machine: Value) => annotationOf(machine, `${API_GROUP}/hash`);

/** The results and the context that `render` can print, and a Secret that the function has put in an Object. */
export function isByProduct(object: Value): boolean {
  const manifest = manifestOf(object);
  return (
    groupOf(object) === 'render.crossplane.io' ||
    (kindOf(manifest) === 'Secret' && isComposedSecret(manifest.at(['metadata', 'name'])))
  );
}

/**
 * `render` prints the XR too: with a status, by default without its spec, and on 1.x without its namespace.
 * The user's own file is preferred.
 */
export function withoutPrintedXr(objects: readonly Value[]): Value[] {
  const isPrinted = (it: Value) => isSet(it.at(['status', 'conditions']));
  const written = new Set(
    objects
      .filter((it) => !isPrinted(it))
      .flatMap((it) => [describeObject(it), `${kindOf(it)} ${nameOf(it)}`]),
  );
  return objects.filter((it) => !isPrinted(it) || controllerOf(it) || !written.has(describeObject(it)));
}

/** The machine without the content that the function gave it. */
export function beforeThisStep(machine: Value, kind: Kind | undefined): Value {
  if (!kind || hashOf(machine) === undefined) return machine;
  // An empty field declares nothing, and still shows where the content goes.
  const emptied = withEdits(
    machine,
    declarationsIn('machine', machine, kind.layout(machine).fields).map(({ field }) => ({
      path: field.path,
      value: field.refers ? undefined : '',
    })),
  );
  return kind.layout(emptied).unsupported ? machine : emptied;
}

/** For the machines whose content does not come out as it was rendered. */
export function renderCaveats(given: ReadonlyMap<string, Value>, { machines }: Explained): string[] {
  const differing = machines.filter(({ machine: { name, desired } }) => {
    const rendered = given.get(name);
    const hash = rendered && hashOf(rendered);
    return hash?.startsWith('v1:') && (desired.status !== 'Resolved' || desired.content.hash !== hash);
  });
  if (differing.length === 0) return [];
  return [
    `The user data of ${differing.map(({ machine }) => machine.name).join(', ')} is not what it was rendered with. ` +
      "If the sources are the same, the machine declared some of it, and this function's step took that declaration " +
      'out. Render the Composition without the step to keep it.',
  ];
}
