import type { Input } from '../input/index.js';
import { kindFinder } from '../kinds/index.js';
import { readComposite } from '../model/composite.js';
import type { Content, Recipe } from '../model/recipe.js';
import { isSet } from '../model/value.js';
import { disruptionBy } from '../rollout/change/policy.js';
import { Lists } from '../rollout/fleet/lists.js';
import type { ManagedMachine, ReconcileContext } from '../rollout/machine.js';
import { readOwnResources } from '../rollout/store/own-resources.js';
import { Fetcher, Sources } from '../sources/index.js';
import { ContentResolver } from './content-resolver.js';
import { findMachines } from './find-machines.js';
import { checkFromMachine, liveMachines } from './from-machine.js';
import type { Request } from './protocol.js';
import type { StepContext } from './step-context.js';

export interface Environment {
  readonly now: Date;
  /** `prepare` of content/, which a server may memoise. */
  readonly prepare: (recipe: Recipe) => Content;
}

/** Reads a request: its machines, the content that each should have, and what is the same for them all. */
export function readReconcile(request: Request, input: Input, step: StepContext, environment: Environment) {
  const { observed, desired, credentials, passThroughBytes } = request;
  const { secretNamespace, statusFieldPath } = input;
  const now = environment.now.getTime();
  const composite = readComposite(request.composite);
  const own = readOwnResources(observed, desired);
  const findKind = kindFinder(input.kinds);
  const fetcher = new Fetcher({ ...request, local: composite.local });
  const sources = new Sources(input, composite, credentials, fetcher, liveMachines(observed, findKind));
  const composesNamespaced = () => fetcher.provesVersion2() || composite.local || own.provesVersion2;
  const resolver = new ContentResolver(sources, environment.prepare, { composite, own, composesNamespaced });
  const { machines, machineCount, notices } = findMachines({
    request,
    input,
    composite,
    sources,
    resolver,
    own,
    fetcher,
  });
  checkFromMachine(machines, input);

  const managed = new Set(machines.map(({ name }) => name));
  // Asking now, together with the sources, saves a call later.
  if (machines.some(needsOwnResources)) composesNamespaced();

  const context: ReconcileContext = {
    composite,
    now,
    input,
    secretNamespace,
    fetcher,
    composesNamespaced,
    deletesDependents: request.advertisesCapabilities,
    observed,
    desired,
    statusMayBeFrozen:
      statusFieldPath !== undefined && !composite.local && !isSet(composite.body.at(statusFieldPath)),
    own,
    others: new Map([...observed].filter(([name]) => !managed.has(name) && !own.names.has(name))),
    lists: new Lists(fetcher, step.answers),
    prepare: resolver.prepare,
    isMachine: (resource) => findKind(resource) !== undefined,
    passThroughBytes,
  };
  return { machines, context, remarks: { unused: sources.unused(machineCount), notices } };
}

/** Whether the machine may come to need a composed Secret or a ticket. */
function needsOwnResources({ kind, entry }: ManagedMachine): boolean {
  return kind.secretKeys !== undefined || disruptionBy(entry.onChange, kind) !== undefined;
}
