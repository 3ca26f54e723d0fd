import { Problem } from './problem.js';

/** Crossplane dials with gRPC's default limit, and has no option to raise it. */
export const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;

/** Thrown for the whole request, before the memory for such a response is taken. */
export function checkResponseSize(bytes: number): void {
  if (bytes <= MAX_RESPONSE_BYTES) return;
  throw new Problem(
    'TooLarge',
    `The response would be at least ${bytes} bytes, past the limit of 4 MiB that Crossplane accepts. ` +
      'Compose fewer machines in one XR, or make their user data smaller.',
  );
}
