// The files, ports and names of one run. tools/isolate.sh sets them apart from the machine's.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';

function runPath(...path: string[]) {
  const folder = process.env.USERDATA_TEST_DIR;
  if (!folder) {
    throw new Error(
      'This needs its own namespaces. Run it by `npm run test:real` or test/real/tools/isolate.sh.',
    );
  }
  return join(folder, ...path);
}

/** A new empty folder that goes when the run ends. */
export const scratchFolder = (name: string) => mkdtempSync(runPath('scratch', `${name}-`));

/** A new log file's path. The names sort by time. */
export const logPath = (name: string) => runPath('logs', `${process.hrtime.bigint()}-${name}.log`);

// Below the ports that the kernel gives to clients, so none takes one before its server binds it.
let nextPort = 20_000;

export async function freePort(): Promise<number> {
  const port = nextPort++;
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}

/** Rejects unless something listens there. */
export async function reach(host: string, port: number) {
  const socket = connect(port, host);
  await once(socket, 'connect');
  socket.destroy();
}

let nextAddress = 2;

/** Gives a host name loopback addresses of its own, in place of any that it had. */
export function mapHost(name: string, count: number) {
  const hosts = runPath('scratch', 'hosts');
  const addresses = Array.from({ length: count }, () => `127.0.0.${nextAddress++}`);
  const others = readFileSync(hosts, 'utf8')
    .split('\n')
    .filter((line) => line !== '' && !line.endsWith(` ${name}`));
  writeFileSync(hosts, [...others, ...addresses.map((address) => `${address} ${name}`), ''].join('\n'));
  return addresses;
}
