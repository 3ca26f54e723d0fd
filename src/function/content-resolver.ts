import { limitWork } from '../content/index.js';
import type { Entry } from '../input/index.js';
import { CHANNELS } from '../model/channel.js';
import { uidOf } from '../model/object.js';
import { attempt, Problem } from '../model/problem.js';
import type { Content, Recipe } from '../model/recipe.js';
import { keysFor, needsReportForKey } from '../rollout/change/identity.js';
import { compositionFacts } from '../rollout/change/versions.js';
import type { DesiredContent, ReconcileContext, UnknownContent } from '../rollout/machine.js';
import { opaqueHash } from '../rollout/store/opaque.js';
import { unsupportedProbe } from '../rollout/turn/cloud-init-job.js';
import { unsupportedOnChange } from '../rollout/change/policy.js';
import { suitedTo } from '../sources/machine.js';
import type { Machine, Resolved, Sources } from '../sources/index.js';

/** Undefined when nothing asks for user data on the machine. */
type Resolution = DesiredContent | UnknownContent | undefined;

/** Bounds one request's memory, since a template is filled once for each machine. */
const MAX_PREPARED_MIB = 32;
const TOO_MUCH = new Problem(
  'TooLarge',
  `the XR's other machines have used up the limit of ${MAX_PREPARED_MIB} MiB on content that differs between them. Compose fewer in one XR.`,
);
const NO_KEY_YET = new Problem(
  'Pending',
  "it waits for the XR's Secret userdata-report, whose UID hides its hash.",
);

/** Resolves each machine's content. Machines that must get the same content share the work and the result. */
export class ContentResolver {
  readonly #prepared = new Map<Resolved, DesiredContent | Problem>();
  #preparedBytes = 0;
  readonly #prepareContent: (recipe: Recipe) => Content;

  constructor(
    private readonly sources: Sources,
    prepare: (recipe: Recipe) => Content,
    private readonly xr: Pick<ReconcileContext, 'composite' | 'own' | 'composesNamespaced'>,
  ) {
    this.#prepareContent = limitWork(prepare);
  }

  /** Also gives the machine in the form that suits that content. */
  resolve<M extends Machine>(machine: M, entry: Entry | undefined): [M, Resolution] {
    const desired = this.#resolve(machine, entry);
    const suited = desired?.status === 'Resolved' ? suitedTo(machine, desired.content) : machine;
    return [suited, suited.kind.carriers === machine.kind.carriers ? desired : this.#resolve(suited, entry)];
  }

  #resolve(machine: Machine, entry: Entry | undefined): Resolution {
    const found = this.#find(machine, entry);
    if (!(found instanceof Problem)) return found;
    return { status: found.reason === 'Pending' ? 'NotFetched' : 'Failed', problem: found };
  }

  #find(machine: Machine, entry: Entry | undefined): DesiredContent | Problem | undefined {
    const resolved = this.sources.resolve(machine, entry);
    if (resolved instanceof Problem) return resolved;
    if (!resolved || !entry) return undefined;
    const { unsupported } = machine.layout;
    if (unsupported) return new Problem('Unsupported', `it cannot take user data, because ${unsupported}.`);
    const { composite, own, composesNamespaced } = this.xr;
    const refused = unsupportedOnChange(machine.kind, entry.onChange);
    if (refused) return refused;
    if (needsReportForKey(machine.kind, entry) && !own.report && !composite.local && composesNamespaced())
      return NO_KEY_YET;
    const prepared =
      this.#prepared.get(resolved) ??
      this.prepare(machine, resolved, compositionFacts(entry, resolved, composite));
    this.#prepared.set(resolved, prepared);
    return prepared instanceof Problem
      ? prepared
      : (unsupportedProbe(machine.kind, entry, prepared.content) ?? prepared);
  }

  readonly prepare: ReconcileContext['prepare'] = ({ kind }, resolved, composition) => {
    if (this.#preparedBytes >= MAX_PREPARED_MIB * 2 ** 20) return TOO_MUCH;

    const content = attempt(() => this.#prepareContent(resolved.recipe));
    if (content instanceof Problem) return content;
    for (const channel of CHANNELS) this.#preparedBytes += content.payloads[channel]?.plain.length ?? 0;
    const { report } = this.xr.own;
    const keys = keysFor(kind, resolved.origins, report && uidOf(report));
    const hash = opaqueHash(content.hash, keys.key);
    return { status: 'Resolved', content, hash, composition, ...resolved, ...keys };
  };
}
