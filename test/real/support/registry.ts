import { startService } from './processes.js';
import { program } from './programs.js';
import { freePort, reach } from './sandbox.js';

/** Starts an OCI registry. Clients speak plain HTTP to it, because it is on loopback. */
export async function startRegistry() {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const service = await startService({
    name: 'registry',
    command: program('crane'),
    args: ['registry', 'serve', `--address=${address}`],
    ready: () => reach('127.0.0.1', port),
  });
  return { ...service, address };
}
