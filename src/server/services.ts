import { Server, status, type handleUnaryCall, type sendUnaryData } from '@grpc/grpc-js';
import { asBuffer } from '../model/bytes.js';
import { limitRequestBytes } from './admission.js';
import type { Answer } from './answer.js';
import { Dispatcher } from './dispatcher.js';
import type { Handler } from './handler.js';
import type { Limits } from './limits.js';
import { describeThrown, type Logger } from './log.js';
import type { Metrics } from './metrics.js';
import { decodeHealthCheck, encodeServing } from './wire/health.js';
import type { WorkerPool } from './workers/pool.js';

/** The two versions have the same messages. Crossplane before 1.17 knows only v1beta1. */
export const FUNCTION_SERVICES = [
  'apiextensions.fn.proto.v1.FunctionRunnerService',
  'apiextensions.fn.proto.v1beta1.FunctionRunnerService',
];

export interface ServiceOptions {
  readonly handler: Handler;
  readonly workers: WorkerPool;
  readonly log: Logger;
  readonly limits: Limits;
  readonly maxRequestBytes: number;
}

type Method = handleUnaryCall<Buffer, Buffer>;

/** A gRPC server with no listener of its own: connections are handed to it. */
export function createGrpcServer(options: ServiceOptions, metrics: Metrics): Server {
  const { handler, workers, log, limits, maxRequestBytes } = options;
  const dispatcher = new Dispatcher(handler, workers, limits, metrics);
  const onRefusal = (message: string) => {
    record({ outcome: 'overloaded', message }, log, metrics);
  };
  const server = new Server({
    'grpc.max_receive_message_length': maxRequestBytes,
    'grpc.enable_channelz': 0,
    interceptors: [limitRequestBytes(limits, maxRequestBytes, onRefusal)],
  });

  const runFunction: Method = (call, respond) => {
    const stopTimer = metrics.callDuration.startTimer();
    // Despite its name, grpc-js emits "cancelled" at the end of every call.
    const onEnd = (listener: () => void) => {
      if (call.cancelled) listener();
      else call.on('cancelled', listener);
    };
    void dispatcher
      .answer({ request: call.request, onEnd })
      .catch((error: unknown): Answer => ({ outcome: 'bug', error: describeThrown(error) }))
      .then((answer) => {
        stopTimer();
        record(answer, log, metrics);
        send(answer, respond);
      });
  };

  const asBytes = (bytes: Buffer) => bytes;
  const register = (path: string, method: Method) => server.register(path, method, asBytes, asBytes, 'unary');
  for (const service of FUNCTION_SERVICES) register(`/${service}/RunFunction`, runFunction);
  register('/grpc.health.v1.Health/Check', checkHealth);
  return server;
}

function record(answer: Answer, log: Logger, metrics: Metrics): void {
  const { outcome } = answer;
  const call = 'call' in answer ? answer.call : {};
  metrics.calls.inc({ outcome });
  if ('error' in answer) log.error({ ...call, error: answer.error }, 'Cannot answer a call');
  else if ('message' in answer) log.warn(call, answer.message);
  else {
    if (log.isLevelEnabled('debug'))
      log.debug({ ...call, outcome, conditions: answer.conditions }, 'Answered');
    for (const labels of answer.conditions) metrics.conditions.inc(labels);
  }
}

function send(answer: Answer, respond: sendUnaryData<Buffer>): void {
  if ('response' in answer) respond(null, asBuffer(answer.response));
  else if (answer.outcome === 'bug') {
    respond({ code: status.INTERNAL, details: 'function-userdata hit a bug. Its log has the stack frames.' });
  } else {
    const code = answer.outcome === 'malformed' ? status.INVALID_ARGUMENT : status.RESOURCE_EXHAUSTED;
    respond({ code, details: answer.message });
  }
}

/** The function depends on nothing, so it is healthy for as long as it takes calls. */
const checkHealth: Method = ({ request }, respond) => {
  const service = decodeHealthCheck(request);
  if (service === '' || FUNCTION_SERVICES.includes(service)) respond(null, encodeServing());
  else respond({ code: status.NOT_FOUND, details: 'Unknown service.' });
};
