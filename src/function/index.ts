import { InvalidInput, parseInput } from '../input/index.js';
import { readComposite } from '../model/composite.js';
import type { Problem } from '../model/problem.js';
import type { Content, Recipe } from '../model/recipe.js';
import { readHelpers } from '../rollout/helpers.js';
import { rollOut, type Verdict } from '../rollout/index.js';
import { disruptionBy } from '../rollout/support.js';
import { Fetcher, Sources } from '../sources/index.js';
import { fatal } from './fatal.js';
import { lacksMachine, outcomesOf } from './outcomes.js';
import type { Request, Response } from './protocol.js';
import { report } from './reports.js';
import { findSubjects } from './subjects.js';
import { ttlSeconds } from './ttl.js';

export interface Environment {
  readonly now: Date;
  /** `prepare` of content/, which a server may memoise. */
  readonly prepare: (recipe: Recipe) => Content;
}

/** A response, with the reasoning behind it for `preview` to show. */
export interface Explained extends Response {
  readonly verdicts: readonly Verdict[];
  readonly unused: readonly Problem[];
}

export function runFunction(request: Request, environment: Environment): Explained {
  try {
    return handle(request, environment);
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    return { ...fatal('InvalidInput', error.message), verdicts: [], unused: [] };
  }
}

function handle(request: Request, environment: Environment): Explained {
  const now = environment.now.getTime();
  const input = parseInput(request.input);
  const composite = readComposite(request.composite);
  const helpers = readHelpers(request.observed, request.desired);
  const fetcher = new Fetcher({ ...request, local: composite.local });
  const sources = new Sources(input, composite, request.credentials, fetcher);

  const { subjects, machineCount } = findSubjects({
    request,
    input,
    composite,
    sources,
    helpers,
    prepare: environment.prepare,
  });
  const unused = sources.unused(machineCount);

  const mayCompose = subjects.some(
    ({ machine, entry }) => machine.kind.secretKeys ?? disruptionBy(entry.onChange, machine.kind),
  );
  const composesNamespaced =
    (mayCompose && fetcher.provesVersion2()) || composite.local || helpers.provesVersion2;
  const { secretNamespace } = input;
  const rollout = rollOut(subjects, helpers, request.observed, {
    composite,
    now,
    secretNamespace,
    fetcher,
    composesNamespaced,
  });

  return {
    ttlSeconds: ttlSeconds(input.ttl, rollout, now),
    outcomes: outcomesOf(rollout),
    compositeNotReady: rollout.verdicts.some(lacksMachine),
    requirements: fetcher.requirements(),
    ...report(rollout, unused, composite),
    verdicts: rollout.verdicts,
    unused,
  };
}
