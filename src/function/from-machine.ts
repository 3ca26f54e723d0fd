// Values that one machine reads from another.
import { COULD_LOOP, valuesThatCouldLoop } from '../input/entry-rules.js';
import { InvalidInput, type Input } from '../input/index.js';
import type { Kind } from '../kinds/index.js';
import { isTerminating } from '../model/object.js';
import type { Value } from '../model/value.js';
import type { ManagedMachine } from '../rollout/machine.js';
import type { ObservedMachines } from '../sources/index.js';
import type { Request } from './protocol.js';

/** The machines that a `fromMachine` value may read. */
export function liveMachines(
  all: Request['observed'],
  findKind: (resource: Value) => Kind | undefined,
): ObservedMachines {
  return (name) => {
    const observed = all.get(name);
    const kind = observed && !isTerminating(observed) ? findKind(observed) : undefined;
    return observed && kind && { observed, kind };
  };
}

/** The schema can check `fromMachine` against `after` only by name. Here each machine's real entry is known. */
export function checkFromMachine(machines: readonly ManagedMachine[], input: Input): void {
  for (const [index, entry] of (input.machines ?? []).entries()) {
    const goesFirst = (name: string) => {
      const other = machines.find((machine) => machine.name === name)?.entry;
      return !other || (other.name !== undefined && entry.after?.includes(other.name) === true);
    };
    const [name] = valuesThatCouldLoop(entry, goesFirst);
    if (name !== undefined) throw new InvalidInput(`machines[${index}].values.${name} ${COULD_LOOP}`);
  }
}
