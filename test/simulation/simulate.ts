// Runs `npm run simulate` for a test. In a process of its own it is several times faster than under Jest.
import { spawnSync } from 'node:child_process';

export function simulate(...flags: string[]) {
  const command = ['--import', 'tsx', 'test/simulation/main.ts', ...flags];
  return spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: Infinity });
}
