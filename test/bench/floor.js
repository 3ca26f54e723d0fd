// The least that a function in Node can do: a grpc-js server that returns the desired bytes undecoded.
import { Buffer } from 'node:buffer';
import { argv } from 'node:process';
import { Server, ServerCredentials } from '@grpc/grpc-js';

const REQUEST_DESIRED = 0x1a;
const RESPONSE_DESIRED = 0x12;

/** Every field of a request is a one-byte tag, a length and a payload. */
function desiredOf(request) {
  for (let start = 0; start < request.length;) {
    let end = start + 1;
    let length = 0;
    for (let shift = 0; shift === 0 || request[end - 1] > 0x7f; shift += 7)
      length |= (request[end++] & 0x7f) << shift;
    end += length;
    if (request[start] === REQUEST_DESIRED) return request.subarray(start, end).fill(RESPONSE_DESIRED, 0, 1);
    start = end;
  }
  return Buffer.alloc(0);
}

const server = new Server({ 'grpc.max_receive_message_length': 32 << 20, 'grpc.enable_channelz': 0 });
const asBytes = (bytes) => bytes;
const path = '/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction';
server.register(path, ({ request }, respond) => respond(null, desiredOf(request)), asBytes, asBytes, 'unary');
server.bindAsync(argv[2], ServerCredentials.createInsecure(), (error) => {
  if (error) throw error;
});
