import { readdirSync, readFileSync } from 'node:fs';

const pagesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);

export const MANUAL = ['README.md', ...pagesIn('docs')];

export const PAGES = [
  ...MANUAL,
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  ...pagesIn('examples'),
  ...pagesIn('test'),
];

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

/** The manual's blocks of shell commands under one heading, whichever page it is on. */
export function documentedCommands(heading: string): string[] {
  const blocks = MANUAL.flatMap((page) => read(page).split(/^##+ /m))
    .filter((section) => section.startsWith(`${heading}\n`))
    .flatMap((section) => [...section.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands));
  if (blocks.length === 0) throw new Error(`The manual has no commands under "${heading}".`);
  return blocks;
}
