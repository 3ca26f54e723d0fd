import { limitWork } from '../content/index.js';
import type { Entry } from '../input/index.js';
import { CHANNELS } from '../model/channel.js';
import { attempt, Problem } from '../model/problem.js';
import type { Content, Recipe } from '../model/recipe.js';
import type { DesiredContent, UnknownContent } from '../rollout/machine.js';
import { unsupportedOnChange } from '../rollout/change/policy.js';
import type { Machine, Resolved, Sources } from '../sources/index.js';

/** Undefined when nothing asks for user data on the machine. */
type Resolution = DesiredContent | UnknownContent | undefined;

/** Bounds one request's memory, since a template is filled once for each machine. */
const MAX_PREPARED_MIB = 32;
const TOO_MUCH = new Problem(
  'TooLarge',
  `the XR's other machines have used up the limit of ${MAX_PREPARED_MIB} MiB on content that differs between them. Compose fewer in one XR.`,
);

/** Resolves each machine's content. Machines that must get the same content share the work and the result. */
export class ContentResolver {
  readonly #prepared = new Map<Resolved, DesiredContent | Problem>();
  #preparedBytes = 0;
  private readonly prepare: (recipe: Recipe) => Content;

  constructor(
    private readonly sources: Sources,
    prepare: (recipe: Recipe) => Content,
  ) {
    this.prepare = limitWork(prepare);
  }

  /** Also gives the machine with the form of its kind that suits the content, since that can decide the field. */
  resolve<M extends Machine>(machine: M, entry: Entry | undefined): [M, Resolution] {
    const desired = this.#resolve(machine, entry);
    const payloads = desired?.status === 'Resolved' ? desired.content.payloads : undefined;
    const kind = payloads && machine.kind.forContent?.(machine.body, payloads);
    if (!kind) return [machine, desired];
    const suited = { ...machine, kind, layout: kind.layout(machine.body) };
    return [suited, kind.carriers === machine.kind.carriers ? desired : this.#resolve(suited, entry)];
  }

  #resolve(machine: Machine, entry: Entry | undefined): Resolution {
    const found = this.#find(machine, entry);
    if (!(found instanceof Problem)) return found;
    return { status: found.reason === 'Pending' ? 'NotFetched' : 'Failed', problem: found };
  }

  #find(machine: Machine, entry: Entry | undefined): DesiredContent | Problem | undefined {
    const resolved = this.sources.resolve(machine, entry);
    if (resolved === undefined || resolved instanceof Problem) return resolved;
    const { unsupported } = machine.layout;
    if (unsupported) return new Problem('Unsupported', `it cannot take user data, because ${unsupported}.`);
    const refused = entry && unsupportedOnChange(machine.kind, entry.onChange);
    if (refused) return refused;
    const prepared = this.#prepared.get(resolved) ?? this.#prepare(resolved);
    this.#prepared.set(resolved, prepared);
    return prepared;
  }

  #prepare(resolved: Resolved): DesiredContent | Problem {
    if (this.#preparedBytes >= MAX_PREPARED_MIB * 2 ** 20) return TOO_MUCH;

    const content = attempt(() => this.prepare(resolved.recipe));
    if (content instanceof Problem) return content;
    for (const channel of CHANNELS) this.#preparedBytes += content.payloads[channel]?.plain.length ?? 0;
    return { ...resolved, status: 'Resolved', content };
  }
}
