import { CST, Parser } from 'yaml';
import { flawAt } from '../flaw.js';
import { type Budget, MAX_LEVELS, tooLarge } from '../limits.js';
import type { Place, Text } from '../text.js';
import { LenientLexer } from './lexer.js';

export const TAB = 'cloud-init rejects a tab here; use spaces, or put the text in quotes';

export function tooDeep(place: Place) {
  return tooLarge(place, `the YAML passes the limit of ${MAX_LEVELS} levels; flatten it`);
}

/** Parses a token at a time, so that a limit stops it before it has used much memory. */
export function* parseTokens(text: Text, budget: Budget): Generator<CST.Token> {
  const parser = new Parser();
  const here = () => text.locate(parser.offset);
  let flowDepth = 0;
  let atScalar = false;

  for (const lexeme of new LenientLexer().lex(text.value)) {
    const type: CST.TokenType | null = atScalar ? null : CST.tokenType(lexeme);
    const isBlockBody = atScalar && parser.stack.at(-1)?.type === 'block-scalar';
    const isPlain = atScalar && !isBlockBody;
    atScalar = type === 'scalar';
    if (!atScalar) budget.tokens.spend(cost(lexeme, type), here);

    if (type === 'flow-seq-start' || type === 'flow-map-start') flowDepth++;
    if (type === 'flow-seq-end' || type === 'flow-map-end') flowDepth--;
    if (type === 'space' || isPlain) refuse(/\t/, TAB);
    if (isPlain && flowDepth > 0) {
      refuse(/^:|(?!^)\?/, 'cloud-init rejects this character inside […] or {…}; put the item in quotes');
    }
    if (type === 'anchor' || type === 'alias') {
      refuse(
        /(?!^)[^\w-]/,
        'an anchor or alias may hold only letters, digits, "-" and "_"; if it is text, put it in quotes',
      );
    }
    // PyYAML reads the dash of `[su, -, root]` as text.
    if (type === 'seq-item-ind' && flowDepth > 0 && /[,\]}]/.test(text.value.charAt(parser.offset + 1))) {
      yield* parser.next(CST.SCALAR);
    }
    yield* parser.next(lexeme);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_LEVELS + 2) throw tooDeep(here());

    function refuse(pattern: RegExp, detail: string): void {
      const index = lexeme.search(pattern);
      if (index !== -1) throw flawAt(text, parser.offset + index, detail);
    }
  }
  yield* parser.end();
}

/** Each further line or escape of a scalar costs the parser as much as a token does. */
function cost(lexeme: string, type: CST.TokenType | null): number {
  let tokens = 1;
  const escapes = type === 'double-quoted-scalar';
  for (let index = 0; index < lexeme.length - 1; index++) {
    if (lexeme[index] === '\n' || (escapes && lexeme[index] === '\\')) tokens++;
  }
  return tokens;
}
