import { CST, Lexer } from 'yaml';

/** The lexer's own signals, which stand for no text. */
const MARKERS = new Set<string>([CST.DOCUMENT, CST.FLOW_END, CST.SCALAR]);

/**
 * Splits YAML into lexemes. It accepts two things that the YAML standard forbids, because PyYAML allows them and
 * people rely on that: the bare dash in `[su, -, root]`, and continuation lines of a quoted string or of `[…]` that
 * are not indented.
 */
export function* lexemesOf(source: string): Generator<string> {
  // The lexer is shown a letter in place of such a dash. The lexemes are then cut from the real text.
  const shown = source.replace(/-(?=[,\]}])/g, 'a');
  let lexemes = new Lexer().lex(shown);
  let offset = 0;
  let flowDepth = 0;
  let followsScalarMarker = false;
  let hasRestartedOnLine = false;

  for (let next = lexemes.next(); !next.done; next = lexemes.next()) {
    const lexeme = next.value;
    const type: CST.TokenType | null = followsScalarMarker ? null : CST.tokenType(lexeme);
    const opens = type === 'flow-seq-start' || type === 'flow-map-start';
    const isQuoted = type === 'single-quoted-scalar' || type === 'double-quoted-scalar';
    const mayGoOn = opens || (isQuoted && /[\r\n]/.test(shown.charAt(offset + lexeme.length)));

    // A new lexer takes the value for the start of a document, where nothing has to be indented. It needs to know
    // nothing of the lines above, because the next key or list item sets the indentation again.
    if (mayGoOn && flowDepth === 0 && !hasRestartedOnLine) {
      lexemes = new Lexer().lex(shown.slice(offset));
      // Its first lexeme announces that document.
      lexemes.next();
      hasRestartedOnLine = true;
      continue;
    }
    if (type === 'newline') hasRestartedOnLine = false;
    if (opens) flowDepth++;
    if (type === 'flow-seq-end' || type === 'flow-map-end') flowDepth = Math.max(0, flowDepth - 1);
    if (type === 'flow-error-end') flowDepth = 0;
    followsScalarMarker = type === 'scalar';
    yield MARKERS.has(lexeme) ? lexeme : source.slice(offset, (offset += lexeme.length));
  }
}
