/** Orders by UTF-16 code unit. Unlike localeCompare, it gives the same result on every host. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The entries of a map or object in the order of their keys, since protobuf gives them in any order. */
export function sortedByKey<T>(entries: Iterable<[string, T]>): [string, T][] {
  return [...entries].sort(([a], [b]) => compareText(a, b));
}

/** A text that is the same for equal data, though protobuf gives an object's keys in a different order in each call. */
export function canonicalText(data: unknown): string {
  if (typeof data !== 'object' || data === null) return String(data);
  return `(${sortedByKey(Object.entries(data))
    .map(([key, item]) => `${key}:${canonicalText(item)}`)
    .join()})`;
}
