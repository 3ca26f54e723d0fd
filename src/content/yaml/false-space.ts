import { lineEnd } from '../text/text.js';

export const FALSE_SPACE = 'this is a non-breaking space, which YAML takes for text; type an ordinary one';

/**
 * Text copied from a web page has non-breaking spaces where YAML needs real ones, and the parser stumbles
 * on that line or the next. Finds one that would explain an error at `line`.
 */
export function falseSpaceNear(value: string, line: number): number | undefined {
  let start = 0;
  for (let skipped = 0; skipped < line - 2; skipped++) start = lineEnd(value, start) + 1;
  const lines = value.slice(start, lineEnd(value, lineEnd(value, start) + 1));
  const match = /(^ *-?|:)\xa0/m.exec(lines);
  return match ? start + match.index + match[0].length - 1 : undefined;
}
