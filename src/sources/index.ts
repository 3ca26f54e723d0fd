import { PlaceholderScanner } from '../content/index.js';
import type { Entry, Input, Part } from '../input/index.js';
import { SECRET_LIMIT, type Kind } from '../kinds/index.js';
import { CHANNELS, type Channel, type PerChannel } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { Memo } from '../model/memo.js';
import { attempt, Problem } from '../model/problem.js';
import type { Recipe, RecipePart, SourceBytes } from '../model/recipe.js';
import type { Value } from '../model/value.js';
import { CompositeDeclarations } from './composite-declarations.js';
import { declarationsIn, describe, readDeclaration } from './declarations.js';
import type { Fetcher } from './fetcher.js';
import type { ValueBytes } from './field-values.js';
import { ReadLog, type OptionalSources } from './read-log.js';
import { namespaceFor, type Machine } from './machine.js';
import type { ObservedMachines } from './observed-field.js';
import type { Origin } from './origin.js';
import { readParts } from './parts.js';
import { SourceReader, type Credentials } from './source-reader.js';
import { MachineValues, referenceIn } from './values.js';

export { Fetcher, type ObjectAddress } from './fetcher.js';
export { reachesUserData, type ObservedMachine, type ObservedMachines } from './observed-field.js';
export type { Origin } from './origin.js';
export type { OptionalSources } from './read-log.js';
export { readMachine, type Machine } from './machine.js';

const MAX_PARTS = 64;
const MAX_VALUES = 256;

export interface Resolved {
  readonly recipe: Recipe;
  readonly presence: OptionalSources;
  /** One for each part, in order, and then one for each value that the parts use. */
  readonly origins: readonly Origin[];
}

type Resolution = Resolved | Problem | undefined;

/** Machines that declare nothing themselves, and have the same entry, kind and namespace. */
interface Group {
  readonly first: Resolution;
  /** Each of them has sources of its own, so `first` says nothing about the others. */
  readonly differs: boolean;
}

/** Reads the sources of each machine's content, for one request. */
export class Sources {
  readonly #reader: SourceReader;
  readonly #declared: CompositeDeclarations;
  readonly #scanner = new PlaceholderScanner();
  readonly #values = new Memo<unknown, ValueBytes>();
  readonly #usedNames = new Memo<readonly string[], ReadonlySet<string>>();
  readonly #groups = new Memo<Entry, Memo<Kind, Map<string | undefined, Group>>>();

  constructor(
    input: Input,
    private readonly composite: Composite,
    credentials: Credentials,
    fetcher: Fetcher,
    private readonly observedMachine: ObservedMachines = () => undefined,
  ) {
    this.#reader = new SourceReader(input, composite, credentials, fetcher);
    this.#declared = new CompositeDeclarations(composite.body);
  }

  /**
   * Undefined when nothing asks for user data on this machine. Machines that must get the same content get the same
   * object, so that it can be prepared once.
   */
  resolve(machine: Machine, entry: Entry | undefined): Resolution {
    if (entry === undefined) return unmatched(machine);
    if (machine.declarations.length > 0) return this.#read(machine, entry);

    const { kind, namespace } = machine;
    const byNamespace = this.#groups.get(entry, () => new Memo()).get(kind, () => new Map());
    const group = byNamespace.get(namespace);
    if (!group) {
      const first = this.#read(machine, entry);
      byNamespace.set(namespace, { first, differs: readsMachine(entry) });
      return first;
    }
    const { first, differs } = group;
    if (differs) return this.#read(machine, entry);
    if (first === undefined || first instanceof Problem || first.recipe.machineName === '') return first;
    return { ...first, recipe: { ...first.recipe, machineName: machine.name } };
  }

  #read(machine: Machine, entry: Entry): Resolution {
    const tooMany = countProblem(entry);
    if (tooMany) return tooMany;

    const log = new ReadLog();
    const { observedMachine, composite } = this;
    const reader = this.#reader;
    const values = new MachineValues(entry.values ?? {}, {
      machine,
      composite,
      observedMachine,
      reader,
      log,
      shared: this.#values,
    });
    const origins: Origin[] = [];
    const context = {
      machine,
      reader,
      declared: this.#declared,
      values,
      log,
      origins,
      names: new Set<string>(),
    };
    const parts = {
      userData: readParts(entry.userData, 'userData', context),
      customData: readParts(entry.customData, 'customData', context),
      networkData: readParts(entry.networkData, 'networkData', context),
    };
    if (log.isEmpty && CHANNELS.every((channel) => entry[channel] === undefined)) return undefined;

