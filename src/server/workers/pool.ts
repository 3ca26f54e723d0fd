import type { Piscina } from 'piscina';
import { describeThrown, type Logger } from '../log.js';
import type { Task, TaskResult } from './task.js';

export interface WorkerPool {
  /** How many tasks it runs at once. */
  readonly size: number;
  /** May take over the request's memory. Rejects if the worker dies. */
  run(task: Task): Promise<TaskResult>;
  close(): Promise<void>;
}

/** A tenant uses one worker at a time, so a second is enough to serve the others. Each costs memory. */
const WORKERS = 2;
/** Several times Crossplane's polling interval, so that a worker that is in regular use keeps its caches. */
const IDLE_TIMEOUT_MS = 5 * 60_000;
/** With 48 MB for new objects, new content is about a quarter faster, but the heaviest loads take 100 MiB more. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 128, maxYoungGenerationSizeMb: 12 };

/** Loads and starts nothing until the first task. `file` exports the function that runs a task. */
export function createWorkerPool(file: URL, log: Logger): WorkerPool {
  let pool: Promise<Piscina<Task, TaskResult>> | undefined;

  const start = async () => {
    const { Piscina } = await import('piscina');
    return new Piscina<Task, TaskResult>({
      filename: file.href,
      minThreads: 0,
      maxThreads: WORKERS,
      idleTimeout: IDLE_TIMEOUT_MS,
      resourceLimits: HEAP_LIMITS,
      // By default an idle worker blocks its own event loop, and so never collects its garbage.
      atomics: 'disabled',
      recordTiming: false,
    }).on('error', (error) => {
      log.error({ error: describeThrown(error) }, 'An idle worker stopped');
    });
  };

  return {
    size: WORKERS,
    async run(task) {
      const { buffer } = task.request;
      // A small Buffer is a view of a pool that it shares with others, so it must be copied, not moved.
      const transferList = buffer.byteLength > Buffer.poolSize ? [buffer as ArrayBuffer] : [];
      return (await (pool ??= start())).run(task, { transferList });
    },
    close: async () => (await pool)?.destroy(),
  };
}
