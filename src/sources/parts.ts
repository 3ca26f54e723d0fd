import type { Part } from '../input/index.js';
import type { Channel, PerChannel } from '../model/channel.js';
import { formatFieldPath } from '../model/field-path.js';
import { attempt, Problem } from '../model/problem.js';
import type { RecipePart } from '../model/recipe.js';
import type { CompositeDeclarations } from './composite-declarations.js';
import { onlyDeclaration } from './declarations.js';
import type { Machine } from './machine.js';
import { placeOf, type Origin } from './origin.js';
import { Missing, type ReadLog } from './read-log.js';
import type { NamedBytes, SourceReader } from './source-reader.js';
import { type MachineValues, referenceIn } from './values.js';

export interface PartContext {
  readonly machine: Machine;
  readonly reader: SourceReader;
  readonly declared: CompositeDeclarations;
  readonly values: MachineValues;
  readonly log: ReadLog;
  /** The names that the machine's parts have taken so far. */
  readonly names: Set<string>;
  /** Collects the origin of each part that is found. */
  readonly origins: Origin[];
}

const LEFT_OUT = 'that optional part is left out';
/** Every kind that takes network data starts without it, and its guest then uses DHCP. */
const IF_EMPTY: PerChannel<string> = { networkData: 'the machine gets no network data' };
/** What a channel consists of when the input does not list its parts. */
const DEFAULT_PART: Part = { declared: { optional: true }, template: false, ignoreChanges: false };

/** Reads one channel's parts. A part that is missing or faulty is left out, and the log says why. */
export function readParts(
  parts: readonly Part[] | undefined,
  channel: Channel,
  context: PartContext,
): RecipePart[] {
  const found: RecipePart[] = [];
  (parts ?? [DEFAULT_PART]).forEach((part, index) => {
    const read = part.declared
      ? readDeclared(part, channel, context)
      : readFromInput(part, channel, index, context);
    if (!read) return;
    const { origin, bytes, encoding } = read;
    const { file, template, ignoreChanges } = part;
    const name = uniqueName(part.name ?? read.name, context.names);
    found.push({ origin, bytes, encoding, name, file, template, ignoreChanges });
    const perMachine = part.declared
      ? context.machine.declarations.some(({ field }) => field.channel === channel)
      : context.values.dependsOnMachine(part);
    context.origins.push({ ...read.place, part: name, ignoreChanges, perMachine });
  });
  return found;
}

/** Two parts may come from one object. The second is then called `name (2)`. */
function uniqueName(name: string, taken: Set<string>): string {
  let unique = name;
  for (let count = 2; taken.has(unique); count++) unique = `${name} (${count})`;
  taken.add(unique);
  return unique;
}

function readFromInput(
  part: Part,
  channel: Channel,
  index: number,
  context: PartContext,
): NamedBytes | undefined {
  const { reader, values, log } = context;
  const reference = referenceIn(part);
  const { credentialsRef, inline = '' } = part;
  const ifMissing = (reference ?? credentialsRef)?.optional ? LEFT_OUT : undefined;
  if (reference) {
    const id = [channel, reference.kind, reference.namespace, reference.name, reference.key].join('/');
    return log.read(id, ifMissing, () => values.readReference(reference, channel), IF_EMPTY[channel]);
  }
  if (credentialsRef) {
    const id = [channel, 'credentials', credentialsRef.name, credentialsRef.key].join('/');
    return log.read(id, ifMissing, () => reader.credential(credentialsRef, channel), IF_EMPTY[channel]);
  }
  const name = `${channel}[${index}]`;
  const origin = `the input's ${name}.inline`;
  return log.read(origin, undefined, () => ({
    origin,
    name,
    bytes: reader.inline(inline),
    place: placeOf('Inline', name),
  }));
}

function readDeclared(
  part: Part,
  channel: Channel,
  { machine, reader, declared, log }: PartContext,
): NamedBytes | undefined {
  const { optional = false, fieldPath } = part.declared ?? {};
  const under = fieldPath && formatFieldPath(fieldPath);
  const id = `${channel}/declared${under ? `/${under}` : ''}`;
  const source = attempt(() => {
    const declaration = onlyDeclaration(machine.declarations, channel) ?? declared.take(channel, fieldPath);
    return declaration && reader.declaration(declaration);
  });

  if (source === undefined && part === DEFAULT_PART) {
    log.recordUndeclared(id);
    return undefined;
  }
  if (source === undefined) {
    return log.read<NamedBytes>(id, optional ? LEFT_OUT : undefined, () => {
      const example = `${under ?? 'spec'}.${channel.toLowerCase()}SecretRef`;
      throw new Missing(
        'SourceNotFound',
        `neither the XR nor the machine declares ${channel}`,
        `Set ${example} on the XR, and make sure that its XRD has that field`,
      );
    });
  }
  // `declared.optional` only allows nothing to be declared. A declared object must exist, unless its own reference
  // is optional.
  const mayBeMissing = 'kind' in source && source.optional === true;
  const readSource = () => {
    if (source instanceof Problem) throw source;
    return 'kind' in source
      ? reader.object(source, { channel, trusted: false, machineNamespace: machine.namespace })
      : { ...source, name: `declared ${channel}` };
  };
  const read = log.read(id, mayBeMissing ? LEFT_OUT : undefined, readSource, IF_EMPTY[channel]);
  if (read && optional) log.recordOptional(id);
  return read;
}
