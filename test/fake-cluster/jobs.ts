// Kubernetes' Job controller, for hooks.
import type { Body } from '../support/wire.js';
import type { ApiServer } from './api-server.js';
import { Controller, RETRY_MS, type Clock } from './controller.js';
import { isEqual } from './objects.js';

export type JobOutcome = 'Succeed' | 'Fail' | 'Hang';

export class Jobs extends Controller {
  /** Asked when a Job has run for its `delay`, and again for as long as the answer is `Hang`. */
  outcome: (job: Body) => JobOutcome = () => 'Succeed';
  readonly #endsAt = new Map<string, number>();

  constructor(api: ApiServer, clock: Clock) {
    super(api, clock);
    api.validations.set(
      "A Job's template is immutable.",
      (after, before) => before?.kind !== 'Job' || isEqual(before.spec?.template, after.spec?.template),
    );
  }

  protected manages(object: Body): boolean {
    return object.kind === 'Job' && object.status?.conditions === undefined;
  }

  protected reconcile(job: Body): number | undefined {
    const { uid } = job.metadata;
    if (!this.#endsAt.has(uid)) {
      this.#endsAt.set(uid, this.later());
      this.api.patch(job, { status: { active: 1 } });
      return this.#endsAt.get(uid);
    }
    if (this.clock.now < this.#endsAt.get(uid)) return this.#endsAt.get(uid);
    const outcome = this.outcome(job);
    const deadline =
      Date.parse(job.metadata.creationTimestamp) + (job.spec?.activeDeadlineSeconds ?? Infinity) * 1000;
    if (outcome === 'Hang' && this.clock.now < deadline) return this.clock.now + RETRY_MS;
    const failure = job.spec?.podFailurePolicy ? 'PodFailurePolicy' : 'BackoffLimitExceeded';
    const [type, reason] =
      outcome === 'Succeed'
        ? ['Complete', 'CompletionsReached']
        : ['Failed', outcome === 'Hang' ? 'DeadlineExceeded' : failure];
    this.api.patch(job, { status: { active: null, conditions: [{ type, status: 'True', reason }] } });
    return undefined;
  }
}
