// What bash has and dash lacks. The parser knows only bash.
import type { Command, SyntaxNode } from 'unbash';

/** What is syntax to bash, and ordinary text to dash. */
const PLAIN_TO_DASH = new RegExp(
  [
    /[[\]]/,
    /\$(?=')/,
    /(?<![\w$-])(?:time|coproc|select|function)(?=\s)/,
    // What makes a substitution malformed, which dash finds out only when it runs it.
    /[$"'`](?<=\$\{\w{0,64}.)/,
    /'(?<=\$\{\w{1,64}:?[-+=?][\w ]{0,80}')(?=[\w .]{0,80}\})/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** The script with those spelt differently, so that the parser takes them for text too. Offsets stay the same. */
export function asDashReads(script: string): string {
  return script.replace(PLAIN_TO_DASH, (found) => `_${found.slice(1)}`);
}

/** Whether dash stops at this with a syntax error. */
export function isBashSyntax(node: SyntaxNode): boolean {
  switch (node.type) {
    case 'ArrayValue':
    case 'HereString':
    case 'ProcessSubstitution':
    case 'ArithmeticFor':
      return true;
    case 'Pipeline':
      return node.operators.includes('|&');
    case 'CaseItem':
      return node.terminator === ';&' || node.terminator === ';;&';
    case 'For':
    case 'Function':
      return !/^[A-Za-z_]\w*$/.test(node.name.text);
    default:
      return false;
  }
}

const BUILTINS = /^(\[\[|source|declare|typeset|let|pushd|popd|shopt|mapfile|readarray|disown)$/;
const VARIABLES = /^\$?(PIPESTATUS|RANDOM|SECONDS|EUID|OSTYPE|FUNCNAME|BASH_(SOURCE|REMATCH))$/;
const OPERATIONS = ['Replace', 'Slice', 'CaseModification', 'Transform', 'Names'];

/** Whether dash parses this, but does not run it as bash does. `script` is the text as it was written. */
export function isBashFeature(node: SyntaxNode, script: string): boolean {
  switch (node.type) {
    case 'ArithmeticCommand':
    case 'BraceExpansion':
      return true;
    case 'Assignment':
      return node.append === true || script[node.pos + node.name.length - 1] === ']';
    case 'Redirect':
      return node.operator.startsWith('&');
    case 'SingleQuoted':
      return script[node.pos - 1] === '$';
    case 'SimpleExpansion':
      return VARIABLES.test(node.text);
    case 'ParameterExpansion':
      return (
        /^\$\{#?\w+\[/.test(script.slice(node.pos, node.end)) ||
        node.prefix === '!' ||
        OPERATIONS.includes(node.operation?.type ?? '') ||
        VARIABLES.test(node.parameter)
      );
    case 'Command':
      return isBashCommand(node, script);
    default:
      return false;
  }
}

function isBashCommand(command: Command, script: string): boolean {
  if (!command.name) return false;
  const name = script.slice(command.name.pos, command.name.end);
  const has = (argument: string) => command.args.some(({ text }) => text === argument);
  if (name === '[' || name === 'test') return has('==');
  if (name === 'echo') return /^-n?en?$/.test(command.args[0]?.text ?? '');
  return name === 'set' ? has('pipefail') : BUILTINS.test(name);
}
