import { type ContentError, errorAt } from '../diagnostics/content-error.js';
import type { Budget } from '../diagnostics/limits.js';
import type { Span, Text } from '../text/text.js';
import { doubleQuoted } from '../yaml/scalars.js';
import type { QuotedValue } from './commands.js';
import { splitsLine } from './line-breaks.js';
import { type Placeholder, splice, splicedOffsets } from './placeholders.js';
import { protectionAt } from './shell-scanner.js';
import { type Dialect, isInert, shellQuoted } from './shell.js';
import type { ListOrMap, Values } from './values.js';

/**
 * What will interpret the text round a placeholder, which decides what a value may hold. An `argument` is one whole
 * item of a command that is written as a list, which cloud-init quotes itself. Nothing interprets `data`.
 */
export type Interpreter = Dialect | 'argument' | 'url' | 'data';

/** Works out the text for each placeholder of one part. Escaping it for YAML or JSON is left to the caller. */
export class Filler {
  /** Every value that was quoted for a shell. */
  readonly quoted: QuotedValue[] = [];

  /** Without a `budget`, the text is only for the hash: it is not charged, and `ignoreChanges` values stay out. */
  constructor(
    readonly source: Text,
    private readonly values: Values,
    private readonly budget?: Budget,
  ) {}

  get isForHash(): boolean {
    return this.budget === undefined;
  }

  /** `host` is the script or string that holds the placeholders, and `spans` are their places in it. A comment has none. */
  fill(
    placeholders: readonly Placeholder[],
    interpreter: Interpreter,
    host = '',
    spans: readonly Span[] = [],
  ): string[] {
    const inserts = placeholders.map((placeholder, index) => {
      if (this.isLeftOut(placeholder)) return placeholder.written;
      const text = this.filtered(placeholder, this.textOf(placeholder), interpreter);
      this.charge(placeholder, text);
      const span = spans[index];
      if (interpreter === 'data' && span) this.checkLines(placeholder, text, host, span);
      return text;
    });
    if (interpreter === 'sh' && !this.isForHash) {
      this.checkQuotes(this.quotedValues(placeholders, spans, inserts), () => splice(host, spans, inserts));
    }
    return inserts;
  }

  /** The list or map to write in place of a YAML or JSON string, if the string is just one placeholder for it. */
  wholeListOrMap(placeholders: readonly Placeholder[], string: string): ListOrMap | undefined {
    const [placeholder] = placeholders;
    if (placeholder?.written !== string || placeholder.json || placeholder.filter !== undefined)
      return undefined;
    if (this.isLeftOut(placeholder)) return undefined;
    const { listOrMap } = this.values.of(placeholder, this.source);
    if (!listOrMap) return undefined;
    this.charge(placeholder, listOrMap.text);
    this.budget?.tokens.spend(listOrMap.tokens, () => this.source.locate(placeholder.start));
    return listOrMap;
  }

  /** The placeholders with `| quote`, with their offsets in the filled-in host. */
  quotedValues(
    placeholders: readonly Placeholder[],
    spans: readonly Span[],
    inserts: readonly string[],
  ): QuotedValue[] {
    if (!placeholders.some(({ filter }) => filter === 'quote')) return [];
    const offsets = splicedOffsets(spans, inserts);
    return placeholders.flatMap((placeholder, index) => {
      if (placeholder.filter !== 'quote') return [];
      const { start } = placeholder;
      return {
        source: this.source,
        start,
        offset: offsets[index] ?? 0,
        isInert: isInert(this.textOf(placeholder), 'sh'),
      };
    });
  }

  error({ start }: Pick<Span, 'start'>, detail: string): ContentError {
    return errorAt(this.source, start, detail);
  }

  private isLeftOut(placeholder: Placeholder): boolean {
    return this.values.of(placeholder, this.source).ignoreChanges && this.isForHash;
  }

  private charge({ start, written }: Placeholder, text: string): void {
    this.budget?.bytes.spend(text.length - written.length, () => this.source.locate(start));
  }

  private checkLines(placeholder: Placeholder, text: string, host: string, span: Span): void {
    const { name, json, filter } = placeholder;
    if (json || filter !== undefined || this.values.of(placeholder, this.source).isTrusted) return;
    if (!splitsLine(text, host, span)) return;
    throw this.error(
      placeholder,
      `the value of ${name} holds a line break, perhaps at its end, which would add a line here; remove it, give the placeholder a line of its own, or write ((${name} | json))`,
    );
  }

  /** Reads the script after it is filled in, because one value can change how the next is read, say by being `EOF`. */
  private checkQuotes(quoted: readonly QuotedValue[], filledScript: () => string): void {
    if (quoted.length === 0) return;
    const protection = protectionAt(
      filledScript(),
      quoted.map(({ offset }) => offset),
    );
    quoted.forEach((value, index) => {
      this.quoted.push(value);
      if (protection[index] === 'Exposed') {
        throw this.error(
          value,
          '"| quote" does not protect a value inside quotes, arithmetic, a comment or a here-document; move it out, or use "| base64"',
        );
      }
      if (protection[index] === 'Unknown' && !value.isInert) {
        throw this.error(
          value,
          'shells disagree on where an earlier quote, bracket or here-document ends, so "| quote" may not protect this value; move it up, or use "| base64"',
        );
      }
    });
  }

  /** The value after `| json`, and before any other filter. */
  private textOf(placeholder: Placeholder): string {
    const { text, listOrMap } = this.values.of(placeholder, this.source);
    if (placeholder.json) return listOrMap ? text : doubleQuoted(text);
    if (!listOrMap) return text;
    const { name } = placeholder;
    throw this.error(
      placeholder,
      `${name} is a list or map, which can only be a whole YAML or JSON value outside runcmd and bootcmd; for its text write ((${name} | json)), and in a script add "| quote" or "| base64"`,
    );
  }

  private filtered(placeholder: Placeholder, text: string, interpreter: Interpreter): string {
    const { filter } = placeholder;
    const name = placeholder.json ? `${placeholder.name} | json` : placeholder.name;
    if (filter === 'base64') return Buffer.from(text).toString('base64');
    if (interpreter === 'data') return filter === 'quote' ? shellQuoted(text) : text;
    if (interpreter === 'url') {
      if (filter === undefined && !/[\s\p{Cc}]/u.test(text)) return text;
      throw this.error(
        placeholder,
        `a URL cannot hold quotes, spaces or line breaks; remove them from ${name}`,
      );
    }

    const cause = `the value of ${name} holds a space, a line break or another shell metacharacter`;
    if (interpreter === 'other' && !isInert(text, interpreter)) {
      throw this.error(
        placeholder,
        `${cause}, and quoting is not safe here; write ((${name} | base64)) and decode it`,
      );
    }
    if (filter === undefined) {
      if (isInert(text, 'sh')) return text;
      throw this.error(placeholder, `${cause}; write ((${name} | quote)) or ((${name} | base64))`);
    }
    if (text.includes('\0')) {
      throw this.error(
        placeholder,
        `the value of ${name} holds a NUL, which a shell cannot; write ((${name} | base64))`,
      );
    }
    return interpreter === 'argument' ? text : shellQuoted(text);
  }
}

/** Fills in text that has no structure to keep, such as a script. */
export function fillText(
  placeholders: readonly Placeholder[],
  filler: Filler,
  interpreter: Interpreter,
): string {
  const { value } = filler.source;
  return splice(value, placeholders, filler.fill(placeholders, interpreter, value, placeholders));
}
