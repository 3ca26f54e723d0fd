import { errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { CLOUD_CONFIG, JINJA, JSON_PATCH, MERGE_TYPE } from '../formats.js';
import { pointerTo } from '../json/patch.js';
import type { Attachment } from '../mime/write.js';
import { headerOf, type ListMerging, type Part } from '../part.js';
import { isNull, itemsOf, keyId, type YamlMapping, type YamlScalar } from '../yaml/nodes.js';
import { doubleQuoted } from '../yaml/scalars.js';
import { applyOperation, type Keys, type Shape, shapeOf } from './shapes.js';

type KeyPath = readonly YamlScalar[];
type Warn = (keys: KeyPath, detail: string) => void;

const REMOVE_RULE = 'remove the rule, or write it as "list(append)+dict(no_replace,recurse_list)+str()"';
const LOST_LISTS: Partial<Record<ListMerging, string>> = {
  drop: `this part's merge rule drops this list, because an earlier part has one too; ${REMOVE_RULE}`,
  replace: `this part's merge rule drops an earlier part's list here; ${REMOVE_RULE}`,
  overwrite: `this part's merge rule overwrites the first items of an earlier part's list here; ${REMOVE_RULE}`,
};

/**
 * Adds what cloud-init needs to append lists, merge maps and let the later scalar win.
 *
 * None of its merge types lets a later boolean or number win. So if one part has `ssh_pwauth: true` and the next has
 * `ssh_pwauth: false`, a JSON patch that removes the key is put between them. The later part then sets the value
 * itself, so that it is cloud-init that decides its type.
 */
export function withMerging(
  parts: readonly Part[],
  guards: ReadonlyMap<Part, readonly Attachment[]> | undefined,
  inspection: Inspection,
): Attachment[] {
  const earlier: Keys = new Map();
  return parts.flatMap((part, index) => {
    const guard = guards?.get(part) ?? [];
    for (const operation of part.patch ?? []) applyOperation(earlier, operation);
    if (part.type !== CLOUD_CONFIG && part.type !== JINJA) return [...guard, part];
    const warn: Warn = ([top, ...below], detail) => {
      if (!top) return;
      const others = parts.slice(0, index).filter(({ config }) => config?.root.entries.has(keyId(top)));
      inspection.warn(
        part.text,
        (below.at(-1) ?? top).start,
        detail,
        others.map(({ text }) => text),
      );
    };
    const replaced = part.config ? mergeInto(earlier, part.config.root, [], part, warn) : [];
    return [...guard, ...removals(replaced, part, inspection), withMergeType(part)];
  });
}

function withMergeType(part: Attachment): Attachment {
  if (headerOf(part.headers, 'Merge-Type') !== undefined) return part;
  return { ...part, headers: [['Merge-Type', MERGE_TYPE], ...part.headers] };
}

/** Adds a mapping's keys to `earlier`. Returns the keys that must be removed first for its values to win. */
function mergeInto(earlier: Keys, later: YamlMapping, parent: KeyPath, part: Part, warn: Warn): KeyPath[] {
  return [...later.entries.values()].flatMap(({ key, value }) => {
    const before = earlier.get(keyId(key));
    const lists = part.config?.lists ?? 'append';
    const loss = LOST_LISTS[lists];
    // A rule that replaces does not look inside a mapping.
    const isLost = lists === 'replace' ? holdsList(before) : before === 'list' && itemsOf(value).length > 0;
    if (loss !== undefined && isLost) warn([...parent, key], loss);
    if (before instanceof Map && value.kind === 'mapping') {
      return mergeInto(before, value, [...parent, key], part, isLost ? () => undefined : warn);
    }
    const shape = shapeOf(value);
    const wasCollection = before instanceof Map || before === 'list';
    // `runcmd:` with all its lines commented out adds nothing, and should not empty the baseline's.
    if ((before === shape && shape !== 'other') || (wasCollection && isNull(value))) return [];

    const uncertain = before !== undefined && part.config?.uncertain;
    earlier.set(keyId(key), uncertain ? 'other' : shape);
    if (uncertain && part.type === JINJA) {
      warn(
        [...parent, key],
        "in a template with {% %} statements, this may not replace an earlier part's value; set it in one part only",
      );
    }
    if (before === undefined || uncertain) return [];
    if (wasCollection) {
      warn(
        [...parent, key],
        "this replaces an earlier part's list or mapping; to add to it, give both the same form",
      );
    }
    return [[...parent, key]];
  });
}

function holdsList(shape: Shape | undefined): boolean {
  return shape instanceof Map ? [...shape.values()].some(holdsList) : shape === 'list';
}

function removals(paths: readonly KeyPath[], part: Part, inspection: Inspection): Attachment[] {
  if (paths.length === 0) return [];
  const patch = paths.flatMap((keys) => {
    const odd = keys.find((key) => key.type !== 'str');
    if (odd) {
      throw errorAt(
        part.text,
        odd.start,
        "cloud-init cannot replace an earlier part's value under a key that is not text; put the key in quotes in both",
      );
    }
    const path = pointerTo(keys.map(({ value }) => value));
    inspection.budget.bytes.spend(3 * path.length, () => part.text.locate(0));
    // Adding it first makes the removal succeed even if the guest left the earlier value out.
    return [
      { op: 'add', path, value: null },
      { op: 'remove', path },
    ];
  });
  const remove = extraPart(JSON_PATCH, `#cloud-config-jsonp\n${JSON.stringify(patch)}\n`);
  const parents = paths.map((keys) => keys.slice(0, -1)).filter((keys) => keys.length > 0);
  if (parents.length === 0) return [remove];
  // Merging the parents as empty mappings makes sure that they exist, and that no alias shares them.
  return [withMergeType(extraPart(CLOUD_CONFIG, `#cloud-config\n${emptyMappings(parents, 0)}\n`)), remove];
}

function emptyMappings(paths: readonly KeyPath[], depth: number): string {
  const children = new Map<string, KeyPath[]>();
  for (const path of paths) {
    const name = path[depth]?.value;
    if (name === undefined) continue;
    if (!children.has(name)) children.set(name, []);
    children.get(name)?.push(path);
  }
  const entries = [...children].map(
    ([name, below]) => `${doubleQuoted(name)}: ${emptyMappings(below, depth + 1)}`,
  );
  return `{${entries.join(', ')}}`;
}

function extraPart(type: string, text: string): Attachment {
  return { type, headers: [], body: Buffer.from(text) };
}
