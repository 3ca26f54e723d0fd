import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { eventually } from '../real/support/eventually.js';
import { bundle, program } from '../real/support/programs.js';
import { freePort, reach } from '../real/support/sandbox.js';
import { connect } from '../support/server.js';

const COMMANDS = {
  userdata: (address: string, metricsAddress: string) => [
    process.execPath,
    bundle(),
    '--insecure',
    '--address',
    address,
    '--metrics-address',
    metricsAddress,
  ],
  floor: (address: string) => [process.execPath, 'test/bench/floor.js', address],
  'go-templating': (address: string) => [
    program('function-go-templating'),
    '--insecure',
    '--address',
    address,
  ],
  'extra-resources': (address: string) => [
    program('function-extra-resources'),
    '--insecure',
    '--address',
    address,
  ],
};

/** Under the heaviest loads a call waits its turn behind many others. */
const CALL_TIMEOUT_MS = 600_000;

const IMAGE_ENV = Object.fromEntries(
  [...readFileSync('Dockerfile', 'utf8').matchAll(/^ENV (\w+)=(\S+)$/gm)].map(([, name, value]) => [
    name,
    value,
  ]),
);

export const MEMORY_LIMIT_MIB = Number(
  /limits:\s+memory: (\d+)Mi/.exec(readFileSync('deploy/runtime-config.yaml', 'utf8'))[1],
);

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(name: keyof typeof COMMANDS) {
  const [port, metricsPort] = [await freePort(), await freePort()];
  const [command, ...args] = COMMANDS[name](`127.0.0.1:${port}`, `127.0.0.1:${metricsPort}`);
  const child = spawn(command, args, {
    stdio: 'ignore',
    env: { ...process.env, ...(name === 'userdata' && IMAGE_ENV) },
  });
  await eventually(() => reach('127.0.0.1', port));
  const client = connect(port, undefined, CALL_TIMEOUT_MS);
  return {
    ...client,
    port,
    metricsPort,
    /** Resident memory in MiB: `VmRSS` now, or `VmHWM` at its peak. */
    memory(field: 'VmRSS' | 'VmHWM'): number {
      const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
      return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]) / 1024;
    },
    /** Of all its threads. Unlike the time on the clock, this hardly depends on how busy the machine is. */
    cpuMilliseconds(): number {
      const threads = `/proc/${child.pid}/task`;
      const nanoseconds = (id: string) => parseInt(readFileSync(`${threads}/${id}/schedstat`, 'utf8'));
      return readdirSync(threads).reduce((sum, id) => sum + nanoseconds(id), 0) / 1e6;
    },
    async stop() {
      client.close();
      child.kill('SIGKILL');
      await once(child, 'close');
    },
  };
}
