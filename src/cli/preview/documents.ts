import { LineCounter, parseAllDocuments, type Tags } from 'yaml';
import { apiVersionOf, kindOf } from '../../model/object.js';
import type { Json, Value } from '../../model/value.js';
import { valueOf } from '../../server/wire/index.js';
import { readFiles, type File } from '../files.js';
import { UsageError } from '../usage-error.js';

/** The Kubernetes objects in YAML or JSON files, with each List opened. */
export function readDocuments(paths: readonly string[]): Value[] {
  return readFiles(paths, (name) => /\.(ya?ml|json)$/i.test(name))
    .flatMap(parse)
    .flatMap((object) =>
      kindOf(object).endsWith('List') && object.at(['items']).type === 'list'
        ? object.at(['items']).items()
        : [object],
    );
}

// Kubernetes reads YAML 1.1, but leaves dates and times of day as strings.
const kubernetesTags = (tags: Tags): Tags =>
  tags.filter((tag) => typeof tag === 'string' || !(tag.tag.endsWith(':timestamp') || tag.format === 'TIME'));

function parse(file: File): Value[] {
  const lineCounter = new LineCounter();
  const options = { version: '1.1', customTags: kubernetesTags, lineCounter, logLevel: 'silent' } as const;
  return parseAllDocuments(decode(file), options).flatMap((document) => {
    const refuse = (offset: number, message: string) => {
      const { line, col } = lineCounter.linePos(offset);
      return new UsageError(`${file.name}:${line}:${col}: ${message}`);
    };
    // The parser's own messages quote the file, which may hold a Secret.
    const [error] = document.errors;
    if (error)
      throw refuse(error.pos[0], `not valid YAML (${error.code.toLowerCase().replaceAll('_', ' ')})`);
    const start = document.contents?.range[0] ?? 0;
    let object: Value;
    try {
      object = valueOf(document.toJS() as Json);
    } catch {
      throw refuse(
        start,
        'this document has an unknown or circular alias, too many aliases, or too many levels',
      );
    }
    if (object.type === 'null') return [];
    if (apiVersionOf(object) && kindOf(object)) return [object];
    throw refuse(
      start,
      'not a Kubernetes object: it needs apiVersion and kind. For a user data file, use check',
    );
  });
}

function decode({ name, bytes }: File): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${name} is not UTF-8. Save it as UTF-8.`);
  }
}
