// Runs the manual's commands that need no cluster.
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { folderMaker, runCommand } from '../cli/run.js';
import { blocksOf, blockWith, PAGES, read } from './pages.js';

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

describe('what the pages name', () => {
  const text = PAGES.filter((page) => !page.startsWith('test/'))
    .map(read)
    .join('\n');
  const PROGRAMS = { 'function-userdata': 'dist/main.js', 'kubectl userdata': 'dist/kubectl-userdata.js' };
  const flagsIn = (words: string) => words.match(/(?<![\w-])--?[a-zA-Z][\w-]*/g) ?? [];
  const helps = new Map<string, string>();

  /** Its first line names the command, and is the program's own if there is no such command. */
  function helpOf(program: string, command: string) {
    const key = `${program} ${command}`;
    if (!helps.has(key))
      helps.set(
        key,
        execFileSync(process.execPath, [PROGRAMS[program], command, '--help'], { encoding: 'utf8' }),
      );
    return helps.get(key);
  }

  const commands = [
    ...text.matchAll(/(?<=^|`|[$|] )(function-userdata|kubectl userdata) ([a-z-]{3,})([^`|\n]*)/gm),
  ].filter(([, , command]) => !command.startsWith('-'));

  test.each(commands)('%s has such a command and flags', (_, program, command, rest) => {
    const help = helpOf(program, command);
    expect(help).toContain(`Usage: ${program} ${command} `);
    expect(flagsIn(help)).toEqual(expect.arrayContaining(flagsIn(rest)));
  });

  test('each flag in a table belongs to a command', () => {
    const all = [helpOf('function-userdata', 'serve'), ...commands.map(([, it, name]) => helpOf(it, name))];
    const listed = flagsIn((text.match(/^\| `-[^|]*/gm) ?? []).join());
    expect(listed).toContain('--strict');
    expect(flagsIn(all.join())).toEqual(expect.arrayContaining(listed));
  });

  test('each npm script exists', () => {
    const named = [...text.matchAll(/npm run ([\w:]+)/g)].map(([, script]) => script);
    expect(named).toContain('lint');
    expect(Object.keys(JSON.parse(read('package.json')).scripts)).toEqual(expect.arrayContaining(named));
  });
});
