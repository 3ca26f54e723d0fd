import { setTimeout as sleep } from 'node:timers/promises';

const interval = 100;

async function pass<T>(check: () => T | Promise<T>) {
  const result = await check();
  if (result === false) throw new Error(`This is false: ${check}`);
  return result;
}

/**
 * Repeats a check until it neither throws nor returns false, and gives its result.
 * When the time is up, or `giveUp` says so, its last error is thrown.
 */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeout = 60_000, giveUp = (): boolean => false } = {},
) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await pass(check);
    } catch (error) {
      if (Date.now() >= deadline || giveUp()) throw error;
    }
    await sleep(interval);
  }
}
