export const code = (text: string | number | boolean) => `\`${String(text)}\``;

export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

const GENERATED = /(?<=<!-- prettier-ignore-start -->\n).*(?=<!-- prettier-ignore-end -->)/s;

/** A page with `text` between its two prettier-ignore comments. `source` is the folder that the text follows from. */
export function withGenerated(page: string, source: string, text: string): string {
  if (!GENERATED.test(page)) throw new Error(`The page has no place for what is generated from ${source}.`);
  const notice = `<!-- Generated from ${source} by \`npm run generate\`. Do not edit. -->`;
  return page.replace(GENERATED, () => `${notice}\n\n${text}\n`);
}
