import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'examples/README.md',
  ...readdirSync('docs').map((name) => `docs/${name}`),
];

export const read = (page: string) => readFileSync(page, 'utf8');

/** The text of each fenced block in this language. */
export function blocksOf(page: string, language: string): string[] {
  return [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, text]) => text,
  );
}

/** The cells of the first table after a heading, without its head. */
export function tableAfter(page: string, heading: string): string[][] {
  const [table] = /(^\|.*\n)+/m.exec(read(page).split(`# ${heading}\n`)[1]);
  const rows = table.trimEnd().split('\n').slice(2);
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}
