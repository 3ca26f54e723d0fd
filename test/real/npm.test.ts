// Installs the program as its users would, outside the checkout.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { copyCheckout, offlineNpm } from './support/checkout.js';
import { run } from './support/processes.js';
import { bundle, projectRoot } from './support/programs.js';
import { scratchFolder } from './support/sandbox.js';

const timeout = 600_000;
const example = 'examples/openstack';

const npm = (cwd: string, ...args: string[]) => run('npm', args, { cwd, env: offlineNpm });

let checkout: string;
let tarball: string;

beforeAll(async () => {
  checkout = await copyCheckout();
  const git = (...args: string[]) => run('git', args, { cwd: checkout });
  await git('init');
  await git('add', '--all');
  await git(
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.org',
    'commit',
    '--no-gpg-sign',
    '-m',
    'Test',
  );

  const destination = scratchFolder('tarball');
  await npm(checkout, 'ci', '--ignore-scripts');
  await npm(checkout, 'pack', '--pack-destination', destination);
  tarball = join(destination, readdirSync(destination)[0]);
}, timeout);

function newProject() {
  const project = scratchFolder('project');
  writeFileSync(join(project, 'package.json'), '{}');
  return project;
}

async function expectInstalled(modules: string, command: string) {
  expect(readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['function-userdata']);
  const files = readdirSync(join(modules, 'function-userdata'), { recursive: true });
  expect(files.filter((file) => file !== 'README.md').sort()).toEqual([
    'LICENSE',
    'dist',
    'dist/LICENSES.txt',
    'dist/main.js',
    'package.json',
  ]);

  const cwd = scratchFolder('work');
  cpSync(join(projectRoot, example), join(cwd, example), { recursive: true });
  const preview = await run(command, ['preview', example], { cwd });
  expect(preview).toContain('InstanceV2');
  expect(preview).toBe(await run(bundle(), ['preview', example], { cwd }));
}

test.each([
  ['a tarball', () => tarball],
  ['a git URL', () => `git+file://${checkout}`],
])(
  '%s installs into a project with nothing else, and previews an example',
  async (_, source) => {
    const project = newProject();
    await npm(project, 'install', source());
    const modules = join(project, 'node_modules');
    await expectInstalled(modules, join(modules, '.bin/function-userdata'));
  },
  timeout,
);

test('a tarball installs globally with nothing else, and previews an example', async () => {
  const prefix = scratchFolder('prefix');
  await npm(prefix, 'install', '--global', '--prefix', prefix, tarball);
  await expectInstalled(join(prefix, 'lib/node_modules'), join(prefix, 'bin/function-userdata'));
});
