import { Memo } from '../model/memo.js';
import { digest } from '../model/names.js';
import { groupOf, kindOf, nameOf, namespaceOf } from '../model/object.js';
import { sortedByKey } from '../model/order.js';
import type { Answers, Requirements, Selector } from '../model/requirements.js';
import type { Value } from '../model/value.js';

export interface ObjectAddress {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

/** `NotFetched` means that Crossplane has not answered the requirement yet. */
export type Lookup =
  { readonly status: 'Found'; readonly object: Value } | { readonly status: 'NotFound' | 'NotFetched' };

type Labels = Readonly<Record<string, string>>;

export interface Engine {
  readonly answers: Answers;
  readonly advertisesCapabilities: boolean;
  readonly local: boolean;
}

/** Crossplane 2.0 and 2.1 advertise no capabilities, but unlike 1.x they answer this, if only with "not found". */
const PROBE: ObjectAddress = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  namespace: 'default',
  name: 'function-userdata-version-probe',
};

/**
 * Reads the resources that Crossplane has fetched. Whatever a call looks up becomes a requirement of its
 * response, in the field of the protocol that this version of Crossplane answers.
 */
export class Fetcher {
  readonly #asked = new Map<string, Selector>();
  /** One list by labels can answer a look-up for each machine. */
  readonly #indexed = new Memo<string, ReadonlyMap<string, Value> | undefined>();
  #wantsProof = false;

  constructor(private readonly engine: Engine) {}

  /** With labels, the object is picked out of a list, which is the only way that works on Crossplane 1.x. */
  lookup(address: ObjectAddress, labels?: Labels): Lookup {
    const { apiVersion, kind, namespace, name } = address;
    const match = labels ? { labels: Object.fromEntries(sortedByKey(Object.entries(labels))) } : { name };
    const selector = { apiVersion, kind, namespace, match };
    const requirement = requirementName(selector);
    this.#asked.set(requirement, selector);
    const objects = this.#indexed.get(requirement, () => byAddress(this.answerTo(selector, requirement)));
    if (objects === undefined) return { status: 'NotFetched' };
    // An answer can span namespaces, or be to an earlier question.
    const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
    const found = objects.get(JSON.stringify([group, kind, namespace, name]));
    return found ? { status: 'Found', object: found } : { status: 'NotFound' };
  }

  /** Whether the request shows Crossplane 2.0 or later. If it does not, the next request will if it can. */
  provesVersion2(): boolean {
    this.#wantsProof = true;
    return this.engine.advertisesCapabilities || this.engine.answers.required.size > 0;
  }

  requirements(): Requirements {
    const { advertisesCapabilities, local } = this.engine;
    const byName = (selector: Selector) => 'name' in selector.match;
    if (this.#wantsProof && !advertisesCapabilities && !local && ![...this.#asked.values()].some(byName)) {
      this.lookup(PROBE);
    }
    const asked = sortedByKey(this.#asked);
    if (advertisesCapabilities) return { resources: new Map(asked), extraResources: new Map() };
    // On 1.x a namespaced object asked for by name in extra_resources fails the whole XR.
    return {
      resources: new Map(asked.filter(([, selector]) => local || byName(selector))),
      extraResources: new Map(asked.filter(([, selector]) => local || !byName(selector))),
    };
  }

  /** What Crossplane has answered to a selector, without requiring it again. Undefined if it has not. */
  answerTo(selector: Selector, name = requirementName(selector)): readonly Value[] | undefined {
    const required = this.engine.answers.required.get(name);
    const extra = this.engine.answers.extra.get(name);
    return required && extra ? [...required, ...extra] : (required ?? extra);
  }

  /** Puts a selector in the response's requirements, and returns what Crossplane has answered so far. */
  require(selector: Selector): readonly Value[] | undefined {
    const name = requirementName(selector);
    this.#asked.set(name, selector);
    return this.answerTo(selector, name);
  }
}

/** If an object is listed twice, the first is used. */
function byAddress(objects: readonly Value[] | undefined): Map<string, Value> | undefined {
  const addressOf = (it: Value) => JSON.stringify([groupOf(it), kindOf(it), namespaceOf(it), nameOf(it)]);
  return objects && new Map(objects.toReversed().map((it) => [addressOf(it), it]));
}

function requirementName({ apiVersion, kind, namespace = '', match }: Selector): string {
  const which = 'name' in match ? match.name : `labels:${digest(JSON.stringify(match.labels))}`;
  return `userdata/${apiVersion}/${kind}/${namespace}/${which}`;
}
