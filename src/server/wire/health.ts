import { singular } from './reader.js';
import { EMPTY, spanOf, textOf } from './span.js';
import { TAGS } from './tags.js';
import { Writer } from './writer.js';

const STATUS_SERVING = 1;

/** A HealthCheckResponse. */
export function encodeServing(): Buffer {
  const writer = new Writer();
  writer.varint(TAGS.HealthCheckResponse.status, STATUS_SERVING);
  return writer.finish();
}

/** The service that a HealthCheckRequest asks about. Empty means the whole server. */
export function decodeHealthCheck(request: Buffer): string {
  return textOf(singular(spanOf(request), TAGS.HealthCheckRequest.service) ?? EMPTY);
}
