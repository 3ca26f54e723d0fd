import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { parseAllDocuments } from 'yaml';
import { base64, type PartInput } from './recipes.js';

/** The user data in the examples' Secrets and ConfigMaps, each text once, with its example and key. */
export const EXAMPLE_FILES: [name: string, text: string][] = [
  ...new Map(
    readdirSync('examples', { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('/sources.yaml'))
      .flatMap((path) =>
        parseAllDocuments(readFileSync(`examples/${path}`, 'utf8'))
          .map((document) => document.toJS())
          .flatMap(({ data, stringData }) => Object.entries<string>({ ...data, ...stringData }))
          .filter(([, text]) => /^(#|\{\s*"ignition")/.test(text))
          .map(([key, text]) => [text, `${path} ${key}`] as const),
      ),
  ),
].map(([text, name]) => [name, text]);

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const wrapped = (text: string) => base64(text).replace(/.{1,76}/g, '$&\r\n');

/** The same content. */
export const SAME_CONTENT: Record<string, (text: string) => PartInput> = {
  'with a BOM': (text) => `\uFEFF${text}`,
  'with CRLF': crlf,
  'with a BOM and CRLF': (text) => `\uFEFF${crlf(text)}`,
  'with CRLF converted twice': (text) => crlf(crlf(text)),
  'with mixed line ends': (text) => text.replace(/\n$/, '\r\n'),
  gzipped: (text) => gzipSync(text),
  'gzipped with a BOM': (text) => gzipSync(`\uFEFF${text}`),
  'as declared base64': (text) => ({ bytes: `${base64(text)}\n`, encoding: 'Base64' }),
  'as declared base64 in lines': (text) => ({ bytes: `\uFEFF${wrapped(text)}`, encoding: 'Base64' }),
  'as base64 of gzip': (text) => ({ bytes: base64(gzipSync(text)), encoding: 'Base64IfValid' }),
};

/** Other bytes, which mean the same in the examples' YAML. */
export const SAME_MEANING: Record<string, (text: string) => string> = {
  'without a final line break': (text) => text.trimEnd(),
  'with blank lines round it': (text) => `\n \n${text}\n\n`,
  'with spaces at the ends of lines': (text) => text.replaceAll('\n', '  \n'),
  'with CR line ends': (text) => text.replaceAll('\n', '\r'),
  indented: (text) => text.replace(/^(?=.)/gm, '    '),
};

export const UNREADABLE: [name: string, save: (text: string) => PartInput, cause: string][] = [
  ['as UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'), 'UTF-16'],
  ['as big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(), 'UTF-16'],
  ['as UTF-16 without a BOM', (text) => Buffer.from(text, 'utf16le'), 'UTF-16'],
  ['as Latin-1', (text) => Buffer.from(`${text}# é\n`, 'latin1'), 'Latin-1'],
  ['as undeclared base64', wrapped, 'encoding: Base64'],
  ['in a Markdown fence', (text) => crlf(`\`\`\`\n${text}\`\`\`\n`), 'Markdown'],
  ['below a comment', (text) => `# boot\n${text}`, 'comment'],
];
