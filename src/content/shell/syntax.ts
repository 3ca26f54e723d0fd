// Reads a shell script as bash or dash would, without running it.
import { forEachChild, parse, type ParsedScript, type Statement, type SyntaxNode } from 'unbash';
import { lineEnd } from '../text/text.js';
import { asDashReads, isBashFeature, isBashSyntax } from './bashisms.js';
import { overlookedFault } from './strictness.js';

/** `sh` is dash on Debian and Ubuntu, and bash on most other images. */
export type Shell = 'sh' | 'bash';

/** Each number is the offset of the first thing of its kind, if the script has one. */
export interface Syntax {
  fault?: Fault;
  /** The script is past the parser's limits, so nothing is known of it. */
  isTooComplex?: boolean;
  /** dash parses it, and then does something else than bash. */
  bashFeature?: number;
  openHereDocument?: number;
  /** `$$` before a name or a brace, which is how Terraform's templates write one `$`. */
  doubledDollar?: number;
  /** An `exit` or `exec` that always ends the script. */
  exit?: number;
  /** An `exit` that may end the script without a failure. */
  possibleExit?: number;
}

export interface Fault {
  readonly offset: number;
  readonly cause: 'OpenQuote' | 'OpenBlock' | 'OnlyBash' | 'Other';
}

