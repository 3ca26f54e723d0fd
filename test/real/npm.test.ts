// Installs the program as its users would, outside the checkout.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { blockWith } from '../docs/pages.js';
import { installCommands } from '../package/install-page.js';
import { readYaml } from '../support/examples.js';
import { copyCheckout, offlineNpm } from './support/checkout.js';
import { attempt, run } from './support/processes.js';
import { bundle, program, projectRoot } from './support/programs.js';
import { scratchFolder } from './support/sandbox.js';

const example = 'examples/openstack';

let checkout: string;
let tarball: string;
let prefix: string;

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

  prefix = scratchFolder('prefix');
  await run('bash', ['-ec', installCommands('The command line')], {
    cwd: checkout,
    env: { ...offlineNpm, npm_config_prefix: prefix, PATH: `${prefix}/bin:${process.env.PATH}` },
  });
  tarball = join(
    checkout,
    readdirSync(checkout).find((file) => file.endsWith('.tgz')),
  );
});

function newProject() {
  const project = scratchFolder('project');
  writeFileSync(join(project, 'package.json'), '{}');
  return project;
}

async function expectInstalled(modules: string, bin: string) {
  expect(readdirSync(modules).filter((name) => !name.startsWith('.'))).toEqual(['function-userdata']);
  const files = readdirSync(join(modules, 'function-userdata'), { recursive: true });
  expect(files.filter((file) => file !== 'README.md').sort()).toEqual([
    'LICENSE',
    'dist',
    'dist/LICENSES.txt',
    'dist/commands.js',
    'dist/kubectl-userdata.js',
    'dist/main.js',
    'dist/task.js',
    'dist/worker.js',
    'package.json',
  ]);

  const cwd = scratchFolder('work');
  cpSync(join(projectRoot, example), join(cwd, example), { recursive: true });
  const preview = await run(join(bin, 'function-userdata'), ['preview', example], { cwd });
  expect(preview).toContain('InstanceV2');
  expect(preview).toBe(await run(bundle(), ['preview', example], { cwd }));

  const env = { PATH: `${bin}:${process.env.PATH}`, KUBECONFIG: '/dev/null' };
  expect(await run(program('kubectl'), ['userdata', '--help'], { env })).toContain('Usage: kubectl userdata');
}

test.each([
  ['a tarball', () => tarball],
  ['a git URL', () => `git+file://${checkout}`],
])('%s installs into a project with nothing else, and gives both commands', async (_, source) => {
  const project = newProject();
  await run('npm', ['install', '--save-dev', source()], { cwd: project, env: offlineNpm });
  const modules = join(project, 'node_modules');
  await expectInstalled(modules, join(modules, '.bin'));
});

test('the manual installs a tarball globally with nothing else, and gives both commands', async () => {
  await expectInstalled(join(prefix, 'lib/node_modules'), join(prefix, 'bin'));
});

test('pre-commit installs the hook, which fails on faulty user data and passes over other files', async () => {
  const cwd = newProject();
  writeFileSync(join(cwd, 'boot.yaml'), '# cloud-config\n');
  writeFileSync(join(cwd, 'notes.txt'), 'no header\n');
  await run('git', ['init'], { cwd });
  await run('git', ['add', '--all'], { cwd });

  const [hook] = readYaml(blockWith('yaml', 'repos:'))[0].repos[0].hooks;
  const args = ['try-repo', checkout, hook.id, '--all-files'];
  const { status, stdout } = await attempt(program('pre-commit'), args, { cwd, env: offlineNpm });
  expect(stdout).toContain('boot.yaml:1:1: error: the header is misspelt');
  expect(stdout).toContain('Checked 1 source in 1 file, and skipped 2 files');
  expect(status).toBe(1);
});
