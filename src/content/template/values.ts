import { sortedByKey } from '../../model/order.js';
import type { Recipe, RecipeValue } from '../../model/recipe.js';
import type { Json } from '../../model/value.js';
import { errorAt } from '../diagnostics/content-error.js';
import { Budget, MAX_TOKENS } from '../diagnostics/limits.js';
import { parseJson } from '../json/parse.js';
import { decodeSource, utf8Text } from '../text/decode.js';
import { sourceText, type Text } from '../text/text.js';
import { doubleQuoted } from '../yaml/scalars.js';
import type { Placeholder } from './placeholders.js';

export interface ListOrMap {
  readonly json: Json;
  readonly text: string;
  /** What it counts towards the machine's limit on tokens, each time that it is used. */
  readonly tokens: number;
}

export interface TemplateValue {
  /** For a list or map, its JSON. */
  readonly text: string;
  readonly listOrMap?: ListOrMap | undefined;
  readonly isTrusted: boolean;
  readonly ignoreChanges: boolean;
}

/** What one machine's templates are filled from. Each value is decoded when a placeholder first names it. */
export class Values {
  private readonly decoded = new Map<string, TemplateValue>();

  /** `areStandIns` is true where the real values are not known, so that no check may judge these. */
  constructor(
    private readonly recipe: Pick<Recipe, 'values' | 'machineName'>,
    readonly areStandIns: boolean,
  ) {
    this.decoded.set('machine.name', { text: recipe.machineName, isTrusted: false, ignoreChanges: false });
  }

  of({ name, start }: Placeholder, source: Text): TemplateValue {
    const known = this.decoded.get(name);
    if (known) return known;

    if (name.startsWith('machine.'))
      throw errorAt(source, start, 'this name is unknown; did you mean ((machine.name))?');
    const value = valueNamed(name, this.recipe);
    if (!value) {
      throw errorAt(
        source,
        start,
        'this placeholder names no value; correct it, or add it to "values" in the input',
      );
    }
    const decoded = decodeValue(value);
    this.decoded.set(name, decoded);
    return decoded;
  }
}

/** The value for a placeholder's name, such as `values.host`. */
export function valueNamed(name: string, { values }: Pick<Recipe, 'values'>): RecipeValue | undefined {
  return name.startsWith('values.') ? values.get(name.slice('values.'.length)) : undefined;
}

function decodeValue(value: RecipeValue): TemplateValue {
  // The machine's own budget is charged where the value is filled in.
  const budget = new Budget();
  const source = utf8Text(decodeSource(value, budget), (text) => sourceText(value.origin, text));
  const text = source.value;
  const json = value.isJson ? (parseJson(source, budget) as Json) : undefined;
  const listOrMap = json === undefined ? undefined : { json, text, tokens: MAX_TOKENS - budget.tokens.left };
  return { text, listOrMap, isTrusted: value.isTrusted === true, ignoreChanges: value.ignoreChanges };
}

/**
 * Writes a list or map on one line, so that JSON and YAML 1.1 parsers both read it back unchanged. Keys are sorted,
 * because Crossplane sends them in any order. The hash covers this text, so it is frozen.
 */
export function canonicalJson(json: Json): string {
  if (typeof json === 'string') return doubleQuoted(json);
  // YAML 1.1 reads 1e+21 as text, and 1.0e+21 as a number.
  if (json === null || typeof json !== 'object') return JSON.stringify(json).replace(/^(-?\d)e/, '$1.0e');
  if (Array.isArray(json)) return `[${json.map(canonicalJson).join(',')}]`;
  const entries = sortedByKey(Object.entries(json));
  return `{${entries.map(([key, item]) => `${doubleQuoted(key)}:${canonicalJson(item)}`).join(',')}}`;
}
