// What the real `crossplane render` prints for a go-templating Composition, piped to `preview`.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { functionUserdata } from '../cli/run.js';
import { startFunction } from './support/functions.js';
import { Group } from './support/processes.js';
import { render } from './support/render.js';

const FOLDER = 'examples/volume-and-floating-ip';
const group = new Group();
let functions;

beforeAll(async () => {
  const names = ['function-go-templating', 'function-userdata'];
  functions = await Promise.all(names.map(async (name) => group.add(await startFunction(name))));
});
afterAll(() => group.stop());

test.each([2, 1] as const)('preview shows what the CLI of Crossplane %i renders', async (major) => {
  const [xr, required] = [`${FOLDER}/xr.yaml`, `${FOLDER}/sources.yaml`];
  const composition = `${FOLDER}/composition.yaml`;
  const { output } = await render(major, { xr, composition, required, functions });

  expect(functionUserdata(['preview', '-', FOLDER], output)).toEqual({
    status: 0,
    stdout: expect.stringMatching(
      /^server \(OpenStack InstanceV2\): would be created\n.*Secret team-a\/boot[^]*v1:\w+\n$/,
    ),
    stderr: '',
  });
  expect(functionUserdata(['preview', '-', '--show-content'], output)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('packages: [nginx]'),
  });
});
