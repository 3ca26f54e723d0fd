import { InvalidInput, parseInput } from '../input/index.js';
import { approvalCommand } from '../rollout/change/approval.js';
import { rollOut, type MachineResult } from '../rollout/index.js';
import type { Remarks } from './conditions.js';
import { fatal } from './fatal.js';
import type { Request, Response } from './protocol.js';
import { readReconcile, type Environment } from './reconcile.js';
import { respond } from './respond.js';
import { StepContext } from './step-context.js';

export type { Environment } from './reconcile.js';

/** A response, with the reasoning behind it for `preview` to show. */
export interface Explained extends Response, Remarks {
  readonly machines: readonly MachineResult[];
  /** The command that approves every change that awaits approval, if there is one. */
  readonly approvalCommand?: string | undefined;
}

const SECOND_STEP =
  "function-userdata is in this pipeline twice, and each step would undo the other's work. Merge them into one step, after the last step that composes a machine: its input can list several entries under machines.";

export function runFunction(request: Request, environment: Environment): Explained {
  try {
    const input = parseInput(request.input);
    const step = new StepContext(request);
    if (step.followsAnotherStep) return refuse('DuplicateStep', SECOND_STEP);

    const { machines, context, remarks } = readReconcile(request, input, step, environment);
    const rollout = rollOut(machines, context);
    return {
      ...respond(rollout, remarks, { request, input, step, context }),
      ...remarks,
      machines: rollout.machines,
      approvalCommand: approvalCommand(rollout.machines, context.composite),
    };
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    return refuse('InvalidInput', error.message);
  }
}

function refuse(reason: string, message: string): Explained {
  return { ...fatal(reason, message), machines: [], unused: [], notices: [] };
}
