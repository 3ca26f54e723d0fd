import { valuesInName } from '../input/entry-sources.js';
import type { Part, TemplateValue } from '../input/index.js';
import { objectName } from '../input/scalars.js';
import { asBuffer } from '../model/bytes.js';
import type { Channel } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import type { Memo } from '../model/memo.js';
import { Problem } from '../model/problem.js';
import type { RecipeValue } from '../model/recipe.js';
import type { Json } from '../model/value.js';
import type { ObjectReference } from './declarations.js';
import { bytesOf, readField, readFromMachine, type ValueBytes } from './field-values.js';
import type { Machine } from './machine.js';
import type { ObservedMachines } from './observed-field.js';
import { placeOf, type PlacedBytes } from './origin.js';
import type { NotFetched, ReadLog } from './read-log.js';
import type { NamedBytes, SourceReader } from './source-reader.js';

export interface ValueContext {
  readonly machine: Machine;
  readonly composite: Composite;
  readonly observedMachine: ObservedMachines;
  readonly reader: SourceReader;
  readonly log: ReadLog;
  /** What all of the request's machines have read so far, by what the input says to read. */
  readonly shared: Memo<unknown, ValueBytes>;
}

type PlacedValue = RecipeValue & PlacedBytes;

const MAX_NAME_LENGTH = 253;

/** The Secret or ConfigMap that a part or value of the input names, if it names one. */
export function referenceIn({
  secretRef,
  configMapRef,
}: Pick<Part, 'secretRef' | 'configMapRef'>): ObjectReference | undefined {
  if (secretRef) return { ...secretRef, kind: 'Secret' };
  return configMapRef && { ...configMapRef, kind: 'ConfigMap' };
}

/** One machine's values. Each is read only when something uses it. */
export class MachineValues {
  readonly #read = new Map<string, PlacedValue | undefined>();

  constructor(
    private readonly definitions: Readonly<Record<string, TemplateValue>>,
    private readonly context: ValueContext,
  ) {}

  /** Reads the values whose names `isUsed` accepts, and leaves the others alone. */
  readUsed(isUsed: (name: string) => boolean): Map<string, PlacedValue> {
    const values = new Map<string, PlacedValue>();
    for (const name of Object.keys(this.definitions).sort()) {
      const value = isUsed(name) ? this.#get(name) : undefined;
      if (value) values.set(name, value);
    }
    for (const name of Object.keys(this.definitions)) {
      if (!this.#read.has(name)) this.context.log.recordUnused(idOf(name));
    }
    return values;
  }

  /** Whether the machine decides which object or field a part or a value is read from. */
  dependsOnMachine(
    source: Pick<TemplateValue, 'secretRef' | 'configMapRef' | 'fromResourceFieldPath'>,
  ): boolean {
    const name = referenceIn(source)?.name;
    if (name === undefined) return source.fromResourceFieldPath !== undefined;
    return (
      name.includes('((machine.') ||
      valuesInName(name).some((used) => this.definitions[used]?.fromResourceFieldPath !== undefined)
    );
  }

  /** Asks Crossplane for every value's Secret or ConfigMap. Whatever goes wrong is left for `readUsed` to report. */
  prefetch(quietLog: ReadLog): void {
    const values = new MachineValues(this.definitions, { ...this.context, log: quietLog });
    values.readUsed((name) => referenceIn(this.definitions[name] ?? {}) !== undefined);
  }

  /** Reads a reference from the input. Undefined if a value in its name is missing, which the log then explains. */
  readReference(
    reference: ObjectReference,
    channel: Channel | undefined,
  ): NamedBytes | NotFetched | undefined {
    const { machine, reader } = this.context;
    const machineNamespace = machine.namespace;
    if (!reference.name.includes('(('))
      return reader.object(reference, { channel, trusted: true, machineNamespace });

    const name = this.#fillName(reference);
    if (name === undefined) return undefined;
    // With a name from the XR, a tenant could pick any Secret in the namespace, so the guard applies.
    const trusted = this.#isChosenByInput(reference);
    return reader.object({ ...reference, name }, { channel, trusted, machineNamespace });
  }

  #isChosenByInput({ name }: ObjectReference): boolean {
    return valuesInName(name).every((used) => this.definitions[used]?.value !== undefined);
  }

  #fillName({ kind, name: written }: ObjectReference): string | undefined {
    if (
      valuesInName(written)
        .map((name) => this.#get(name))
        .includes(undefined)
    )
      return undefined;
    const name = written.replace(/\(\((?:machine\.name|values\.([\w-]+))\)\)/g, (_, used?: string) => {
      const value = used === undefined ? undefined : this.#get(used);
      return value
        ? asBuffer(value.bytes).toString('utf8', 0, MAX_NAME_LENGTH + 1)
        : this.context.machine.name;
    });
    if (objectName.safeParse(name).success) return name;
    throw new Problem(
      'InvalidSource',
      `the ${kind} name ${written} is not valid once it is filled in. A name has only lower-case letters, digits, "-" and ".".`,
    );
  }

  #get(name: string): PlacedValue | undefined {
    const definition = this.definitions[name];
    if (definition && !this.#read.has(name)) this.#read.set(name, this.#readValue(name, definition));
    return this.#read.get(name);
  }

  #readValue(name: string, definition: TemplateValue): PlacedValue | undefined {
    const { log } = this.context;
    const origin = `the value ${name}`;
    const fallback = definition.default ?? (referenceIn(definition)?.optional ? '' : undefined);
    const effect = definition.default === undefined ? 'is empty' : 'takes its default';
    const ifMissing = fallback === undefined ? undefined : `${origin} ${effect}`;
    const id = idOf(name);
    const read =
      log.read(id, ifMissing, () => this.#readSource(name, definition)) ??
      (log.isAbsent(id) ? this.#literal(name, fallback ?? '') : undefined);
    return read && { ...read, ignoreChanges: definition.ignoreChanges };
  }

  #readSource(name: string, definition: TemplateValue): ValueBytes | NotFetched | undefined {
    const { machine, composite, observedMachine, shared } = this.context;
    const { fromMachine, fromResourceFieldPath, fromCompositeFieldPath, value = '' } = definition;
    const reference = referenceIn(definition);
    if (reference) {
      const read = this.readReference(reference, undefined);
      // Whoever may write an XR can usually write the objects in its namespace too.
      const isElsewhere = reference.namespace !== undefined && reference.namespace !== composite.home;
      return read && { ...read, isTrusted: isElsewhere && this.#isChosenByInput(reference) };
    }
    if (fromMachine)
      return shared.get(fromMachine, () =>
        readFromMachine(fromMachine.name, fromMachine.fieldPath, observedMachine),
      );
    if (fromResourceFieldPath)
      return readField(
        'the machine',
        machine.body,
        fromResourceFieldPath,
        placeOf('Machine', fromResourceFieldPath),
      );
    if (fromCompositeFieldPath) {
      // By its ID, because many values and entries can name one field.
      const place = placeOf('Composite', fromCompositeFieldPath);
      return shared.get(place.id, () => readField('the XR', composite.body, fromCompositeFieldPath, place));
    }
    return this.#literal(name, value);
  }

  #literal(name: string, json: Json): ValueBytes {
    const origin = `the value ${name}`;
    const place = placeOf('Inline', idOf(name));
    const { reader, shared } = this.context;
    const read =
      typeof json === 'object'
        ? shared.get(json, () => bytesOf(origin, place, json))
        : { bytes: reader.inline(String(json)) };
    return { ...read, origin, place, isTrusted: true };
  }
}

/** Stored on machines, in `had`. */
function idOf(name: string): string {
  return `values.${name}`;
}
