import type { Jinja } from '../jinja.js';
import type { Filler, Reader } from './filler.js';
import { groupBy, type Placeholder, splice } from './placeholders.js';
import { dialectOf } from './shell.js';

/** Fills in text that has no structure to keep, such as a script. */
export function fillText(placeholders: readonly Placeholder[], filler: Filler, reader: Reader): string {
  const { value } = filler.source;
  return splice(value, placeholders, filler.fill(placeholders, reader, value, placeholders));
}

/** Fills in a script that jinja reads first, so that a value is text to both. */
export function fillJinjaScript(jinja: Jinja, placeholders: readonly Placeholder[], filler: Filler): string {
  const inTag = groupBy(placeholders, jinja.tags).some(({ container }) => container);
  const reader = inTag || jinja.type === undefined ? 'other' : dialectOf(jinja.masked.value.slice(0, 512));
  const inserts = filler.fill(placeholders, reader, jinja.masked.value, placeholders);

  const withReturn = placeholders[inserts.findIndex((text) => text.includes('\r'))];
  if (withReturn)
    throw filler.flaw(withReturn, 'jinja would change the carriage return in this value; use "| base64"');
  // Only a quoted value can hold a brace. Closing and reopening its quotes there keeps it from opening a tag.
  return splice(
    filler.source.value,
    placeholders,
    inserts.map((text) => text.replaceAll('{', "{''")),
  );
}
