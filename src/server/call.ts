import type { Request, Response } from '../function/protocol.js';
import { Problem } from '../model/problem.js';
import { describeThrown, type Logger } from './log.js';
import type { Metrics } from './metrics.js';
import {
  decodeRequest,
  encodeFatal,
  encodeResponse,
  MalformedRequest,
  type DecodedRequest,
} from './wire/index.js';

export type Handler = (request: Request) => Response;

export interface CallContext {
  readonly handler: Handler;
  readonly log: Logger;
  readonly metrics: Metrics;
}

export const CALL_OUTCOMES = ['ok', 'fatal', 'too_large', 'bug', 'malformed'] as const;

interface Answer {
  readonly outcome: (typeof CALL_OUTCOMES)[number];
  readonly reply: Buffer | MalformedRequest;
}

const BUG_MESSAGE =
  'function-userdata met a bug, so nothing was applied. Its log has the stack frames: please report them.';

/** One RunFunction call, from bytes to bytes. */
export function answerCall(bytes: Buffer, context: CallContext): Buffer | MalformedRequest {
  const stopTimer = context.metrics.callDuration.startTimer();
  const { outcome, reply } = answerBytes(bytes, context);
  stopTimer();
  context.metrics.calls.inc({ outcome });
  return reply;
}

function answerBytes(bytes: Buffer, context: CallContext): Answer {
  try {
    return answerRequest(decodeRequest(bytes), context);
  } catch (error) {
    if (!(error instanceof MalformedRequest)) throw error;
    context.log.warn(error.message);
    return { outcome: 'malformed', reply: error };
  }
}

function answerRequest(decoded: DecodedRequest, { handler, log, metrics }: CallContext): Answer {
  try {
    const response = handler(decoded.request);
    const reply = encodeResponse(decoded, response);
    const outcome = response.results.some(({ severity }) => severity === 'Fatal') ? 'fatal' : 'ok';
    const conditions = response.conditions.map(({ type, status, reason }) => ({ type, status, reason }));
    if (log.isLevelEnabled('debug')) log.debug({ ...identify(decoded), outcome, conditions }, 'Answered');
    for (const labels of conditions) metrics.conditions.inc(labels);
    return { outcome, reply };
  } catch (error) {
    if (error instanceof MalformedRequest) throw error;
    // A Problem's message is written to be shown. Any other may quote user data.
    if (error instanceof Problem) {
      log.warn(identify(decoded), error.message);
      return { outcome: 'too_large', reply: encodeFatal(decoded, error.reason, error.message) };
    }
    log.error({ ...identify(decoded), error: describeThrown(error) }, 'The handler threw');
    return { outcome: 'bug', reply: encodeFatal(decoded, 'InternalError', BUG_MESSAGE) };
  }
}

function identify({ tag, request: { composite } }: DecodedRequest) {
  const text = (...path: string[]) => composite.at(path).text();
  return {
    tag,
    xr: {
      apiVersion: text('apiVersion'),
      kind: text('kind'),
      namespace: text('metadata', 'namespace'),
      name: text('metadata', 'name'),
    },
  };
}
