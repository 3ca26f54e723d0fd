import type { Filler, Reader } from './filler.js';
import { type Placeholder, splice } from './placeholders.js';

/** Fills in text that has no structure to keep, such as a script. */
export function fillText(placeholders: readonly Placeholder[], filler: Filler, reader: Reader): string {
  const { value } = filler.source;
  return splice(value, placeholders, filler.fill(placeholders, reader, value, placeholders));
}
