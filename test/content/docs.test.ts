import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { contentOf } from './recipes.js';

const page = readFileSync('docs/hash.md', 'utf8');
const block = (language: string) => page.split(`\`\`\`${language}\n`)[1].split('```')[0];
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
