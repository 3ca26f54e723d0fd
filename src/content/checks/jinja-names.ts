import type { Inspection } from '../diagnostics/inspection.js';
import type { Jinja } from '../jinja.js';
import type { Text } from '../text/text.js';

const DEFINES = /^\{%[-+]?\s*(?:set|for|with|macro|call|import|from)\b(.{0,200}?)(?:=|\sin\s|%\}$)/s;
const HYPHENATED = /(?<![\w.])[A-Za-z_][\w.]*-([A-Za-z_]\w*)(?![\w.([])/g;

/** Many keys of cloud-init's instance data have a hyphen, which jinja takes for a minus before an undefined name. */
export function checkJinjaNames({ tags }: Jinja, text: Text, inspection: Inspection): void {
  const expressions = tags
    .map(({ start, end }) => ({ start, code: text.value.slice(start, end) }))
    .filter(({ code }) => !code.startsWith('{#'));
  const defined = new Set(expressions.flatMap(({ code }) => DEFINES.exec(code)?.[1]?.match(/\w+/g) ?? []));

  for (const { start, code } of expressions) {
    if (!code.includes('-')) continue;
    const withoutStrings = code
      .replace(/\\./g, '__')
      .replace(/"[^"]*"|'[^']*'/g, (it) => ' '.repeat(it.length));
    const found = [...withoutStrings.matchAll(HYPHENATED)].find(([, name = '']) => !defined.has(name));
    if (!found) continue;
    inspection.warn(
      text,
      start + found.index,
      'jinja reads this hyphen as a minus, and cloud-init then drops the part; write "_" instead, or put the key in brackets and quotes',
    );
  }
}
