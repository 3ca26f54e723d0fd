import { COULD_LOOP, valuesThatCouldLoop } from '../input/entry-rules.js';
import { InvalidInput, parseInput, type Input } from '../input/index.js';
import { kindFinder, type Kind } from '../kinds/index.js';
import { readComposite } from '../model/composite.js';
import { isTerminating } from '../model/object.js';
import type { Content, Recipe } from '../model/recipe.js';
import { isSet, type Value } from '../model/value.js';
import { approvalCommand } from '../rollout/change/approval.js';
import { rollOut, type MachineResult } from '../rollout/index.js';
import type { ManagedMachine } from '../rollout/machine.js';
import { needsOwnResources, readOwnResources } from '../rollout/store/own-resources.js';
import { QueueReader } from '../rollout/fleet/queue-reader.js';
import { Fetcher, Sources, type ObservedMachines } from '../sources/index.js';
import { pinComposite } from './composite-pin.js';
import { compositeStatus } from './composite-status.js';
import { report, type Remarks } from './conditions.js';
import { ContentResolver } from './content-resolver.js';
import { desiredChanges, lacksMachine } from './desired-state.js';
import { fatal } from './fatal.js';
import { findMachines } from './find-machines.js';
import { handOver } from './hand-over.js';
import type { Request, Response } from './protocol.js';
import { refreshedCondition } from './refresh.js';
import { StepContext } from './step-context.js';
import { ttlSeconds } from './ttl.js';

export interface Environment {
  readonly now: Date;
  /** `prepare` of content/, which a server may memoise. */
  readonly prepare: (recipe: Recipe) => Content;
}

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
    return handle(request, environment);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    return refuse('InvalidInput', error.message);
  }
}

function refuse(reason: string, message: string): Explained {
  return { ...fatal(reason, message), machines: [], unused: [], notices: [] };
}

function handle(request: Request, environment: Environment): Explained {
  const { observed, desired } = request;
  const now = environment.now.getTime();
  const input = parseInput(request.input);
  const step = new StepContext(request);
  if (step.followsAnotherStep) return refuse('DuplicateStep', SECOND_STEP);

  const composite = readComposite(request.composite);
  const own = readOwnResources(observed, desired);
  const findKind = kindFinder(input.kinds);
  const fetcher = new Fetcher({ ...request, local: composite.local });
  const sources = new Sources(
    input,
    composite,
    request.credentials,
    fetcher,
    liveMachines(observed, findKind),
  );
  const resolver = new ContentResolver(sources, environment.prepare);
  const { machines, machineCount, notices } = findMachines({
    request,
    input,
    composite,
    sources,
    resolver,
    own,
  });
  checkFromMachine(machines, input);
  const remarks = { unused: sources.unused(machineCount), notices };

  const { statusFieldPath } = input;
  const queues = new QueueReader(fetcher, composite, now, step.queues);
  const rollout = rollOut(machines, {
    composite,
    now,
    ttl: input.ttl,
    secretNamespace: input.secretNamespace,
    fetcher,
    composesNamespaced:
      (machines.some(needsOwnResources) && fetcher.provesVersion2()) || composite.local || own.provesVersion2,
    observed,
    desired,
    statusMayBeFrozen:
      statusFieldPath !== undefined && !composite.local && !isSet(composite.body.at(statusFieldPath)),
    own,
    queues,
    isMachine: (resource) => findKind(resource) !== undefined,
    passThroughBytes: request.passThroughBytes,
  });

  const { conditions, results } = report(rollout, remarks, composite);
  return {
    ttlSeconds: ttlSeconds(input.ttl, rollout, now),
    ...(handOver(rollout, request) ?? {
      resources: desiredChanges(rollout),
      compositeNotReady: rollout.machines.some(lacksMachine),
    }),
    compositeEdits: [
      ...(statusFieldPath ? [compositeStatus(statusFieldPath, rollout, composite.body, now)] : []),
      ...pinComposite(rollout, composite),
    ],
    contextEdits: step.edits(queues.toRemember()),
    requirements: fetcher.requirements(),
    conditions: [...conditions, ...refreshedCondition(composite)],
    results,
    ...remarks,
    machines: rollout.machines,
    approvalCommand: approvalCommand(rollout.machines, composite),
  };
}

/** The machines that a `fromMachine` value may read. */
function liveMachines(
  all: Request['observed'],
  findKind: (resource: Value) => Kind | undefined,
): ObservedMachines {
  return (name) => {
    const observed = all.get(name);
    const kind = observed && !isTerminating(observed) ? findKind(observed) : undefined;
    return observed && kind && { observed, kind };
  };
}

/** The schema can check `fromMachine` against `after` only by name. Here each machine's real entry is known. */
function checkFromMachine(machines: readonly ManagedMachine[], input: Input): void {
  for (const [index, entry] of (input.machines ?? []).entries()) {
    const goesFirst = (name: string) => {
      const other = machines.find((machine) => machine.name === name)?.entry;
      return !other || (other.name !== undefined && entry.after?.includes(other.name) === true);
    };
    const [name] = valuesThatCouldLoop(entry, goesFirst);
    if (name !== undefined) throw new InvalidInput(`machines[${index}].values.${name} ${COULD_LOOP}`);
  }
}
