import { spawnSync } from 'node:child_process';

/** Runs the built command. */
export function functionUserdata(args: string[], input?: string | Buffer) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['dist/main.js', ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { status, stdout, stderr };
}
