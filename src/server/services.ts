import { Server, status, type handleUnaryCall } from '@grpc/grpc-js';
import { answerCall, CALL_OUTCOMES, type CallContext } from './call.js';
import { describeThrown } from './log.js';
import { decodeHealthCheck, SERVING } from './wire/health.js';
import { MalformedRequest } from './wire/index.js';

/** The two versions have the same messages. Crossplane before 1.17 knows only v1beta1. */
export const FUNCTION_SERVICES = [
  'apiextensions.fn.proto.v1.FunctionRunnerService',
  'apiextensions.fn.proto.v1beta1.FunctionRunnerService',
];

type Method = handleUnaryCall<Buffer, Buffer>;

/** A gRPC server with no listener of its own: connections are handed to it. */
export function createGrpcServer(context: CallContext, maxRequestBytes: number): Server {
  const server = new Server({
    'grpc.max_receive_message_length': maxRequestBytes,
    'grpc.enable_channelz': 0,
  });
  const asBytes = (bytes: Buffer) => bytes;
  const register = (path: string, method: Method) => server.register(path, method, asBytes, asBytes, 'unary');
  for (const service of FUNCTION_SERVICES) register(`/${service}/RunFunction`, runFunction(context));
  register('/grpc.health.v1.Health/Check', checkHealth);
  // A series that begins at zero lets an alert see its first rise.
  for (const outcome of CALL_OUTCOMES) context.metrics.calls.inc({ outcome }, 0);
  return server;
}

function runFunction(context: CallContext): Method {
  return ({ request }, respond) => {
    try {
      const reply = answerCall(request, context);
      if (reply instanceof MalformedRequest)
        respond({ code: status.INVALID_ARGUMENT, details: reply.message });
      else respond(null, reply);
    } catch (error) {
      // Left to itself, grpc-js would send the error's message to the caller.
      context.log.error({ error: describeThrown(error) }, 'Cannot answer a call');
      respond({
        code: status.INTERNAL,
        details: 'function-userdata met a bug. Its log has the stack frames.',
      });
    }
  };
}

/** The function depends on nothing, so it is healthy for as long as it takes calls. */
const checkHealth: Method = ({ request }, respond) => {
  const service = decodeHealthCheck(request);
  if (service === '' || FUNCTION_SERVICES.includes(service)) respond(null, SERVING);
  else respond({ code: status.NOT_FOUND, details: 'Unknown service.' });
};
