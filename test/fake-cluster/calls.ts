// Ways to call the handler in this process.
import { prepare } from '../../src/content/index.js';
import { runFunction } from '../../src/function/index.js';
import { jsonValue, withEdits } from '../../src/model/json-value.js';
import type { Selector } from '../../src/model/requirements.js';
import type { Edit, Value } from '../../src/model/value.js';
import { cachePrepare } from '../../src/server/content-cache.js';
import { decodeRequest, encodeResponse } from '../../src/server/wire/index.js';
import { decodeResponse, encodeRequest } from '../support/wire.js';
import type { Body, PlainRequest, PlainResource, PlainResponse } from '../support/wire.js';

export type Call = (request: PlainRequest, now: number) => PlainResponse;

const cachedPrepare = cachePrepare(prepare);

export const callOverWire: Call = (plain, now) => {
  const decoded = decodeRequest(encodeRequest(plain));
  const response = runFunction(decoded.request, { now: new Date(now), prepare: cachedPrepare });
  return decodeResponse(encodeResponse(decoded, response));
};

const copied = new WeakMap<Body, Value>();

function valueFor(body: Body | undefined): Value {
  if (body && !copied.has(body)) copied.set(body, jsonValue(body));
  return body ? copied.get(body) : jsonValue(undefined);
}

const mapOf = <A, B>(record: Record<string, A> = {}, map: (item: A) => B) =>
  new Map(Object.entries(record).map(([key, item]) => [key, map(item)]));

/** Several times faster, since it encodes nothing and copies each object once. For that, no caller may change an object in place. */
export const callDirectly: Call = (plain, now) => {
  const bodies = (resources?: Record<string, PlainResource>) =>
    mapOf(resources, (it) => valueFor(it.resource));
  const answers = (lists?: Record<string, Body[]>) => mapOf(lists, (items) => items.map(valueFor));
  const desired = bodies(plain.desired.resources);
  const context = valueFor(plain.context);
  const response = runFunction(
    {
      input: valueFor(plain.input),
      composite: valueFor(plain.observed.composite.resource),
      observed: bodies(plain.observed.resources),
      desired,
      context,
      passThroughBytes: [...desired.values()].reduce((sum, body) => sum + body.size(), context.size()),
      answers: { required: answers(plain.requiredResources), extra: answers(plain.extraResources) },
      credentials: new Map(),
      advertisesCapabilities: plain.capabilities,
    },
    { now: new Date(now), prepare: cachedPrepare },
  );

  const resources = { ...plain.desired.resources };
  for (const [name, change] of response.resources) {
    if (change.action === 'omit') delete resources[name];
    else {
      const base = change.action === 'add' ? jsonValue(change.body) : desired.get(name);
      const body = withEdits(base, change.edits ?? []);
      resources[name] = { resource: body.json() as Body };
    }
  }
  const edited = (body: Body | undefined, edits: readonly Edit[] = []) =>
    edits.length > 0 ? withEdits(valueFor(body), edits).json() : body;
  const composite = edited(plain.desired.composite?.resource, response.compositeEdits);
  return {
    ...response,
    context: edited(plain.context, response.contextEdits),
    desired: { ...(composite && { composite: { resource: composite } }), resources },
    requirements: {
      resources: plainSelectors(response.requirements.resources),
      extraResources: plainSelectors(response.requirements.extraResources),
    },
  } as unknown as PlainResponse;
};

function plainSelectors(selectors: ReadonlyMap<string, Selector>) {
  const plain = ({ match, ...type }: Selector) => ({
    ...type,
    ...('name' in match ? { matchName: match.name } : { matchLabels: match.labels }),
  });
  return Object.fromEntries([...selectors].map(([name, selector]) => [name, plain(selector)]));
}
