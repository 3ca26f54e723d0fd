import { once } from 'node:events';
import { connect } from 'node:http2';
import { RUN_FUNCTION } from '../support/server.js';
import { decodeResponse } from '../support/wire.js';
import { afterTest } from './harness.js';

/** A plaintext call that the server has begun, and that stays in flight until it is finished. */
export async function beginCall(port: number) {
  const session = connect(`http://127.0.0.1:${port}`).on('error', () => {});
  afterTest(() => session.destroy());
  await once(session, 'connect');
  const headers = {
    ':method': 'POST',
    ':path': RUN_FUNCTION,
    'content-type': 'application/grpc',
    te: 'trailers',
  };
  const stream = session.request(headers).on('error', () => {});
  // A ping may overtake frames that wait to be sent, but not those that went out before an earlier answer.
  for (let round = 0; round < 2; round++) await new Promise((resolve) => session.ping(resolve));

  const chunks: Buffer[] = [];
  const closed = new Promise((resolve) =>
    stream.on('data', (chunk) => chunks.push(chunk)).on('close', resolve),
  );
  return {
    closed,
    async finish(request: Buffer) {
      const prefix = Buffer.alloc(5);
      prefix.writeUInt32BE(request.length, 1);
      stream.end(Buffer.concat([prefix, request]));
      await closed;
      return decodeResponse(Buffer.concat(chunks).subarray(prefix.length));
    },
  };
}
