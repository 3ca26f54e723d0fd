// Runs the manual's commands that need no cluster.
import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { folderMaker, runCommand } from '../cli/run.js';
import { blocksOf, blockWith, PAGES } from './pages.js';

const folderOf = folderMaker();
const folderWithProgram = folderOf({});
symlinkSync(resolve('dist/main.js'), join(folderWithProgram, 'function-userdata'));

function shell(commands: string, files = {}) {
  const cwd = folderOf(files);
  symlinkSync(resolve('examples'), join(cwd, 'examples'));
  const env = { PATH: `${folderWithProgram}:${process.env.PATH}` };
  const { status, stdout } = spawnSync('bash', ['--norc', '-ec', `exec 2>&1\n${commands}`], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { status, stdout };
}

const sessions = PAGES.flatMap((page) => blocksOf(page, 'console').map((session) => ({ page, session })));

test.each(sessions)('the commands in $page print what it shows', ({ session }) => {
  const lines = session.split(/^/m);
  const commands = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  expect(shell(commands.join(''))).toEqual({
    status: 0,
    stdout: lines.filter((line) => !line.startsWith('$ ')).join(''),
  });
});

test('the command for CI fails on a warning, with an annotation', () => {
  expect(
    shell(blockWith('sh', '--output github'), { 'vm/boot.yaml': '#cloud-config\npakages: []\n' }),
  ).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^::error file=vm\/boot.yaml,line=2,col=1::/),
  });
});

test("the manual's source token approves its edit, and no other", async () => {
  const input = blockWith('yaml', 'approve:');
  const machine = {
    apiVersion: 'compute.openstack.m.crossplane.io/v1alpha1',
    kind: 'InstanceV2',
    metadata: { name: 'vm' },
  };
  const filesWith = (name: string) => {
    const data = { userdata: `#cloud-config\npackages: [${name}]\n` };
    const source = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'boot' }, data };
    return folderOf({
      'input.yaml': input,
      'machine.json': JSON.stringify(machine),
      'boot.json': JSON.stringify(source),
    });
  };
  const live = (await runCommand(['preview', filesWith('apache2'), '-o', 'yaml'])).stdout;
  const change = async (name: string) =>
    (await runCommand(['preview', filesWith(name), '--observed', '-'], live)).stdout;

  expect(await change('nginx')).toContain('would be replaced in its turn');
  expect(await change('caddy')).toContain('AwaitingApproval');
});
