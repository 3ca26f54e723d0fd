// Holds the manual to the product.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parseInput } from '../../src/input/index.js';
import { PROBLEM_REASONS } from '../../src/model/problem.js';
import { STALL_REASONS } from '../../src/rollout/report/stall.js';
import { CURRENT_REASONS } from '../../src/rollout/report/messages.js';
import { valueOf } from '../../src/server/wire/index.js';
import { runCommand } from '../cli/run.js';
import { readYaml, readYamlFile } from '../support/examples.js';
import type { Body } from '../support/wire.js';
import { blocksOf, blockWith, MANUAL, PAGES, read } from './pages.js';

function inputsIn(value: Body): Body[] {
  if (typeof value !== 'object' || value === null) return [];
  const isInput = value.kind === 'Input' || Array.isArray(value.machines);
  return isInput ? [value] : Object.values(value).flatMap(inputsIn);
}

const inputs = PAGES.flatMap((page) =>
  inputsIn(blocksOf(page, 'yaml').map(readYaml)).map((input) => ({ page, input })),
);

test.each(inputs)('an input in $page is valid', ({ input }) => {
  expect(parseInput(valueOf(input))).toMatchObject({ apiVersion: input.apiVersion, kind: 'Input' });
});

const anchorsOf = (path: string) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const exists = (path: string, anchor?: string) =>
  existsSync(path) && (!anchor || anchorsOf(path).includes(anchor));

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => !exists(file ? join(dirname(page), file) : page, anchor),
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('every page that a file outside the manual names exists, with its heading', () => {
  const files = ['src', 'deploy', 'examples', 'scripts', 'test'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const links = files
    .filter((file) => /\.(ts|yaml|sh)$/.test(file))
    .flatMap((file) => [...read(file).matchAll(/(?<![\w/])(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)]);
  expect(links).not.toEqual([]);
  expect(links.filter(([, path, anchor]) => !exists(path, anchor)).map(([link]) => link)).toEqual([]);
});

test.each([...PROBLEM_REASONS, ...Object.keys(CURRENT_REASONS), ...STALL_REASONS])(
  'the reason %s can be looked up',
  (reason) => expect(read('docs/operations.md')).toContain(`| \`${reason}\` `),
);

test("the manual gives the schema that the examples' XRD has", () => {
  const [{ spec }] = readYamlFile('examples/definitions.yaml');
  expect(spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).toMatchObject(
    readYaml(blockWith('yaml', '&reference'))[0],
  );
});

describe('the README', () => {
  const [tryIt, install] = blocksOf('README.md', 'sh');

  test('shows what its first command prints', () => {
    const output = execFileSync('bash', ['--norc', '-ec', tryIt.split('\n')[0].replace('npm ci && ', '')], {
      encoding: 'utf8',
    });
    expect(output).toBe(blocksOf('README.md', 'text')[0]);
  });

  test('installs by commands that the real tests run from the install page', () => {
    const lines = blocksOf('docs/install.md', 'sh').join('').split('\n');
    expect(lines).toEqual(expect.arrayContaining(install.split('\n')));
  });

  test('links to every page', () => {
    expect(MANUAL.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
  });
});

describe('the tutorial', () => {
  const folder = 'examples/tutorial';

  test('shows the input that its Composition has', () => {
    expect(readYaml(blocksOf('docs/tutorial.md', 'yaml')[0])).toEqual(
      inputsIn(readYamlFile(`${folder}/composition.yaml`)),
    );
  });

  test('has files that pass check', async () => {
    expect(await runCommand(['check', '--strict', folder])).toMatchObject({ status: 0 });
  });
});
