import type { Json } from '../../model/value.js';
import type { Span } from '../text/text.js';
import { keyId, type YamlEntry, type YamlNode, type YamlScalar } from '../yaml/nodes.js';

/** The tree with some scalars replaced. Whatever holds none of them is shared with the template, not copied. */
export function copyWith(node: YamlNode, replacements: ReadonlyMap<YamlNode, YamlNode>): YamlNode {
  if (node.kind === 'scalar') return replacements.get(node) ?? node;
  if (node.kind === 'list') {
    let items: YamlNode[] | undefined;
    node.items.forEach((item, index) => {
      const copy = copyWith(item, replacements);
      if (copy !== item) (items ??= [...node.items])[index] = copy;
    });
    return items ? { kind: 'list', items, start: node.start } : node;
  }
  let entries: Map<string, YamlEntry> | undefined;
  node.entries.forEach((entry, id) => {
    // Only text goes into a key, so its copy is a scalar. It keeps the ID of its unfilled text: the IDs decide which
    // parts the merge adds, and an upgrade must not change the bytes that a live machine is given.
    const key = copyWith(entry.key, replacements) as YamlScalar;
    const value = copyWith(entry.value, replacements);
    if (key !== entry.key || value !== entry.value)
      (entries ??= new Map(node.entries)).set(id, { key, value });
  });
  return entries ? { kind: 'mapping', entries, start: node.start } : node;
}

/** The nodes that a YAML parser would make of this JSON. They all have the given position. */
export function nodeOfJson(json: Json, at: Span): YamlNode {
  const { start } = at;
  if (json === null || typeof json !== 'object') return scalarOf(json, at);
  if (Array.isArray(json)) return { kind: 'list', items: json.map((item) => nodeOfJson(item, at)), start };
  const entries = Object.entries(json).map(([key, value]) => ({
    key: scalarOf(key, at),
    value: nodeOfJson(value, at),
  }));
  return { kind: 'mapping', entries: new Map(entries.map((entry) => [keyId(entry.key), entry])), start };
}

function scalarOf(json: string | number | boolean | null, { start, end }: Span): YamlScalar {
  const value = String(json);
  if (typeof json === 'string') return { kind: 'scalar', type: 'str', value, style: 'quoted', start, end };
  const numberType = /^-?\d+$/.test(value) ? 'int' : 'float';
  const type = json === null ? 'null' : typeof json === 'boolean' ? 'bool' : numberType;
  return { kind: 'scalar', type, value, style: 'plain', start, end };
}
