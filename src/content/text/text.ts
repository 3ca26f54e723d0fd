/** A position in a source. Lines and columns count from 1. */
export interface Place {
  readonly origin: string;
  readonly line: number;
  readonly column: number;
  /** If encoded text begins at this place, the position inside the decoded text. */
  readonly within?: string;
}

/** A piece of a source that can say where each of its characters came from. */
export interface Text {
  readonly origin: string;
  readonly value: string;
  locate(offset: number): Place;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

export function sourceText(origin: string, value: string): Text {
  return { origin, value, locate: (offset) => ({ origin, ...lineAndColumn(value, offset) }) };
}

export function sliceText(text: Text, start: number, end?: number): Text {
  return {
    origin: text.origin,
    value: text.value.slice(start, end),
    locate: (offset) => text.locate(start + offset),
  };
}

/** Text that was decoded from `outer`, beginning at `start`. Its line numbers are its own, so a place gives both. */
export function decodedText(outer: Text, start: number, name: string, value: string): Text {
  return {
    origin: outer.origin,
    value,
    locate(offset) {
      const { line, column } = lineAndColumn(value, offset);
      return { ...outer.locate(start), within: `line ${line}, column ${column} of ${name}` };
    },
  };
}

function lineAndColumn(value: string, offset: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let index = 0; index < offset; index++) {
    if (value.charCodeAt(index) === 0x0a) {
      line++;
      lineStart = index + 1;
    }
  }
  return { line, column: offset - lineStart + 1 };
}

/** The offset of the line break that ends the line at `offset`, or the end of the text. */
export function lineEnd(value: string, offset: number): number {
  const end = value.indexOf('\n', offset);
  return end === -1 ? value.length : end;
}

/** Also removes the doubled CR of a file that was converted twice. The lookbehind keeps a long run of CRs from being rescanned. */
export function toLf(value: string): string {
  return value.includes('\r\n') ? value.split(/(?<!\r)\r+\n/).join('\n') : value;
}
