import { readdirSync, readFileSync } from 'node:fs';

const MANUAL = readdirSync('docs', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

export const PAGES = ['README.md', 'CONTRIBUTING.md', 'examples/README.md', ...MANUAL];

export const read = (page: string) => readFileSync(page, 'utf8');

/** The text of each fenced block in this language. */
export function blocksOf(page: string, language: string): string[] {
  return [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, text]) => text,
  );
}

/** The manual's one block in this language that has this text, whichever page it is on. */
export function blockWith(language: string, text: string): string {
  const blocks = MANUAL.flatMap((page) => blocksOf(page, language)).filter((block) => block.includes(text));
  if (blocks.length !== 1)
    throw new Error(`The manual has ${blocks.length} ${language} blocks with "${text}".`);
  return blocks[0];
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
