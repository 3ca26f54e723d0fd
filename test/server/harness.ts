// A server in the test's own process, with a handler of the test's choosing.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach } from '@jest/globals';
import { createLogger } from '../../src/server/log.js';
import { startServer, type ServerOptions } from '../../src/server/server.js';
import type { Identity } from '../support/certificates.js';
import { connect, scrape } from '../support/server.js';
import type { Body } from '../support/wire.js';
import { response } from './messages.js';

export const LOOPBACK = { host: '127.0.0.1', port: 0 };

const cleanups: (() => unknown)[] = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export function afterTest(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'function-userdata-'));
  afterTest(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function client(port: number, identity?: Identity) {
  const connection = connect(port, identity);
  afterTest(connection.close);
  return connection;
}

export async function serve(options: Partial<ServerOptions> = {}) {
  const logs: Body[] = [];
  const server = await startServer({
    handler: () => response(),
    log: createLogger(true, { write: (line) => logs.push(JSON.parse(line)) }),
    address: LOOPBACK,
    metricsAddress: LOOPBACK,
    tls: 'insecure',
    maxRequestBytes: 8 * 1024 * 1024,
    ...options,
  });
  afterTest(() => server.stop(0));
  return {
    ...server,
    logs,
    connect: (identity?: Identity) => client(server.port, identity),
    metrics: () => scrape(server.metricsPort),
  };
}
