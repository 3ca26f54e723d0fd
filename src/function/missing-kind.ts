// When user data is declared and no known machine takes it, one of the other resources is probably the machine.
import { manifestOf } from '../kinds/index.js';
import { formatFieldPath } from '../model/field-path.js';
import { groupOf, kindOf } from '../model/object.js';
import { isSet, type Path, type Value } from '../model/value.js';

const MACHINE_KIND = /(instance|server|machine|vm|droplet|device|host|node|template|workspace)(v\d)?$/i;
const USER_DATA_KEY = /^(user|custom)[-_]?data|^cloud[-_]?(init|config)/i;
const MAX_KINDS_LISTED = 8;
/** As deep as `spec.forProvider.metadata[0].userData`, and one more. */
const MAX_DEPTH = 5;

/**
 * Names the kinds of these resources, and shows the entry of `kinds` for the likeliest. With `onlyIfLikely` it gives
 * nothing unless one of them looks like a machine.
 */
export function adviceOnKinds(resources: readonly Value[], onlyIfLikely: boolean): string | undefined {
  const byKind = new Map(resources.map(manifestOf).map((it) => [qualified(it), it]));
  const candidates = [...byKind.values()].filter((it) => groupOf(it).includes('.') && isSet(it.at(['spec'])));
  const likely =
    candidates.find((it) => userDataField(it.at(['spec']), ['spec'])) ??
    candidates.find((it) => MACHINE_KIND.test(kindOf(it)));
  const chosen = likely ?? candidates[0];
  if (byKind.size === 0 || (onlyIfLikely && !likely)) return undefined;

  const names = [...byKind.keys()].sort();
  const more = names.length > MAX_KINDS_LISTED ? ` and ${names.length - MAX_KINDS_LISTED} more` : '';
  const listed = `there is no machine of a known kind among ${names.slice(0, MAX_KINDS_LISTED).join(', ')}${more}.`;
  if (!chosen) return listed;
  const path = formatFieldPath(userDataField(chosen.at(['spec']), ['spec']) ?? usualField(chosen));
  const entry = `{group: ${groupOf(chosen)}, kind: ${kindOf(chosen)}, fieldPath: ${path.includes('[') ? `'${path}'` : path}}`;
  return `${listed} If one takes user data, add it to the input with the field that its CRD has for that, as in kinds: [${entry}]`;
}

const qualified = (resource: Value) => `${kindOf(resource)}.${groupOf(resource)}`.replace(/\.$/, '');

function usualField(resource: Value): Path {
  if (kindOf(resource) === 'Workspace') return ['spec', 'forProvider', 'varmap', 'user_data'];
  return isSet(resource.at(['spec', 'forProvider']))
    ? ['spec', 'forProvider', 'userData']
    : ['spec', 'userData'];
}

/** A text field with a name such as `userData`. Only the first item of a list is searched. */
function userDataField(value: Value, path: Path): Path | undefined {
  if (value.type === 'string') return USER_DATA_KEY.test(String(path.at(-1))) ? path : undefined;
  if (path.length > MAX_DEPTH) return undefined;
  for (const step of value.type === 'list' ? [0] : value.keys().sort()) {
    const found = userDataField(value.at([step]), [...path, step]);
    if (found) return found;
  }
  return undefined;
}
