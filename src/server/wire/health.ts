import { EMPTY, singular } from './reader.js';
import { TAGS } from './tags.js';
import { spanOf, Writer } from './writer.js';

const STATUS_SERVING = 1;

/** A HealthCheckResponse. */
export const SERVING = new Writer().varint(TAGS.HealthCheckResponse.status, STATUS_SERVING).finish();

/** The service that a HealthCheckRequest asks about. Empty means the whole server. */
export function decodeHealthCheck(request: Buffer): string {
  const { bytes, start, end } = singular(spanOf(request), TAGS.HealthCheckRequest.service) ?? EMPTY;
  return bytes.toString('utf8', start, end);
}
