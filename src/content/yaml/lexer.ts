import { Lexer } from 'yaml';

type Step = Generator<string, string>;

/** What `yaml` keeps private, and the lenient lexer needs. Tests against PyYAML notice if it changes. */
interface LexerInternals extends Pick<Lexer, 'lex'> {
  indentNext: number;
  flowLevel: number;
  peek(count: number): string;
  pushIndicators(): Generator<string, number>;
  parseQuotedScalar(): Step;
  parseFlowCollection(): Step;
}

/** Takes what YAML forbids, PyYAML allows and people rely on. */
export class LenientLexer extends (Lexer as unknown as new () => LexerInternals) {
  /** The dash of `[su, -, root]` is text. */
  override *pushIndicators(): Generator<string, number> {
    return this.flowLevel > 0 && /^-[,\]}]/.test(this.peek(2)) ? 0 : yield* super.pushIndicators();
  }

  override parseQuotedScalar(): Step {
    return this.atAnyIndent(super.parseQuotedScalar());
  }

  override parseFlowCollection(): Step {
    return this.atAnyIndent(super.parseFlowCollection());
  }

  /** The further lines of a quoted string or of `[…]` need no indentation. */
  private *atAnyIndent(step: Step): Step {
    const required = this.indentNext;
    this.indentNext = 0;
    const next = yield* step;
    this.indentNext = required;
    return next;
  }
}
