import { types } from 'node:util';
import { destination, pino, stdTimeFunctions, type DestinationStream, type Logger } from 'pino';

export type { Logger };

/** Writes at once, so that nothing is lost when the process exits. */
export function createLogger(
  debug: boolean,
  stream: DestinationStream = destination({ dest: process.stderr.fd, sync: true }),
): Logger {
  return pino(
    {
      level: debug ? 'debug' : 'info',
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    stream,
  );
}

/** What may be logged of a thrown value. Its message may quote user data, so that is left out. */
export function describeThrown(thrown: unknown): { class: string; frames: string[] } {
  if (!types.isNativeError(thrown)) return { class: typeof thrown, frames: [] };
  return { class: thrown.constructor.name, frames: framesOf(thrown) };
}

/** A stack begins with the message, whose lines may look like frames. When in doubt there are none. */
function framesOf({ stack = '', message }: Error): string[] {
  const lines = stack.split('\n');
  const frames = lines.splice(message.split('\n').length);
  const isCertain = lines.join('\n').endsWith(message) && frames.every((line) => line.startsWith('    at '));
  return isCertain ? frames.map((line) => line.trim()) : [];
}
