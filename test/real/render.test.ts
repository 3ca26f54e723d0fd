import { execSync } from 'node:child_process';
import { copyFileSync, cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { blocksOf } from '../docs/pages.js';
import { EXAMPLE_GUESTS, EXAMPLES, guestsIn, readYamlFile } from '../support/examples.js';
import { startFunction } from './support/functions.js';
import { condition } from './support/manifests.js';
import { Group, startService } from './support/processes.js';
import { asFile, developmentFunction, renderCommand } from './support/render.js';
import { reach, scratchFolder } from './support/sandbox.js';

const README = readFileSync('examples/README.md', 'utf8');
const argumentsOf = (command: string) => README.match(new RegExp(`^${command} (.*)$`, 'm'))[1].split(' ');
const COMMAND = argumentsOf('crossplane render');

const group = new Group();
let examples: string;

beforeAll(async () => {
  group.add(
    await startService({
      name: 'function-userdata',
      command: process.execPath,
      args: [...argumentsOf('node'), '--address=127.0.0.1:9443', '--metrics-address=off'],
      ready: () => reach('127.0.0.1', 9443),
    }),
  );

  // A user's CLI starts the other functions in Docker. Here they are processes, so a copy points at those.
  const functions = [];
  for (const entry of readYamlFile('examples/functions.yaml')) {
    const { name } = entry.metadata;
    functions.push(
      name === 'function-userdata' ? entry : developmentFunction(group.add(await startFunction(name))),
    );
  }
  examples = scratchFolder('examples');
  cpSync('examples', examples, { recursive: true });
  copyFileSync(asFile(functions), join(examples, 'functions.yaml'));
});
afterAll(() => group.stop());

async function renderExample(major, name, command = COMMAND) {
  const args = command.map((argument) => argument.replace('openstack/', `${name}/`));
  const { xr, resources } = await renderCommand(major, args, examples);
  const [{ metadata }] = readYamlFile(`examples/${name}/xr.yaml`);
  return {
    guests: guestsIn(Object.values(resources), metadata.namespace),
    ready: condition(xr, 'UserDataReady'),
  };
}

/** The openstack example, whose Secret has a namesake in another namespace, with other sources. */
function renderWithSources(major, choose) {
  const sources = asFile(choose(readYamlFile('examples/openstack/sources.yaml')));
  return renderExample(major, 'openstack', COMMAND.with(-1, sources));
}

describe.each([2, 1])('the CLI of Crossplane %i', (major) => {
  test.each(EXAMPLES)('renders %s, and its machines boot with their sources', async (name) => {
    const { guests, ready } = await renderExample(major, name);

    expect(ready).toMatchObject({ status: 'True', reason: 'Available' });
    expect(guests).toEqual(EXAMPLE_GUESTS[basename(name)]);
  });

  test("never renders a machine with a namesake's content", async () => {
    const { guests, ready } = await renderWithSources(major, ([, namesake]) => [namesake]);

    expect(guests).toEqual({});
    expect(ready).toMatchObject({ status: 'False', reason: 'SourceNotFound' });
  });
});

test("the README's pipe previews a Go template's machine", async () => {
  const pipe = blocksOf('examples/README.md', 'sh').find((block) => block.includes('|'));
  const [render, preview] = pipe.split('|').map((command) => command.trim());
  const { output } = await renderCommand(2, render.split(' ').slice(2), examples);

  expect(execSync(preview, { cwd: 'examples', input: output, encoding: 'utf8' })).toMatch(
    /^server \(OpenStack InstanceV2\): would be created\n/,
  );
});

describe('when a namesake in another namespace comes first in the sources', () => {
  test('the CLI of Crossplane 2 finds the right one', async () => {
    const { guests } = await renderWithSources(2, (sources) => sources.toReversed());

    expect(guests).toEqual(EXAMPLE_GUESTS.openstack);
  });

  test('the CLI of Crossplane 1 fetches only the namesake, so the source is not found', async () => {
    const { guests, ready } = await renderWithSources(1, (sources) => sources.toReversed());

    expect(guests).toEqual({});
    expect(ready).toMatchObject({
      reason: 'SourceNotFound',
      message: expect.stringContaining('Secret team-a/boot was not found'),
    });
  });
});
