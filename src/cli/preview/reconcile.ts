import { prepare } from '../../content/index.js';
import { runFunction, type Explained } from '../../function/index.js';
import { manifestOf } from '../../kinds/index.js';
import type { PerChannel } from '../../model/channel.js';
import { readComposite } from '../../model/composite.js';
import { jsonValue, withEdits } from '../../model/json-value.js';
import { kindOf, nameOf } from '../../model/object.js';
import { attempt, Problem } from '../../model/problem.js';
import type { SourceBytes } from '../../model/recipe.js';
import type { Answers } from '../../model/requirements.js';
import type { Value } from '../../model/value.js';
import { Fetcher, type Machine, Sources } from '../../sources/index.js';
import { dataObject } from '../../sources/keys.js';
import { beforeThisStep } from './rendered.js';
import { answerRequirements, select } from './requirements.js';
import type { Setup } from './setup.js';

const STAND_IN_XR = { apiVersion: 'example.org/v1', kind: 'XPreview', metadata: { name: 'preview' } };

/** Gives the setup that the function's step would see, and its response. */
export function previewSetup(given: Setup, now: Date): { setup: Setup; response: Explained } {
  const run = (undoes: (name: string) => boolean) => {
    const desired = [...given.desired].map(
      ([name, body]) => [name, undoes(name) ? beforeThisStep(body, given.findKind(body)) : body] as const,
    );
    const setup = { ...given, desired: new Map(desired) };
    return { setup, response: reconcile(setup, now) };
  };
  const first = run(() => true);
  // Where the files declare nothing for a machine that was rendered, the content that it has is all there is to show.
  const managed = new Set(first.response.machines.map(({ machine }) => machine.name));
  const isLost = [...given.desired].some(
    ([name, body]) => !managed.has(name) && first.setup.desired.get(name) !== body,
  );
  return isLost ? run((name) => managed.has(name)) : first;
}

/** Runs the function's real handler for one reconcile. */
function reconcile(setup: Setup, now: Date): Explained {
  const request = {
    input: setup.input,
    composite: compositeOf(setup),
    observed: setup.observed,
    desired: setup.desired,
    credentials: credentialsOf(setup),
    advertisesCapabilities: true,
    passThroughBytes: [...setup.desired.values()].reduce((sum, body) => sum + body.size(), 0),
  };
  let context = jsonValue(undefined);
  const call = (answers: Answers) => {
    const response = runFunction({ ...request, answers, context }, { now, prepare });
    context = withEdits(context, response.contextEdits ?? []);
    return response;
  };
  // The files hold the sources as they will be, and --observed may hold them as they are.
  return answerRequirements(call, setup.sources, setup.live);
}

/** What a live machine's provider reads from its spec, or from the Secret that the spec names. */
export function installedContent(
  setup: Setup,
  machine: Machine,
  live: Value,
): PerChannel<SourceBytes> | Problem {
  const composite = readComposite(compositeOf(setup));
  const call = (answers: Answers) => {
    const fetcher = new Fetcher({ answers, advertisesCapabilities: true, local: true });
    const installed = new Sources(setup.parsedInput, composite, new Map(), fetcher).installed(machine, live);
    return { installed, requirements: fetcher.requirements() };
  };
  // The Secret of a machine inside an Object is inside an Object too.
  return answerRequirements(call, setup.live.map(manifestOf), []).installed;
}

/** Without a creationTimestamp the handler takes it for a local render, and waits for no second reconcile. */
function compositeOf({ xr }: Setup): Value {
  return withEdits(xr ?? jsonValue(STAND_IN_XR), [
    { path: ['metadata', 'creationTimestamp'], value: undefined },
  ]);
}

/** Without a Composition to say which Secret is which, each stands for the credentials of its own name. */
function credentialsOf({ sources, live, pipeline }: Setup) {
  const listed = pipeline?.step?.at(['credentials']).items() ?? [];
  const named = listed.map((item) => {
    const text = (...path: string[]) => item.at(path).text();
    const match = { name: text('secretRef', 'name') ?? '' };
    const selector = { apiVersion: 'v1', kind: 'Secret', namespace: text('secretRef', 'namespace'), match };
    return { name: text('name') ?? '', secret: select(sources, selector)[0] ?? select(live, selector)[0] };
  });
  const secrets = [...live, ...sources].filter((it) => kindOf(it) === 'Secret');
  const offered = listed.length > 0 ? named : secrets.map((secret) => ({ name: nameOf(secret), secret }));
  return new Map(offered.flatMap(({ name, secret }) => (secret ? [[name, dataOf(secret)] as const] : [])));
}

function dataOf(secret: Value): Map<string, Uint8Array> {
  const store = dataObject(secret, 'Secret', nameOf(secret));
  return new Map(
    store.keys.flatMap((key) => {
      const bytes = attempt(() => store.read(key));
      return bytes === undefined || bytes instanceof Problem ? [] : [[key, bytes] as const];
    }),
  );
}
