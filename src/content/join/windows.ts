import { asBuffer } from '../../model/bytes.js';
import type { Carrier } from '../../model/recipe.js';
import { ContentError } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { sourceText } from '../text/text.js';

interface WindowsPart {
  readonly origin: string;
  readonly body: Uint8Array;
}

/** A script, and the header or tags round it. */
interface Framed {
  readonly before: string;
  readonly script: string;
  readonly after: string;
}

/** PowerShell takes these only at the start of a script. */
const MUST_COME_FIRST = /^(param[ \t]*\(|using[ \t]+(namespace|module|assembly)\b)/im;

/** One script that runs the parts in order. An agent runs only one, so their headers or tags must be the same. */
export function joinWindowsScripts(
  parts: readonly WindowsPart[],
  carrier: Carrier,
  inspection: Inspection,
): Uint8Array {
  const texts = parts.map(({ origin, body }) => sourceText(origin, asBuffer(body).toString()));
  const frameOf = ({ before, after }: Framed) => (before + after).replace(/\s+/g, '');
  let first: Framed | undefined;

  const scripts = texts.map((text, index) => {
    const framed = carrier.plainScript ? { before: '', script: text.value, after: '' } : unframe(text.value);
    first ??= framed;
    if (!first || !framed || frameOf(framed) !== frameOf(first)) {
      throw new ContentError(
        text.origin,
        'Windows scripts can be joined only if each is one script with the same header, or the same tags and settings; make them alike, or make it the only part',
      );
    }
    if (index > 0 && MUST_COME_FIRST.test(framed.script)) {
      throw new ContentError(
        text.origin,
        'the parts are joined into one script, where "param" and "using" must come first; remove them, or make this the first part',
      );
    }
    const exit = framed.script.search(/^exit\b/im);
    if (exit !== -1 && index < texts.length - 1) {
      // A batch file may jump past it, and in PowerShell it may be in a block that is not indented.
      const isLast = !/\n\s*\S/.test(framed.script.slice(exit));
      const detail = `the parts are joined into one script, so this ${isLast ? 'skips' : 'may skip'} the later parts; remove it`;
      inspection.report(
        isLast ? 'warning' : 'note',
        text,
        framed.before.length + exit,
        detail,
        texts.slice(index + 1),
      );
    }
    return framed.script;
  });
  return Buffer.from(`${first?.before ?? ''}${scripts.join('\r\n')}${first?.after ?? ''}`);
}

function unframe(value: string): Framed | undefined {
  const header = /^(#ps1\w*|rem\s+cmd)[ \t]*\r?\n/.exec(value)?.[0];
  if (header !== undefined) return { before: header, script: value.slice(header.length), after: '' };

  const open = /^\s*</.test(value) ? /<(powershell|script)>/.exec(value) : null;
  if (!open) return undefined;
  const start = open.index + open[0].length;
  const end = value.indexOf(`</${open[1] ?? ''}>`, start);
  if (end === -1 || /<(powershell|script)>/.test(value.slice(end))) return undefined;
  return { before: value.slice(0, start), script: value.slice(start, end), after: value.slice(end) };
}
