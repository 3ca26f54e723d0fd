import { API_GROUP, digest } from '../model/names.js';
import { canonicalText } from '../model/order.js';
import type { Requirements } from '../model/requirements.js';
import { isSet, type Edit, type Json, type Value } from '../model/value.js';
import type { Request } from './protocol.js';

const KEY = `${API_GROUP}/step`;

/**
 * The function's one key in the pipeline context. Crossplane passes the context both to the later steps and to
 * the next call of the same step, so the key says which step wrote it.
 */
export class StepContext {
  readonly #id: string;
  readonly #found: Value;
  readonly #replaysCalls: boolean;

  constructor({ context, input, desired, advertisesCapabilities }: Request) {
    // The calls of one step all get the same input and desired state. A second step gets the first one's output.
    let desiredBytes = 0;
    for (const resource of desired.values()) desiredBytes += resource.size();
    this.#id = digest(canonicalText(input.json() ?? null), String(desiredBytes));
    this.#found = context.at([KEY]);
    this.#replaysCalls = !advertisesCapabilities;
  }

  get followsAnotherStep(): boolean {
    return isSet(this.#found) && this.#found.at(['id']).text() !== this.#id;
  }

  /** What this step's previous call learnt from lists. It is absent in the first call of a reconcile. */
  get answers(): Value {
    return this.#found.at(['answers']);
  }

  /**
   * Before 2.2, Crossplane's response cache takes all calls of one reconcile for the same request. If it kept an answer
   * that asks for something new, it would give that again instead of calling with what was fetched.
   */
  mayBeCached(requirements: Requirements): boolean {
    return !this.#replaysCalls || digestOf(requirements) === this.#found.at(['asked']).text();
  }

  edits(requirements: Requirements, answers: Json): Edit[] {
    const asked = this.#replaysCalls ? digestOf(requirements) : undefined;
    return [{ path: [KEY], value: { id: this.#id, asked, answers } }];
  }
}

/** Undefined when nothing is asked for. */
function digestOf({ resources, extraResources }: Requirements): string | undefined {
  const names = [...resources.keys(), ...extraResources.keys()];
  return names.length > 0 ? digest(...names) : undefined;
}
