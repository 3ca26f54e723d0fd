import { flawAt } from '../findings/flaw.js';
import { lineEnd, type Text } from '../text/text.js';

export function checkScript(text: Text): void {
  if (!text.value.startsWith('#!')) {
    throw flawAt(
      text,
      0,
      'a script cannot run unless "#!" are its very first characters; begin it with a line like "#!/bin/sh"',
    );
  }
  checkLineEnds(text);
}

/** A file with CR line ends is all one line to the kernel, and to the MIME reader. */
export function checkLineEnds(text: Text): void {
  const carriageReturn = text.value.slice(0, lineEnd(text.value, 0)).indexOf('\r');
  if (carriageReturn === -1) return;
  throw flawAt(
    text,
    carriageReturn,
    'a carriage return alone does not end a line here; save it with LF line ends',
  );
}

/** Any first line that begins with `#include` makes a list of URLs, even if it was meant as a comment. */
export function checkIncludes(text: Text): void {
  const { value } = text;
  for (let start = 0, end: number; start < value.length; start = end + 1) {
    end = lineEnd(value, start);
    if (end === start) continue;
    const entry = value
      .slice(start, end)
      .replace(/^#include(-once)?/i, '')
      .trim();
    if (entry !== '' && !/^(#|\/|[a-z]+:\/\/|[\w-]+\.[\w.:-]+\/|\(\(values\.)/i.test(entry)) {
      throw flawAt(
        text,
        start,
        'a first line that begins with "#include" makes this a list of URLs, and this line is none; correct it or the header',
      );
    }
  }
}
