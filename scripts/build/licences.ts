import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const LIBRARY_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const COPYRIGHT_HEADER = /^\/\/ Copyright .*\n(\/\/.*\n)*/;
const RULE = '='.repeat(80);

const read = (path: string) => readFileSync(path, 'utf8');

/** The licence texts of every library that one of these source files belongs to. */
export function licencesOf(sources: readonly string[]): string {
  const folderOf = (source: string) => LIBRARY_FOLDER.exec(source)?.[0];
  const folders = new Set(sources.flatMap((source) => folderOf(source) ?? []));
  const sections = [...folders].sort().map((folder) =>
    section(
      folder,
      sources.filter((source) => folderOf(source) === folder),
    ),
  );
  return ['function-userdata bundles these libraries.\n', ...sections].join('\n');
}

function section(folder: string, sources: readonly string[]): string {
  const { name, version, license } = JSON.parse(read(join(folder, 'package.json'))) as Record<
    'name' | 'version' | 'license',
    string
  >;
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  // @bufbuild/protobuf has its terms only at the top of each source file.
  const texts =
    files.length > 0
      ? files.map((file) => read(join(folder, file)))
      : sources.flatMap((source) => COPYRIGHT_HEADER.exec(read(source))?.[0].replace(/^\/\/ ?/gm, '') ?? []);
  if (texts.length === 0) throw new Error(`${name} would be bundled, but ships no licence text.`);
  return [RULE, `${name} ${version}: ${license}`, RULE, ...new Set(texts)].join('\n');
}
