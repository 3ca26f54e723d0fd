import { errorAt } from '../diagnostics/content-error.js';
import type { Budget } from '../diagnostics/limits.js';
import type { Span, Text } from '../text/text.js';

export interface Placeholder extends Span {
  readonly written: string;
  /** Such as `values.host` or `machine.name`. */
  readonly name: string;
  /** Whether it has `| json`, which comes before `filter`. */
  readonly json: boolean;
  readonly filter: string | undefined;
}

export const OPENER = /\(\((?:values|machine)\./g;
const OPENERS = new RegExp(OPENER);
const PLACEHOLDER = /\(\(((?:values|machine)\.[\w.-]+) *(\| *json *)?(?:\| *(quote|base64) *)?\)\)/y;

/** Also matches an opener with spaces in it, which is never filled in. */
export const LOOSE_OPENER = /\(\(([ \t]{0,8})(?:values|machine)\.\w/g;

export function hasPlaceholder(value: string): boolean {
  return value.includes('((') && value.search(LOOSE_OPENER) !== -1;
}

/** Each name that follows an opener, once, whether or not the rest of its placeholder is well formed. */
export function namesIn(text: string): string[] {
  // A match is a slice, which keeps the whole text in memory for as long as a cache keeps the name. A clone does not.
  return structuredClone([...new Set(text.match(/(?<=\(\()(values|machine)\.[\w.-]+/g))]);
}

export function findPlaceholders(text: Text, budget: Budget): Placeholder[] {
  const placeholders: Placeholder[] = [];
  for (const { index: start } of text.value.matchAll(OPENER)) {
    budget.placeholders.spend(1, () => text.locate(start));
    PLACEHOLDER.lastIndex = start;
    const [written, name, json, filter] = PLACEHOLDER.exec(text.value) ?? [];
    if (written === undefined || name === undefined) {
      throw errorAt(
        text,
        start,
        'this placeholder is malformed; write ((values.name)), and add "| json", then "| quote" or "| base64", as needed',
      );
    }
    placeholders.push({
      start,
      end: start + written.length,
      written,
      name,
      json: json !== undefined,
      filter,
    });
  }
  return placeholders;
}

/** Where the placeholders of a YAML or JSON string are once its quotes and escapes have been removed. */
export function spansIn(decoded: string, placeholders: readonly Placeholder[], source: Text): Span[] {
  // matchAll would copy the pattern, and this runs for every machine.
  const starts: number[] = [];
  while (OPENERS.test(decoded)) starts.push(decoded.lastIndexOf('((', OPENERS.lastIndex - 1));
  return placeholders.map(({ written, start: inSource }, index) => {
    const start = starts[index] ?? 0;
    if (starts.length !== placeholders.length || !decoded.startsWith(written, start)) {
      throw errorAt(
        source,
        inSource,
        'an escape or comment makes this placeholder ambiguous; write it plainly in the value',
      );
    }
    return { start, end: start + written.length };
  });
}

/** Replaces spans, which are in order and do not overlap, with the text of the same index. */
export function splice(value: string, spans: readonly Span[], texts: readonly string[]): string {
  const pieces: string[] = [];
  let offset = 0;
  spans.forEach(({ start, end }, index) => {
    pieces.push(value.slice(offset, start), texts[index] ?? '');
    offset = end;
  });
  return pieces.join('') + value.slice(offset);
}

/** Where each text begins in the result of `splice`. */
export function splicedOffsets(spans: readonly Span[], texts: readonly string[]): number[] {
  let growth = 0;
  return spans.map(({ start, end }, index) => {
    const offset = start + growth;
    growth += (texts[index]?.length ?? 0) - (end - start);
    return offset;
  });
}

export interface Group<Item, Container> {
  readonly container: Container | undefined;
  readonly inside: Item[];
  /** The container's span, or else that of the one item. */
  readonly span: Span;
}

/** Groups items by the container that each lies in. Both are in text order. An item in no container is its own group. */
export function groupBy<Item extends Span, Container extends Span>(
  items: readonly Item[],
  containers: Iterable<Container>,
): Group<Item, Container>[] {
  const groups: Group<Item, Container>[] = [];
  const iterator = containers[Symbol.iterator]();
  let next = iterator.next();
  for (const item of items) {
    while (!next.done && next.value.end <= item.start) next = iterator.next();
    const container = next.done || next.value.start > item.start ? undefined : next.value;
    const last = groups.at(-1);
    if (container && last?.container === container) last.inside.push(item);
    else groups.push({ container, inside: [item], span: container ?? item });
  }
  return groups;
}
