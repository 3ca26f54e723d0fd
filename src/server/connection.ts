import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { Limits } from './limits.js';

/** HTTP/2's GOAWAY frame with the highest stream ID: "start no more calls here; all that you have started count". */
const SHUTDOWN_NOTICE = Buffer.from('000008' + '07' + '00' + '00000000' + '7fffffff' + '00000000', 'hex');

/**
 * A client's connection, which can be ended without failing a call (RFC 9113, section 6.8).
 *
 * grpc-js has a maximum age of its own, but Node drops every call that is on its way when it sends a GOAWAY, and Go
 * sends a dropped call again only if it is under 256 KiB. So the frame is sent from here, where Node does not see it.
 */
export class Connection extends Duplex {
  readonly #socket: Socket;
  readonly #graceMs: number;
  #timer: NodeJS.Timeout;
  #isRetired = false;

  constructor(socket: Socket, { connectionAgeMs, connectionGraceMs }: Limits) {
    super();
    this.#socket = socket;
    this.#graceMs = connectionGraceMs;
    this.#timer = setTimeout(this.retire, connectionAgeMs);
    socket
      .setNoDelay()
      .on('data', (chunk) => this.push(chunk) || socket.pause())
      .on('error', () => this.destroy())
      .on('close', () => this.destroy());
  }

  /** Asks the client to connect again for new calls. It closes this connection when its last call here has ended. */
  readonly retire = (): void => {
    if (this.#isRetired || !this.writable) return;
    this.#isRetired = true;
    // Node writes whole frames in one go, so this falls between two.
    this.write(SHUTDOWN_NOTICE);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.destroy(), this.#graceMs);
  };

  override _read(): void {
    this.#socket.resume();
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    // An error also reaches the socket's listener.
    const written = () => {
      done();
    };
    this.#socket.cork();
    for (const it of chunks) this.#socket.write(it.chunk, it === chunks.at(-1) ? written : undefined);
    this.#socket.uncork();
  }

  override _final(done: () => void): void {
    this.#socket.end(done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    clearTimeout(this.#timer);
    this.#socket.destroy();
    done(error);
  }
}
