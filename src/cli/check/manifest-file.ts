import { isUtf8 } from 'node:buffer';
import { type Document, isNode, isScalar, Lexer, LineCounter, parseAllDocuments, type Scalar } from 'yaml';
import { hasHeader } from '../../content/checks/missing-header.js';
import { FALSE_SPACE, falseSpaceNear } from '../../content/yaml/false-space.js';
import { kindOf } from '../../model/object.js';
import type { Json, Path, Value } from '../../model/value.js';
import { valueOf } from '../../server/wire/index.js';
import type { Diagnostic, Position } from './diagnose.js';

/** The parser needs about a kilobyte for each. */
const MAX_TOKENS = 500_000;

/** A Kubernetes object that knows where its fields are written. */
export interface Manifest {
  readonly object: Value;
  spot(path: Path): Spot;
}

export interface Spot extends Position {
  /** Given for a `|` or `>` scalar: its lines as the file has them, from the one below `line`. */
  readonly block?: { readonly folded: boolean; readonly lines: readonly string[] };
}

export interface ManifestFile {
  readonly manifests: Manifest[];
  readonly errors: Diagnostic[];
}

/** Undefined unless the file holds Kubernetes objects. User data may quote some, so its header decides first. */
export function readManifestFile(bytes: Uint8Array): ManifestFile | undefined {
  // What is not UTF-8 is left to the content checks, which say so.
  if (!isUtf8(bytes)) return undefined;
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  if (hasHeader(text) || !text.includes('apiVersion')) return undefined;
  if (isTooLong(text)) {
    return {
      manifests: [],
      errors: [errorAt({ line: 1, column: 1 }, 'this manifest passes the limit of 500,000 tokens; split it')],
    };
  }

  const lineCounter = new LineCounter();
  // The parser's messages quote the file, and its check for duplicate keys is quadratic.
  const documents = parseAllDocuments(text, {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'silent',
  });
  if (!documents.some((it) => it.errors.length > 0 || (it.has('apiVersion') && it.has('kind'))))
    return undefined;
  const read = documents.map((document) => readDocument(document, text, lineCounter));
  return {
    manifests: read.flatMap(({ manifests }) => manifests),
    errors: read.flatMap(({ errors }) => errors),
  };
}

function readDocument(document: Document.Parsed, text: string, lineCounter: LineCounter): ManifestFile {
  const positionOf = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const refused = (offset: number, message: string) => ({
    manifests: [],
    errors: [errorAt(positionOf(offset), message)],
  });

  const [error] = document.errors;
  if (error) {
    const falseSpace = falseSpaceNear(text, positionOf(error.pos[0]).line);
    if (falseSpace !== undefined) return refused(falseSpace, FALSE_SPACE);
    const cause = error.code.toLowerCase().replaceAll('_', ' ');
    return refused(
      error.pos[0],
      `this manifest is not valid YAML (${cause}); fix its indentation or quotes, and remove what is not YAML`,
    );
  }
  const root = rootOf(document);
  if (!root)
    return refused(
      document.range[0],
      'this manifest has a bad alias, or too many aliases or levels; write it out',
    );

  const spot = (path: Path): Spot => {
    const node = document.getIn(path, true);
    if (!isNode(node)) return spot(path.slice(0, -1));
    return { ...positionOf(node.range?.[0] ?? 0), ...(isScalar(node) && blockOf(node, text)) };
  };
  const manifests = objectPaths(root).map((at): Manifest => ({
    object: root.at(at),
    spot: (path) => spot([...at, ...path]),
  }));
  return { manifests, errors: [] };
}

function errorAt(position: Position, message: string): Diagnostic {
  return { ...position, severity: 'error', message };
}

function isTooLong(text: string): boolean {
  const tokens = new Lexer().lex(text);
  for (let count = 0; count <= MAX_TOKENS; count++) if (tokens.next().done) return false;
  return true;
}

function rootOf(document: Document): Value | undefined {
  try {
    return valueOf(document.toJS() as Json);
  } catch {
    return undefined;
  }
}

function objectPaths(root: Value): Path[] {
  if (!kindOf(root).endsWith('List')) return [[]];
  return root
    .at(['items'])
    .items()
    .map((_, index) => ['items', index]);
}

function blockOf({ type, range }: Scalar, text: string): Pick<Spot, 'block'> {
  if (!range || !type?.startsWith('BLOCK')) return {};
  const lines = text.slice(range[0], range[1]).replace(/\n$/, '').split('\n').slice(1);
  return { block: { folded: type === 'BLOCK_FOLDED', lines } };
}
