import type { Path, Value } from './value.js';

const SEGMENT = /\.([^.[\]]+)|\[(\d{1,9})\]|\['([^']+)'\]|\["([^"]+)"\]|\[([^[\]'"]+)\]/gy;

/** Reads Crossplane's notation: `spec.disks[0].name`, `metadata.labels[example.org/role]`. */
export function parseFieldPath(text: string): Path | undefined {
  const source = text.startsWith('[') ? text : `.${text}`;
  const path: (string | number)[] = [];
  let read = 0;
  for (const [whole, name, index, singleQuoted, doubleQuoted, bare] of source.matchAll(SEGMENT)) {
    path.push(name ?? singleQuoted ?? doubleQuoted ?? bare ?? Number(index));
    read += whole.length;
  }
  return read === source.length ? path : undefined;
}

export function formatFieldPath(path: Path): string {
  return path.map(formatSegment).join('').replace(/^\./, '');
}

function formatSegment(segment: string | number): string {
  if (typeof segment === 'number') return `[${segment}]`;
  if (/^[^.[\]]+$/.test(segment)) return `.${segment}`;
  return segment.includes('"') ? `['${segment}']` : `["${segment}"]`;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((segment, index) => path[index] === segment);
}

/** Objects on the way to a field can be made, but a list item cannot. */
export function canBeSet(document: Value, path: Path): boolean {
  const lastIndex = path.findLastIndex((segment) => typeof segment === 'number');
  return document.at(path.slice(0, lastIndex + 1)).type !== 'absent';
}
