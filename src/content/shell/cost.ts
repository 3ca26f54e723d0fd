// The parser scans a substitution again at each level round it, so its time depends on more than a script's length.

/** What one source's scripts may cost in all: 128 KiB of ordinary shell. */
export const MAX_SHELL_TOKENS = 32 * 1024;

const OPENER = /[$<>]\(|<</g;
/** The parser's time can grow with the square of the number of here-documents on a line. */
const MAX_OPENERS = 1000;
/** Text in which every bracket and quote is plain to see, and none opens a substitution. */
const FLAT =
  /(?:(?!case|<<|\$[{'])[^()'"\\`#]|\$\{\w+\}|\\.|'[^']{0,400}'|"(?:(?!\$\{)[^"\\(`]|\$\{\w+\}){0,400}"){0,400}/
    .source;
/** A substitution or sum that holds no other, and so can add only one level. */
const INNERMOST = new RegExp(`.\\((?:\\(${FLAT}\\)|${FLAT})\\)`, 'y');

/** A bound on the cost of parsing the script, in tokens of YAML that take as long. */
export function costOf(script: string): number {
  if (script.length > 4 * MAX_SHELL_TOKENS) return Infinity;
  let openers = 0;
  let levels = 0;
  for (const { index, 0: opener } of script.matchAll(OPENER)) {
    if (++openers > MAX_OPENERS) return Infinity;
    INNERMOST.lastIndex = index;
    if (opener !== '<<' && !INNERMOST.test(script)) levels++;
  }
  return Math.ceil((script.length * (8 + levels)) / 32);
}
