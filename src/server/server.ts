import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ServerCredentials } from '@grpc/grpc-js';
import { listen, type Address } from './address.js';
import { Connection } from './connection.js';
import { createMetricsServer, Metrics } from './metrics.js';
import { createGrpcServer, type ServiceOptions } from './services.js';
import { createTlsListener, type TlsOptions } from './tls/listener.js';

export interface ServerOptions extends ServiceOptions {
  readonly address: Address;
  readonly metricsAddress: Address | 'off';
  readonly tls: TlsOptions | 'insecure';
}

export interface RunningServer {
  readonly port: number;
  readonly metricsPort: number | undefined;
  /** Refuses new connections, asks clients to start no more calls, and lets those in flight finish until the deadline. */
  stop(deadlineMs: number): Promise<void>;
}

/** If it cannot start, it rejects and leaves nothing listening. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { log, tls, metricsAddress } = options;
  const metrics = new Metrics();
  const grpc = createGrpcServer(options, metrics);

  // Our listener terminates TLS, so grpc-js sees plaintext.
  const injector = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  const connections = new Set<Connection>();
  const accept = (socket: Socket) => {
    if (!listener.listening) {
      socket.destroy();
      return;
    }
    const connection = new Connection(socket, options.limits);
    connections.add(connection.once('close', () => connections.delete(connection)));
    injector.injectConnection(connection);
  };
  const listener =
    tls === 'insecure' ? createServer(accept) : createTlsListener(tls, { log, metrics }, accept);
  const metricsServer = createMetricsServer(metrics);

  const sockets = new Set<Socket>();
  for (const server of [listener, metricsServer]) {
    server.on('connection', (socket: Socket) => {
      sockets.add(socket.once('close', () => sockets.delete(socket)));
    });
  }

  const stop = async (deadlineMs: number) => {
    listener.close();
    metricsServer.close();
    if (!(await drain([...connections], deadlineMs)))
      log.warn('Dropping the connections that outlasted the deadline');
    grpc.forceShutdown();
    for (const socket of sockets) socket.destroy();
    await options.workers.close();
  };

  try {
    const port = await listen(listener, options.address);
    const metricsPort = metricsAddress === 'off' ? undefined : await listen(metricsServer, metricsAddress);
    return { port, metricsPort, stop };
  } catch (error) {
    await stop(0);
    throw error;
  }
}

/** Resolves to true if the clients finished their calls and closed every connection before the deadline. */
function drain(connections: Connection[], deadlineMs: number): Promise<boolean> {
  for (const connection of connections) connection.retire();
  const closed = Promise.allSettled(connections.map((connection) => once(connection, 'close')));
  return Promise.race([closed.then(() => true), sleep(deadlineMs, false, { ref: false })]);
}
