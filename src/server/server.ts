import { createServer, type Socket } from 'node:net';
import { ServerCredentials, type Server as GrpcServer } from '@grpc/grpc-js';
import { listen, type Address } from './address.js';
import type { Handler } from './call.js';
import type { Logger } from './log.js';
import { createMetricsServer, Metrics } from './metrics.js';
import { createGrpcServer } from './services.js';
import { createTlsListener, type TlsOptions } from './tls/listener.js';

export interface ServerOptions {
  readonly handler: Handler;
  readonly log: Logger;
  readonly address: Address;
  readonly metricsAddress: Address | 'off';
  readonly tls: TlsOptions | 'insecure';
  readonly maxRequestBytes: number;
}

export interface RunningServer {
  readonly port: number;
  readonly metricsPort: number | undefined;
  /** Takes no new call, and gives those in flight until the deadline. */
  stop(deadlineMs: number): Promise<void>;
}

/** Rejects, with nothing left listening, when it cannot start. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { handler, log, tls, metricsAddress } = options;
  const context = { handler, log, metrics: new Metrics() };
  const grpc = createGrpcServer(context, options.maxRequestBytes);

  // TLS has ended by the time that grpc-js gets a connection.
  const injector = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  const accept = (socket: Socket) => {
    if (listener.listening) injector.injectConnection(socket);
    else socket.destroy();
  };
  const listener = tls === 'insecure' ? createServer(accept) : createTlsListener(tls, context, accept);
  const metricsServer = createMetricsServer(context.metrics);

  const sockets = new Set<Socket>();
  for (const server of [listener, metricsServer]) {
    server.on('connection', (socket: Socket) => {
      sockets.add(socket.once('close', () => sockets.delete(socket)));
    });
  }

  const stop = async (deadlineMs: number) => {
    listener.close();
    metricsServer.close();
    if (!(await drain(grpc, deadlineMs))) log.warn('Dropping the connections that outlasted the deadline');
    for (const socket of sockets) socket.destroy();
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

/** Whether every call ended in time. */
function drain(grpc: GrpcServer, deadlineMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const deadline = setTimeout(() => {
      resolve(false);
      grpc.forceShutdown();
    }, deadlineMs);
    grpc.tryShutdown(() => {
      clearTimeout(deadline);
      resolve(true);
    });
  });
}
