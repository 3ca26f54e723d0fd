import { CST, Parser } from 'yaml';
import { type Budget, MAX_LEVELS, tooLarge } from '../diagnostics/limits.js';
import type { Place, Text } from '../text/text.js';
import { lexemesOf } from './lexer.js';
import { type TokenKind, TokenRules } from './token-rules.js';

export function tooDeep(place: Place) {
  return tooLarge(place, `the YAML passes the limit of ${MAX_LEVELS} levels; flatten it`);
}

/** Parses a token at a time, so that a limit stops it before it has used much memory. */
export function* parseTokens(text: Text, budget: Budget): Generator<CST.Token> {
  const parser = new Parser();
  const rules = new TokenRules(text);
  const here = () => text.locate(parser.offset);
  // The lexer announces a plain scalar or the body of a block with a marker.
  let announced: TokenKind | undefined;

  for (const lexeme of lexemesOf(text.value)) {
    const kind: TokenKind = announced ?? CST.tokenType(lexeme) ?? 'plain';
    announced = undefined;
    if (kind === 'scalar') {
      announced = parser.stack.at(-1)?.type === 'block-scalar' ? 'block-body' : 'plain';
    } else {
      budget.tokens.spend(cost(kind, lexeme), here);
      rules.check(kind, lexeme, parser.offset);
    }
    yield* parser.next(lexeme);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_LEVELS + 2) throw tooDeep(here());
  }
  yield* parser.end();
}

/** Line breaks were counted before parsing. A quoted string costs more, because the parser builds it a character at a time. */
function cost(kind: TokenKind, lexeme: string): number {
  if (kind === 'newline') return 0;
  if (kind !== 'double-quoted-scalar' && kind !== 'single-quoted-scalar') return 1;
  let tokens = Math.ceil(lexeme.length / 16);
  for (let index = lexeme.indexOf('\\'); index !== -1; index = lexeme.indexOf('\\', index + 2)) tokens++;
  return tokens;
}