/** Each level of substitution scans its text again. */
const MAX_SUBSTITUTION_LEVELS = 6;
/** A script that starts itself again under bash may use all of bash's syntax after that. */
const RESTARTS_IN_BASH = /\bexec\s.{0,40}\bbash\b.{0,40}\$\{?0/;

/** The shell that a script's first line names. Undefined for any other interpreter. */
export function shellOf(script: string): Shell | undefined {
  const name = /^#![ \t]*\S{0,200}\/(?:env[ \t]+(?:-S[ \t]*)?)?(bash|dash|sh)(?!\S)/.exec(script)?.[1];
  return name === 'dash' ? 'sh' : (name as Shell | undefined);
}

/** The caller makes sure, with `costOf`, that this will not take long. */
export function readSyntax(script: string, shell: Shell): Syntax {
  try {
    const syntax = new Reader(script, shell).read();
    if (shell === 'bash' || syntax.fault === undefined) return syntax;
    const { offset, cause } = syntax.fault;
    const inBash = new Reader(script, 'bash').read().fault;
    if ((inBash?.offset ?? Infinity) > offset) syntax.fault = { offset, cause: 'OnlyBash' };
    else if (cause === 'OnlyBash') syntax.fault = { offset, cause: 'Other' };
    return syntax;
  } catch (error) {
    // A long chain of operators is one level of syntax, but many of the stack.
    if (error instanceof RangeError) return { isTooComplex: true };
    throw error;
  }
}

class Reader {
  readonly #found: Syntax = {};
  readonly #shell: Shell;
  readonly #text: string;
  /** Patterns such as `@(a|b)` are a syntax error unless an option is set, or they are inside `[[ ]]` or `${ }`. */
  #takesPatterns: boolean;

  constructor(
    private readonly script: string,
    shell: Shell,
    private levels = 0,
  ) {
    this.#shell = RESTARTS_IN_BASH.test(script) ? 'bash' : shell;
    this.#text = this.#shell === 'sh' ? asDashReads(script) : script;
    this.#takesPatterns = this.#shell === 'bash' && script.includes('extglob');
  }

  read(): Syntax {
    const [found, text] = [this.#found, this.#text];
    const root = parse(text);
    const last = root.commands.find(endsScript);
    found.exit = last?.pos;
    // A shell reads a line at a time, so it never sees what follows an exit, such as an archive. An indented exit is
    // more likely to have lost the start of its block.
    const isIndented = last && /[ \t]/.test(text.charAt(text.lastIndexOf('\n', last.pos) + 1));
    this.#visitScript(root, true, last && !isIndented ? lineEnd(text, last.end) : Infinity);
    return found.isTooComplex ? { isTooComplex: true } : found;
  }

  #visitScript(script: ParsedScript, canExit: boolean, end = Infinity): void {
    const found = this.#found;
    const errors = script.errors?.filter(({ pos }) => pos <= end) ?? [];
    if (errors.some(({ message }) => message.startsWith('maximum'))) found.isTooComplex = true;
    for (const statement of script.commands) {
      if (statement.pos < end && !found.isTooComplex) this.#visit(statement, script, canExit);
    }
    // The parser's messages may quote the script, so they are only sorted here, and never shown.
    for (const { message, pos } of errors) {
      if (this.#shell === 'sh' && message.endsWith('as function body') && pos < script.end) continue;
      if (/^unterminated.*(quote|backtick)$/.test(message)) this.#fail(pos, 'OpenQuote');
      else if (message.startsWith('unterminated')) this.#fail(pos, 'OpenBlock');
      else if (pos < script.end || found.fault) this.#fail(pos, 'Other');
      // The end of the text says nothing of which block is open.
      else this.#fail(script.commands.at(-1)?.pos ?? pos, 'OpenBlock');
    }
  }

  #fail(offset: number, cause: Fault['cause']): void {
    if (offset < (this.#found.fault?.offset ?? Infinity)) this.#found.fault = { offset, cause };
  }

  /** `canExit` is false in a subshell or a function, where `exit` does not end the script, or may never be reached. */
  #visit(node: SyntaxNode, parent: SyntaxNode, canExit: boolean): void {
    const found = this.#found;
    if (node.type === 'Script') {
      if (++this.levels > MAX_SUBSTITUTION_LEVELS) found.isTooComplex = true;
      // Positions in backticks that hold escapes are not those of the text.
      else if (node.source === undefined) this.#visitScript(node, false);
      this.levels--;
      return;
    }
    this.#inspect(node);
    if (canExit && mayExitWell(node, parent)) found.possibleExit ??= node.pos;

    const { fault } = found;
    const takesPatterns = this.#takesPatterns;
    this.#takesPatterns ||= node.type === 'TestCommand' || node.type === 'ParameterExpansion';
    const childCanExit = canExit && !['Subshell', 'Function', 'Pipeline'].includes(node.type);
    forEachChild(node, (child) => {
      this.#visit(child, node, childCanExit);
    });
    this.#takesPatterns = takesPatterns;
    // A shell may parse these only when it comes to them, and then carries on.
    const isBacktick = node.type === 'CommandExpansion' && node.text.startsWith('`');
    if (isBacktick || (node.type === 'HereDocBody' && this.#shell === 'bash')) found.fault = fault;
  }

  #inspect(node: SyntaxNode): void {
    const found = this.#found;
    const overlooked = overlookedFault(node, this.#text);
    if (overlooked !== undefined) this.#fail(overlooked, 'Other');
    if (node.type === 'ExtendedGlob' && !this.#takesPatterns) this.#fail(node.pos, 'Other');
    if (node.type === 'HereDoc' && !node.closing) found.openHereDocument ??= node.pos;
    if (node.type === 'SimpleExpansion' && /^\$\$[A-Za-z{]/.test(this.#text.slice(node.pos, node.pos + 3))) {
      found.doubledDollar ??= node.pos;
    }
    if (this.#shell === 'bash') return;

    if (isBashSyntax(node)) this.#fail(node.pos, 'OnlyBash');
    if (isBashFeature(node, this.script)) found.bashFeature ??= node.pos;
    if (node.type === 'ArithmeticCommand' && this.levels === 0 && !node.body.includes('<<')) {
      // To dash, "((" opens two subshells.
      if (new Reader(`( ${node.body} )`, 'sh', 1).read().fault) this.#fail(node.pos, 'OnlyBash');
    }
  }
}

function endsScript({ command, background }: Statement): boolean {
  if (command.type !== 'Command' || background) return false;
  return command.name?.value === 'exit' || (command.name?.value === 'exec' && command.args.length > 0);
}

/** False for `exit 1`, and for `command || exit`, which passes that command's failure on. */
function mayExitWell(node: SyntaxNode, parent: SyntaxNode): boolean {
  if (node.type !== 'Command' || node.name?.value !== 'exit') return false;
  const [status] = node.args;
  if (status) return status.value === '0';
  return parent.type !== 'AndOr' || parent.operators.at(-1) !== '||';
}
