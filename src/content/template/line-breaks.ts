// Nothing escapes a value in plain text, so a line break in it begins a line of its own, such as another setting.
import { lineEnd, type Span } from '../text/text.js';

/** Whatever some reader of text files takes for the end of a line. */
const LINE_BREAK = /[\n\v\f\r\x85\u2028\u2029]/;
/** In a data URL, as Ignition uses for a file's text. An escape that the value leaves unfinished may become one too. */
const ESCAPED_LINE_BREAK = /%0[a-d]|%0?$/i;

/** Whether the value would split a line that its placeholder, at `span` of `host`, shares with other text. */
export function splitsLine(value: string, host: string, { start, end }: Span): boolean {
  const isDataUrl = host.startsWith('data:');
  if (!LINE_BREAK.test(value) && !(isDataUrl && ESCAPED_LINE_BREAK.test(value))) return false;
  if (isDataUrl) {
    const beginsLine = start === host.indexOf(',') + 1 || /%0a/i.test(host.slice(start - 3, start));
    return !beginsLine || !/^(%0[ad]|$)/i.test(host.slice(end, end + 3));
  }
  const before = host.slice(host.lastIndexOf('\n', start) + 1, start);
  return /\S/.test(before + host.slice(end, lineEnd(host, end)));
}
