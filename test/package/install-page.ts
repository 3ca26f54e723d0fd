import { readFileSync } from 'node:fs';
import { projectPath } from './inputs.js';

/** Stands for the user's registry, on the page and in deploy/. */
export const placeholderRegistry = 'registry.example.org';

/** The shell commands under a heading of docs/install.md. */
export function installCommands(heading: string) {
  const sections = readFileSync(projectPath('docs/install.md'), 'utf8').split(/^## /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`)) ?? '';
  const [, commands] = /^```sh\n(.*?)^```/ms.exec(section) ?? [];
  if (!commands) throw new Error(`docs/install.md has no commands under "${heading}".`);
  return commands;
}
