// Holds the manual to the product.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parseInput } from '../../src/input/index.js';
import { valueOf } from '../../src/server/wire/index.js';
import { functionUserdata, runCommand } from '../cli/run.js';
import { readYaml, readYamlFile } from '../support/examples.js';
import type { Body } from '../support/wire.js';
import { blocksOf, PAGES, read } from './pages.js';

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

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const anchorsOf = (path: string) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

const INSTALL_LINES = blocksOf('docs/install.md', 'sh').join('').split('\n');

describe('the README', () => {
  const [tryIt, install] = blocksOf('README.md', 'sh');
  const [, preview] = blocksOf('README.md', 'text');
  const [, schema, objects] = blocksOf('README.md', 'yaml');

  test('shows what its first command prints', () => {
    const output = execFileSync('bash', ['--norc', '-ec', tryIt.split('\n')[0].replace('npm ci && ', '')], {
      encoding: 'utf8',
    });
    expect(output).toBe(preview);
  });

  test('installs by commands that the real tests run from the install page', () => {
    expect(INSTALL_LINES).toEqual(expect.arrayContaining(install.split('\n')));
  });

  test("gives the schema that the examples' XRD has", () => {
    const [{ spec }] = readYamlFile('examples/definitions.yaml');
    expect(spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).toMatchObject(
      readYaml(schema)[0],
    );
  });

  test('has a Secret and an XR that give a machine its user data', () => {
    const { stdout } = functionUserdata(
      ['preview', '-', 'examples/openstack/composition.yaml', '-o', 'yaml'],
      objects,
    );
    expect(readYaml(stdout)[0].spec.forProvider.userData).toBe('#cloud-config\npackages: [nginx]\n');
  });

  test('links to every page', () => {
    expect(PAGES.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
  });
});

describe('the tutorial', () => {
  const folder = 'examples/tutorial';

  test('installs by commands that the real tests run from the install page', () => {
    const install = blocksOf('docs/tutorial.md', 'sh').slice(0, 3).join('');
    expect(INSTALL_LINES).toEqual(expect.arrayContaining(install.split('\n')));
  });

  test('shows the input that its Composition has', () => {
    expect(readYaml(blocksOf('docs/tutorial.md', 'yaml')[0])).toEqual(
      inputsIn(readYamlFile(`${folder}/composition.yaml`)),
    );
  });

  test.each(['check', 'preview'])('has files that pass %s', async (command) => {
    expect(await runCommand([command, folder])).toMatchObject({ status: 0 });
  });
});
