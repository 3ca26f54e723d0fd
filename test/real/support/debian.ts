import { attempt } from './processes.js';

/** Rejects unless a program, which has its Debian package's name, is on the PATH. */
export async function needDebian(name: string) {
  const { status } = await attempt('sh', ['-c', 'command -v "$0"', name]);
  if (status !== 0) throw new Error(`This test needs ${name}. On Debian: apt-get install ${name}`);
}
