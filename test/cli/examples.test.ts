import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from '@jest/globals';
import { EXAMPLE_GUESTS, EXAMPLES, guestsIn, readYaml, readYamlFile } from '../support/examples.js';
import { rowOf } from '../support/kinds/machines.js';
import { KIND_ROWS } from '../support/kinds/table.js';
import { runCommand } from './run.js';

test.each(EXAMPLES)('the machines of %s boot with their sources', async (name) => {
  const { status, stdout, stderr } = await runCommand(['preview', `examples/${name}`, '--output', 'yaml']);
  const [xr] = readYamlFile(`examples/${name}/xr.yaml`);

  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(guestsIn(readYaml(stdout), xr.metadata.namespace)).toEqual(EXAMPLE_GUESTS[basename(name)]);
});

test('each kind has an example', () => {
  const bases = EXAMPLES.flatMap(
    (name) => readYamlFile(`examples/${name}/composition.yaml`)[0].spec.pipeline[0].input.resources ?? [],
  );
  const titles = bases.map(({ base }) => rowOf(base)?.title);

  expect(titles).toEqual(expect.arrayContaining(KIND_ROWS.map(({ title }) => title)));
});

test.each(EXAMPLES)('%s passes check --strict', async (name) => {
  const isOpaque = readFileSync(`examples/${name}/composition.yaml`, 'utf8').includes('format: Opaque');
  const args = ['check', '--strict', '--format', isOpaque ? 'Opaque' : 'Auto', `examples/${name}`];
  expect(await runCommand(args)).toMatchObject({ status: 0, stdout: '' });
});