    // Crossplane allows six calls in a reconcile, and a rollout needs most of them. Waiting to see which values a
    // fetched template uses would take one more, so until the template arrives, all of them are asked for.
    if (log.awaitsFetch && allParts(entry).some((part) => part.template && part.inline === undefined)) {
      values.prefetch(new ReadLog());
    }
    const isUsed = this.#usageOf(parts, entry);
    const usedValues = values.readUsed((name) => isUsed(`values.${name}`));
    for (const [value, { place, ignoreChanges }] of usedValues) {
      const perMachine = values.dependsOnMachine(entry.values?.[value] ?? {});
      origins.push({ ...place, value, ignoreChanges, perMachine });
    }

    const { carriers, secretKeys, title } = machine.kind;
    for (const channel of CHANNELS) {
      const [part] = parts[channel];
      if (part && !carriers[channel]) {
        log.fail(
          new Problem(
            'Unsupported',
            `${title} has no place for ${channel}, which ${part.origin} holds. Set ${channel}: [] for this machine in the input.`,
          ),
        );
      }
    }
    const recipe: Recipe = {
      parts,
      carriers,
      maxTotalBytes: secretKeys && SECRET_LIMIT.bytes,
      values: usedValues,
      machineName: isUsed('machine.name') ? machine.name : '',
      format: entry.format,
      compression: entry.compression,
      checks: entry.checks,
      failFast: entry.hooks?.verify !== undefined,
    };
    return log.problem() ?? { recipe, presence: log, origins };
  }

  /** Tells whether any of the parts has a placeholder with a given name. */
  #usageOf(parts: Record<Channel, RecipePart[]>, { format }: Entry): (name: string) => boolean {
    const lists = CHANNELS.flatMap((channel) =>
      parts[channel].map((part) => this.#scanner.namesIn(part, channel, format)),
    );
    const sets = lists.map((names) => names && this.#usedNames.get(names, () => new Set(names)));
    return (name) => sets.some((names) => names?.has(name) ?? true);
  }

  /** The user data that a live machine's provider reads from its spec, for a machine that the function did not create. */
  installed({ kind }: Machine, observed: Value): PerChannel<SourceBytes> | Problem {
    const declarations = declarationsIn('machine', observed, kind.layout(observed).fields);
    const read = (channel: Channel) => {
      const declaration = declarations.find(({ field }) => field.channel === channel && !field.unread);
      const source = declaration && readDeclaration(declaration);
      if (source === undefined || !('kind' in source)) return source;
      const found = this.#reader.asProvider(source, namespaceFor(observed, kind, this.composite));
      return found && 'notFetched' in found ? new Problem('Pending', found.notFetched) : found;
    };
    const found = CHANNELS.map((channel) => [channel, attempt(() => read(channel))] as const);
    const problem = found.map(([, sourced]) => sourced).find((sourced) => sourced instanceof Problem);
    return problem ?? Object.fromEntries(found);
  }

  /** The channels that the XR declares. */
  get declaredChannels(): Channel[] {
    return this.#declared.channels;
  }

  /** The XR's declarations that no machine uses. Call it after every machine has been resolved. */
  unused(machineCount: number): Problem[] {
    const cause =
      machineCount === 0
        ? 'No earlier step composed a machine of a known kind: put this step after the steps that compose them.'
        : 'Either each machine declares its own, or its entry in the input has no declared part, or it is composed by a later step.';
    return this.#declared
      .unused()
      .map((declaration) => new Problem('Unused', `No machine uses ${describe(declaration)}. ${cause}`));
  }
}

/** Whether the machine decides which object, or which field's value, one of the entry's sources is. */
function readsMachine(entry: Entry): boolean {
  const values = Object.values(entry.values ?? {});
  return (
    values.some((value) => value.fromResourceFieldPath !== undefined) ||
    [...allParts(entry), ...values].some((source) => referenceIn(source)?.name.includes('((machine.'))
  );
}

function allParts({ userData = [], customData = [], networkData = [] }: Entry): Part[] {
  return [...userData, ...customData, ...networkData];
}

function unmatched(machine: Machine): Problem | undefined {
  const stray = machine.declarations.find(({ field }) => machine.extraFields.includes(field));
  return (
    stray &&
    new Problem(
      'Unused',
      `${describe(stray)} is read only by this function, and no entry of machines matches. Add an entry, or remove the field.`,
    )
  );
}

function countProblem(entry: Entry): Problem | undefined {
  const parts = allParts(entry).length;
  const values = Object.keys(entry.values ?? {}).length;
  if (parts > MAX_PARTS)
    return new Problem('TooLarge', `it has ${parts} parts, and the limit is ${MAX_PARTS}.`);
  if (values > MAX_VALUES)
    return new Problem('TooLarge', `it has ${values} values, and the limit is ${MAX_VALUES}.`);
  return undefined;
}
