import { createHash } from 'node:crypto';
import { onceFor } from '../model/once.js';
import type { Recipe } from '../model/recipe.js';

/** A cache key that is equal only for equal recipes. It may hold user data, so it must never be logged. */
export function keyOf(recipe: Recipe): string {
  let key = '';
  for (const name in recipe) {
    const field = recipe[name as keyof Recipe];
    key += `${name}=${typeof field === 'object' ? digestOf(field) : describe(field)},`;
  }
  return key;
}

/** The machines of one request share most fields of their recipes, and their parts' bytes. */
const digestOf = onceFor((value: object): string =>
  ArrayBuffer.isView(value) ? `<${sha256(value as Uint8Array)}>` : `#${sha256(describe(value))}`,
);

const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest('base64');

/** Walks whatever the recipe holds, so that a field that is added to it later cannot be missed. */
function describe(value: unknown): string {
  if (typeof value === 'string') return `${value.length}:${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (ArrayBuffer.isView(value)) return digestOf(value);
  let text = '';
  if (Symbol.iterator in value) for (const item of value as Iterable<unknown>) text += `${describe(item)},`;
  else for (const key in value) text += `${key}=${describe(value[key as keyof object])},`;
  return `(${text})`;
}
