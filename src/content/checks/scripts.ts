import { errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { BOOTHOOK } from '../formats.js';
import type { Jinja } from '../jinja.js';
import type { RawPart } from '../part.js';
import { shellOf } from '../shell/syntax.js';
import { hasPlaceholder } from '../template/placeholders.js';
import { lineEnd, sliceText, type Text } from '../text/text.js';
import { isWindowsScript } from './other-agents.js';
import { Reporter } from './reporter.js';
import { checkShell } from './shell.js';
import { checkFreeText } from './unrendered.js';

// Scripts that were written for Amazon Linux 2 use bash's features, since its sh is bash.
const ADD_SHEBANG =
  'only Amazon Linux 2 runs one without; begin it with "#!/bin/bash", which works there too';

/** Checks a script or a boothook. */
export function checkScript(part: RawPart, inspection: Inspection): void {
  const { type, filename, text } = part;
  if (isWindowsScript(part)) {
    if (filename !== undefined) return;
    const fix = 'add a header such as Content-Disposition: attachment; filename="setup.ps1"';
    inspection.warn(text, 0, `cloudbase-init skips a script part that has no file name; ${fix}`);
    return;
  }
  if (type !== BOOTHOOK) {
    if (!text.value.startsWith('#!')) {
      throw errorAt(text, 0, `a script needs "#!" as its very first characters, and ${ADD_SHEBANG}`);
    }
    checkLineEnds(text);
  }
  checkFirstLine(text, type, inspection);
  checkBody(text, type, inspection);
}

/** Checks a jinja template that renders to a script or a boothook, as far as its tags allow. */
export function checkJinjaScript({ type, tags, hasStatements, masked }: Jinja, inspection: Inspection): void {
  if (type === undefined) return;
  const body = lineEnd(masked.value, 0) + 1;
  if (type === BOOTHOOK) {
    const fix = 'for an image such as Debian 12, use bootcmd in a jinja cloud-config instead';
    inspection.note(masked, body, `older cloud-init drops a boothook that is a jinja template; ${fix}`);
  }
  // A tag on one of the first two lines may change the "#!" line.
  const secondLineEnd = lineEnd(masked.value, lineEnd(masked.value, body) + 1);
  if ((tags[0]?.start ?? Infinity) > secondLineEnd) checkFirstLine(sliceText(masked, body), type, inspection);
  // Statements include raw blocks, whose braces are there on purpose.
  if (!hasStatements) checkBody(sliceText(masked, body), type, inspection);
}

function checkBody(text: Text, type: string, inspection: Inspection): void {
  const script = withoutHeader(text, type);
  const reporter = new Reporter(script, inspection);
  checkFreeText(script.value, 0, true, reporter);
  const shell = shellOf(script.value);
  if (shell) checkShell({ text: script.value, shell, startOf: (offset) => offset }, true, reporter);
}

/** cloud-init removes a boothook's header and the blanks after it. */
function withoutHeader(text: Text, type: string): Text {
  return type === BOOTHOOK
    ? sliceText(text, /^(#cloud-boothook)?\s*/i.exec(text.value)?.[0].length ?? 0)
    : text;
}

/** Checks that the kernel can start a script or a boothook. */
function checkFirstLine(text: Text, type: string, inspection: Inspection): void {
  const script = withoutHeader(text, type);
  const line = script.value.slice(0, Math.min(lineEnd(script.value, 0), 512)).trimEnd();
  if (script.value === '' || hasPlaceholder(line)) return;
  const fault = line.startsWith('#!')
    ? shebangFault(line)
    : `a boothook needs a "#!" line, and ${ADD_SHEBANG}`;
  if (fault !== undefined) inspection.warn(script, 0, fault);
}

/** The kernel splits the line once: all that follows the interpreter is a single argument. */
function shebangFault(line: string): string | undefined {
  const [, interpreter = '', argument = ''] = /^#![ \t]*(\S*)[ \t]*(.*)/.exec(line) ?? [];
  const lost = 'if the script has lost its line breaks, write it in a "|" block, not ">"';
  if (/^cloud-?(config|init)/i.test(interpreter)) {
    return 'with "#!" this is run as a script, and fails; write exactly "#cloud-config"';
  }
  if (interpreter.includes('\\n'))
    return `the interpreter's name holds a backslash, so this script will not run; ${lost}`;
  if (!interpreter.includes('/')) {
    return 'the interpreter needs its full path, or this script will not run; begin it with a line like "#!/bin/sh"';
  }
  const isShell = /\/(ba|da)?sh$/.test(interpreter);
  const breaksShell = isShell && !/^([-+/]\S*)?$/.test(argument);
  const breaksEnv = interpreter.endsWith('/env') && /^[^-\s]\S*\s/.test(argument);
  if (!breaksShell && !breaksEnv) return undefined;
  return `the rest of the "#!" line is passed as one argument, so this script will not run; move it to the next line, and ${lost}`;
}

/** A file with CR line ends is all one line to the kernel, and to the MIME reader. */
export function checkLineEnds(text: Text): void {
  const carriageReturn = text.value.slice(0, lineEnd(text.value, 0)).indexOf('\r');
  if (carriageReturn === -1) return;
  throw errorAt(
    text,
    carriageReturn,
    'a carriage return alone does not end a line here; save it with LF line ends',
  );
}

/** Matches at the start of a line that holds something other than a header, a comment, a URL or a placeholder. */
const NO_URL =
  /(?<![^\n])(#include(-once|(?!-once)))?[^\S\n]*(?=\S)(?!#|\/|[a-z]+:\/\/|[\w-]+\.[\w.:-]+\/|\(\(values\.)/i;

/** Any first line that begins with `#include` makes a list of URLs, even if it was meant as a comment. */
export function checkIncludes(text: Text): void {
  const start = text.value.search(NO_URL);
  if (start === -1) return;
  throw errorAt(
    text,
    start,
    'a first line that begins with "#include" makes this a list of URLs, and this line is not a URL; correct it or the header',
  );
}
