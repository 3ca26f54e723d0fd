import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { sourceToken } from '../../src/content/index.js';
import { contentOf } from '../content/recipes.js';

const page = readFileSync('docs/reference/formats.md', 'utf8');
const block = (language: string, number = 1) => page.split(`\`\`\`${language}\n`)[number].split('```')[0];
const [stated] = /v1:[\da-f]{64}/.exec(page);

test("the hash page's input has the hash that it states", () => {
  const [{ userData, values }] = parse(block('yaml')).machines;
  const parts = userData.map(({ inline, ...part }) => ({ bytes: inline, ...part }));
  const named = Object.entries(values).map(([name, { value, ...rest }]) => [name, { bytes: value, ...rest }]);
  expect(contentOf(parts, { values: Object.fromEntries(named) }).hash).toBe(stated);
});

test("the hash page's command prints it", () => {
  expect(`v1:${execFileSync('/bin/sh', ['-c', block('sh')])}`).toBe(`${stated}  -\n`);
});

test("the hash page's source token is that of the first part, and its command prints it", () => {
  const [{ userData }] = parse(block('yaml')).machines;
  const token = sourceToken({ origin: '', bytes: Buffer.from(userData[0].inline) });
  expect(page).toContain(`it is \`${token}\``);
  expect(execFileSync('/bin/sh', ['-c', block('sh', 2)]).toString()).toBe(`${token}\n`);
});
