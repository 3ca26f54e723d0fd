import { annotationOf, nameOf, namespaceOf, uidOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';
import { describeObject, typeOf } from '../composed.js';
import { boundXrOf } from '../status/fleet.js';
import { UsageError } from '../usage-error.js';
import { claimRefOf } from '../xr.js';
import { type Kubectl, namespaceFlag } from './kubectl.js';

const MAX_ATTEMPTS = 5;

/**
 * Changes an annotation of an XR or, where there is one, of its claim, whose annotations overwrite the XR's.
 *
 * The write is refused if the annotation is no longer what was read. If two people each add a token at once, the
 * second write fails, and is made again from the first's result. Otherwise it would drop the first token.
 */
export function changeAnnotation(
  kubectl: Kubectl,
  shown: Value,
  key: string,
  change: (current: string | undefined) => string,
): void {
  let { target, current } = read(kubectl, shown, key);
  for (let attempt = 1; ; attempt++) {
    const address = [typeOf(target), nameOf(target), ...namespaceFlag(namespaceOf(target))];
    const value = change(current);
    const patch = annotationPatch(target, key, value);
    try {
      kubectl.run('patch', ...address, '--type=json', `--patch=${patch}`);
      return;
    } catch (error) {
      ({ target, current } = read(kubectl, shown, key));
      if (annotationPatch(target, key, value) === patch || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/**
 * A JSON patch, in which a test for null passes where a field is absent. It does not test the resourceVersion,
 * because that moves with every change to the XR's status, and so can change faster than kubectl starts.
 */
export function annotationPatch(target: Value, key: string, value: string): string {
  const hasAnnotations = target.at(['metadata', 'annotations']).type === 'object';
  const path = hasAnnotations
    ? `/metadata/annotations/${key.replaceAll('/', '~1')}`
    : '/metadata/annotations';
  return JSON.stringify([
    { op: 'test', path: '/metadata/uid', value: uidOf(target) },
    { op: 'test', path, value: annotationOf(target, key) ?? null },
    { op: 'add', path, value: hasAnnotations ? value : { [key]: value } },
  ]);
}

function read(kubectl: Kubectl, shown: Value, key: string): { target: Value; current: string | undefined } {
  const [xr] = kubectl.get(typeOf(shown), nameOf(shown), ...namespaceFlag(namespaceOf(shown)));
  const changed = new UsageError(
    `${describeObject(shown)} is no longer the object that was shown. Run the command again.`,
  );
  if (!xr || uidOf(xr) !== uidOf(shown)) throw changed;
  const reference = claimRefOf(xr);
  if (!isSet(reference)) return { target: xr, current: annotationOf(xr, key) };

  const [name = '', namespace] = [reference.at(['name']).text(), reference.at(['namespace']).text()];
  const [claim] = kubectl.get(typeOf(reference), name, ...namespaceFlag(namespace));
  if (!claim || boundXrOf(claim).at(['name']).text() !== nameOf(xr)) throw changed;
  return { target: claim, current: annotationOf(claim, key) ?? annotationOf(xr, key) };
}

/** An annotation's comma-separated list with `items` in front, in the place of those that they replace. */
export function withItems(
  list: string | undefined,
  items: readonly string[],
  isReplaced: (item: string) => boolean,
): string {
  const kept = (list ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '' && !isReplaced(item));
  return [...items, ...kept].join(',');
}
