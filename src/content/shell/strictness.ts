// The parser passes over a few slips that both bash and dash stop at.
import type { SyntaxNode } from 'unbash';

const OPEN_PARENTHESIS = /[ \t]*\(/y;
const SECOND_SEPARATOR = /[ \t]*[;&\n]\s*;/y;

/** The offset of such a slip in the node itself. */
export function overlookedFault(node: SyntaxNode, text: string): number | undefined {
  if (node.type === 'Command') return node.name && endOf(OPEN_PARENTHESIS, text, node.name.end);
  if (node.type !== 'If' && node.type !== 'Elif' && node.type !== 'While') return undefined;
  const last = node.clause.commands.at(-1)?.command;
  // The next line may be the body of a here-document, which can begin with anything.
  if (!last || text.slice(node.pos, last.end).includes('<<')) return undefined;
  return endOf(SECOND_SEPARATOR, text, last.end);
}

function endOf(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex - 1 : undefined;
}
