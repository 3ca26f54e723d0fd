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

/** Each takes memory while a call lasts. Not many more would fit in a response, however little user data they had. */
const MAX_MACHINES = 3000;

export function checkMachineCount(count: number): void {
  if (count <= MAX_MACHINES) return;
  throw new Problem(
    'TooLarge',
    `The XR has more machines than the limit of ${MAX_MACHINES}. Compose fewer machines in one XR.`,
  );
}
