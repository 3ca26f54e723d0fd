import type { Channel } from '../model/channel.js';
import { digest } from '../model/names.js';
import { compareText } from '../model/order.js';
import type { Digests, Recipe, RecipePart, SourceBytes } from '../model/recipe.js';
import { Budget } from './diagnostics/limits.js';
import { detectExactFormat } from './formats.js';
import type { CheckedSource } from './source.js';
import { valueNamed } from './template/values.js';
import { decodeSource, decodeText } from './text/decode.js';
import { sourceText, toLf } from './text/text.js';

// Machines store these digests and people commit source tokens, so both are frozen as docs/reference/formats.md states them.

/** How a source is read. With `exact`, every byte counts, as it does in `format: Opaque` and in a `file`. */
export interface SourceUse {
  readonly channel?: Channel;
  readonly exact?: boolean;
}

export function useOf({ file }: RecipePart, channel: Channel, format: Recipe['format']): SourceUse {
  return { channel, exact: file !== undefined || (channel === 'userData' && format === 'Opaque') };
}

/** The digest of one source before templating. Throws a Problem if the source cannot be decoded. */
export function sourceToken(source: SourceBytes, { channel = 'userData', exact }: SourceUse = {}): string {
  const budget = new Budget();
  const bytes = decodeSource(source, budget);
  if (exact) return digest(bytes);
  const { value } = decodeText(bytes, (text) => sourceText(source.origin, text), budget);
  const lineEndsCount =
    channel === 'customData' || (channel === 'userData' && detectExactFormat(value) === 'Windows script');
  return digest(lineEndsCount ? value : toLf(value));
}

export function digestsOf(sources: readonly CheckedSource[], recipe: Recipe): Digests {
  const used = new Set(sources.flatMap(({ source, names }) => (source.ignoreChanges ? [] : names)));
  const counted: [name: string, form: string, bytes: Uint8Array][] = [];
  const ignoredValues: string[] = [];
  for (const placeholderName of [...used].sort(compareText)) {
    const value = valueNamed(placeholderName, recipe);
    const name = placeholderName.slice('values.'.length);
    if (value?.ignoreChanges) ignoredValues.push(name);
    else if (value) counted.push([name, value.isJson ? 'json' : 'text', decodeSource(value, new Budget())]);
  }
  return {
    parts: sources.map(({ source, token }) => ({
      name: nameOf(source),
      digest: token,
      ignoreChanges: source.ignoreChanges,
    })),
    values: digest(...counted.flat()),
    eachValue: counted.map((pieces) => [pieces[0], digest(...pieces)]),
    ignoredValues,
    settings: digest(...sources.map((source) => settingsOf(source, recipe))),
  };
}

/** The names are in it so that a token cannot approve swapping two parts. */
function settingsOf({ source, channel }: CheckedSource, { format }: Recipe): string {
  const { template, file } = source;
  const target = file ? [file.path, file.permissions.padStart(4, '0'), file.owner] : [];
  return JSON.stringify([channel, nameOf(source), useOf(source, channel, format).exact, template, ...target]);
}

export function nameOf({ name, origin }: RecipePart): string {
  return name ?? origin;
}
