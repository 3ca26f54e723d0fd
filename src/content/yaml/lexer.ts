import { Lexer } from 'yaml';

type Step = Generator<string, string>;

/** What `yaml` keeps private, and the lenient lexer needs. Tests against PyYAML notice if it changes. */
interface LexerInternals extends Pick<Lexer, 'lex'> {
  indentNext: number;
  parseQuotedScalar(): Step;
  parseFlowCollection(): Step;
}

/** YAML wants the further lines of a quoted string or of `[…]` indented. PyYAML does not, and people rely on it. */
export class LenientLexer extends (Lexer as unknown as new () => LexerInternals) {
  override parseQuotedScalar(): Step {
    return this.atAnyIndent(super.parseQuotedScalar());
  }

  override parseFlowCollection(): Step {
    return this.atAnyIndent(super.parseFlowCollection());
  }

  private *atAnyIndent(step: Step): Step {
    const required = this.indentNext;
    this.indentNext = 0;
    const next = yield* step;
    this.indentNext = required;
    return next;
  }
}
