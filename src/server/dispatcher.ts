import { readComposite } from '../model/composite.js';
import { MAX_RESPONSE_BYTES } from '../model/limits.js';
import type { Value } from '../model/value.js';
import { answerCall, type Answer } from './answer.js';
import { CachedContent, cachePrepare } from './content-cache.js';
import type { Handler } from './handler.js';
import { CACHE_BYTES, type Limits } from './limits.js';
import { describeThrown } from './log.js';
import type { Metrics } from './metrics.js';
import { Semaphore, type Permit } from './semaphore.js';
import { TenantCache } from './tenant-cache.js';
import { decodeComposite, interrupt, MalformedRequest, runInTimeSlice } from './wire/index.js';
import { FairQueue } from './workers/fair-queue.js';
import type { WorkerPool } from './workers/pool.js';

/** A call that has been received. */
export interface Call {
  readonly request: Uint8Array;
  /** Runs the listener once the response is sent or the caller has gone. If that has happened, it runs at once. */
  onEnd(listener: () => void): void;
}

/** What even the shortest call costs while it waits, which also bounds the number of calls that wait. */
const MIN_QUEUED_BYTES = 16 * 1024;

const TENANT_QUEUE_FULL: Answer = {
  outcome: 'overloaded',
  message:
    'function-userdata has too many calls from this namespace waiting for a worker. Crossplane will retry.',
};

/**
 * Decides which thread answers a call. The event loop answers a small request whose content is all cached. Anything
 * else goes to a worker, so that no call can keep the event loop from the others for more than a time slice.
 */
export class Dispatcher {
  readonly #cache = new TenantCache<CachedContent>(CACHE_BYTES.content);
  readonly #queue: FairQueue;
  /** A request of a few bytes can have a response of 4 MiB, so responses need a limit of their own. */
  readonly #responseBytes: Semaphore;

  constructor(
    private readonly handler: Handler,
    private readonly workers: WorkerPool,
    private readonly limits: Limits,
    private readonly metrics: Metrics,
  ) {
    this.#queue = new FairQueue(workers.size, limits.smallRequestsInFlightBytes);
    this.#responseBytes = new Semaphore(limits.responsesInFlightBytes);
  }

  /** May never settle if the caller has gone. */
  async answer(call: Call): Promise<Answer> {
    const isSmall = call.request.length <= this.limits.smallRequestBytes;
    if (!isSmall) return this.#queueForWorker(call, { isSmall, lacksContent: false });
    const permit = this.#reserveResponse(call, MAX_RESPONSE_BYTES);
    if (!permit.isGranted) await permit.granted;
    const { answer, lacksContent } = this.#tryOnEventLoop(call.request);
    permit.shrink(responseBytesOf(answer));
    return answer ?? this.#queueForWorker(call, { isSmall, lacksContent });
  }

  #tryOnEventLoop(bytes: Uint8Array) {
    let lacksContent = false;
    // Content that is not cached interrupts the call, instead of being prepared here.
    const prepare = () => {
      lacksContent = true;
      return interrupt();
    };
    const answer = runInTimeSlice(this.limits.timeSliceMs, () =>
      answerCall(bytes, (request) =>
        this.handler(request, cachePrepare(prepare, this.#cache.of(tenantOf(request.composite)))),
      ),
    );
    return { answer, lacksContent };
  }

  #queueForWorker(
    call: Call,
    { isSmall, lacksContent }: Record<'isSmall' | 'lacksContent', boolean>,
  ): Promise<Answer> {
    const tenant = this.#findTenant(call.request);
    return new Promise((resolve) => {
      const job = {
        tenant,
        // Small requests that wait here take room from cached calls. Large ones have room of their own.
        bytes: isSmall ? Math.max(call.request.length, MIN_QUEUED_BYTES) : 0,
        run: async () => {
          const answer = await this.#runInWorker(call.request, tenant, lacksContent);
          // The worker gets no new job until there is room for this response, or its caller has gone.
          await new Promise<void>((proceed) => {
            void this.#reserveResponse(call, responseBytesOf(answer)).granted.then(proceed);
            call.onEnd(proceed);
          });
          resolve(answer);
        },
      };
      if (!this.#queue.add(job)) resolve(TENANT_QUEUE_FULL);
      call.onEnd(() => {
        this.#queue.remove(job);
      });
    });
  }

  async #runInWorker(request: Uint8Array, tenant: string, returnsContent: boolean): Promise<Answer> {
    this.metrics.workerCalls.inc();
    try {
      const { answer, contents } = await this.workers.run({ request, tenant, returnsContent });
      const cache = this.#cache.of(tenant);
      for (const [key, serialised] of contents) cache.set(key, new CachedContent(serialised));
      return answer;
    } catch (error) {
      return { outcome: 'bug', error: describeThrown(error) };
    }
  }

  #reserveResponse(call: Call, bytes: number): Permit {
    const permit = this.#responseBytes.acquire(bytes);
    call.onEnd(permit.release);
    return permit;
  }

  /** A request that is malformed, or too slow to read even this far, is left for the worker to judge. */
  #findTenant(request: Uint8Array): string {
    try {
      return runInTimeSlice(this.limits.timeSliceMs, () => tenantOf(decodeComposite(request))) ?? '';
    } catch (error) {
      if (error instanceof MalformedRequest) return '';
      throw error;
    }
  }
}

/** The namespace of the XR or its claim. Cluster-scoped XRs without a claim are one tenant together. */
function tenantOf(composite: Value): string {
  return readComposite(composite).home ?? '';
}

function responseBytesOf(answer: Answer | undefined): number {
  return answer && 'response' in answer ? answer.response.length : 0;
}
