// Disks and network interfaces that a machine is given, and that the cloud would delete along with it.
import { isSet, type Value } from '../model/value.js';
import { atProvider, forProvider, initProvider } from './managed-resource.js';

/** A block of a machine's parameters that may name something which existed before the machine. */
export interface ExistingPart {
  /** The parameter that holds the block, or a list of such blocks. */
  readonly block: string;
  /** Whether the block names something that exists, and does not describe something to create. */
  readonly exists: (block: Value) => boolean;
  /** The block's field that says whether the part is deleted with the machine. */
  readonly flag: string;
  readonly isDeletedByDefault: boolean;
  /** Such as "an existing boot disk". */
  readonly what: string;
}

/** Depending on the API version, a single block is an object or a list of one. */
export const blocksIn = (value: Value): Value[] => (value.type === 'object' ? [value] : value.items());

export const hasField =
  (...names: string[]) =>
  (block: Value): boolean =>
    names.some((name) => isSet(block.at([name])) && block.at([name]).text() !== '');

/** Gives a `Kind.blocksSuccessor` that refuses to delete a machine whose successor needs a part that would go with it. */
export function keepsExisting({ block, exists, flag, isDeletedByDefault, what }: ExistingPart) {
  const flagOf = (it: Value | undefined) => it?.at([flag]).json() ?? undefined;

  return (desired: Value, live?: Value): string | undefined => {
    const [wanted = [], initial = []] = [forProvider, initProvider].map((at) =>
      blocksIn(desired.at(at(block))),
    );
    const reported = live ? blocksIn(live.at(atProvider(block))) : [];
    // The provider merges the two lists of parameters item by item.
    const indexes = [wanted, initial].flatMap((all) => all.flatMap((it, index) => (exists(it) ? index : [])));

    if (indexes.some((index) => flagOf(wanted[index]) ?? flagOf(initial[index]) ?? isDeletedByDefault))
      return `it has ${what}, which is deleted with it unless ${block}.${flag} is false`;
    // The cloud decides. A new value of the flag may not have reached it yet, and some providers never send one.
    if (indexes.length > 0 && reported.some((it) => exists(it) && flagOf(it) === true))
      return `it has ${what}, which is deleted with it, because its status still has ${block}.${flag} set to true`;
    return undefined;
  };
}
