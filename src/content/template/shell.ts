import { lineEnd } from '../text/text.js';

const METACHARACTER = /[\s\p{Cc}|&;<>()$`\\"'*?[\]#~{}!]/u;
/** cmd and PowerShell also act on these. */
const FOREIGN_METACHARACTER = /[%^\u2018-\u201e]/;

/** `sh` is a POSIX shell. `other` is any other interpreter, whose quoting is not known. */
export type Dialect = 'sh' | 'other';

export function dialectOf(script: string): Dialect {
  const shebang = /^#!.*/m.exec(script.slice(0, 512))?.[0] ?? '#!/bin/sh';
  return /[/ ](ba|da|a|k|mk|z)?sh(\s|$)/.test(shebang) ? 'sh' : 'other';
}

export function isInert(text: string, dialect: Dialect): boolean {
  return !METACHARACTER.test(text) && (dialect === 'sh' || !FOREIGN_METACHARACTER.test(text));
}

export function shellQuoted(text: string): string {
  return `'${text.split("'").join("'\\''")}'`;
}

const HERE_DOCUMENT = /<<(-?)[ \t]*["'\\]?([^\s"'<>;&|()]+)["']?/y;
const CLOSERS: Record<string, string> = {
  '(': ')',
  '$(': ')',
  '$((': '))',
  '${': '}',
  '"': '"',
  "'": "'",
  "$'": "'",
  '`': '`',
};

/**
 * Picks the offsets at which a single quote would open a string. Anywhere else (inside quotes, a comment
 * or a here-document, or after a backslash) quoting a value would not protect it.
 */
export function unquotedOffsets(script: string, offsets: readonly number[]): Set<number> {
  const wanted = new Set(offsets);
  const found = new Set<number>();
  const open: string[] = [];
  let delimiters: string[] = [];

  for (let index = 0; index <= (offsets.at(-1) ?? -1);) {
    const inside = open.at(-1);
    const character = script.charAt(index);
    const isCode = inside === undefined || inside === '(' || inside === '$(';
    if (isCode && wanted.has(index) && script[index - 1] !== '$') found.add(index);

    const closer = inside === undefined ? undefined : CLOSERS[inside];
    if (closer !== undefined && script.startsWith(closer, index)) {
      open.pop();
      index += closer.length;
    } else if (inside === "'") index++;
    else if (character === '\\') index += 2;
    else if (inside === "$'" || inside === '`') index++;
    else if (isCode && character === '#' && /^[\s;&|(]?$/.test(script.charAt(index - 1))) {
      index = lineEnd(script, index);
    } else if (isCode && script.startsWith('<<<', index)) index += 3;
    else if (isCode && script.startsWith('<<', index)) {
      HERE_DOCUMENT.lastIndex = index;
      const [operator = '<<', , delimiter] = HERE_DOCUMENT.exec(script) ?? [];
      if (delimiter !== undefined) delimiters.push(delimiter);
      index += operator.length;
    } else if (isCode && character === '\n' && delimiters.length > 0) {
      for (const delimiter of delimiters) index = endOfHereDocument(script, index, delimiter);
      delimiters = [];
    } else {
      const opener = openerAt(script, index, inside);
      if (opener !== undefined) open.push(opener);
      index += opener?.length ?? 1;
    }
  }
  return found;
}

const OPENERS_IN_STRING = ['$((', '$(', '${', '`'];
const OPENERS = ['(', "'", '"', "$'", ...OPENERS_IN_STRING];

function openerAt(script: string, index: number, inside: string | undefined): string | undefined {
  if (!'$`\'"('.includes(script.charAt(index))) return undefined;
  return (inside === '"' ? OPENERS_IN_STRING : OPENERS).find((opener) => script.startsWith(opener, index));
}

function endOfHereDocument(script: string, lineBreak: number, delimiter: string): number {
  let end = lineBreak;
  while (end < script.length) {
    const start = end + 1;
    end = lineEnd(script, start);
    if (script.slice(start, end).replace(/^\t+/, '') === delimiter) break;
  }
  return end;
}
