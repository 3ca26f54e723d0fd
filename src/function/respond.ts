import type { Input } from '../input/index.js';
import type { Rollout } from '../rollout/index.js';
import type { ReconcileContext } from '../rollout/machine.js';
import { pinComposite } from './composite-pin.js';
import { compositeStatus } from './composite-status.js';
import { report, type Remarks } from './conditions.js';
import { desiredChanges, lacksMachine } from './desired-state.js';
import { handOver } from './hand-over.js';
import type { Request, Response } from './protocol.js';
import { refreshedCondition } from './refresh.js';
import type { StepContext } from './step-context.js';
import { ttlSeconds } from './ttl.js';

interface Call {
  readonly request: Request;
  readonly input: Input;
  readonly step: StepContext;
  readonly context: ReconcileContext;
}

/** Expresses what the rollout has decided as a response. */
export function respond(
  rollout: Rollout,
  remarks: Remarks,
  { request, input, step, context }: Call,
): Response {
  const { composite, now, fetcher, lists } = context;
  const { statusFieldPath } = input;
  const { conditions, results } = report(rollout, remarks, composite);
  const requirements = fetcher.requirements();
  const desired = handOver(rollout, request) ?? {
    resources: desiredChanges(rollout, now),
    compositeNotReady: rollout.machines.some(lacksMachine),
    compositeEdits: [],
  };
  return {
    ...desired,
    ttlSeconds: step.mayBeCached(requirements) ? ttlSeconds(input.ttl, rollout, composite, now) : 0,
    compositeEdits: [
      ...(desired.compositeEdits ?? []),
      ...(statusFieldPath ? [compositeStatus(statusFieldPath, rollout, composite.body, now)] : []),
      ...pinComposite(rollout, composite),
    ],
    contextEdits: step.edits(requirements, lists.toRemember()),
    requirements,
    conditions: [...conditions, ...refreshedCondition(composite)],
    results,
  };
}
