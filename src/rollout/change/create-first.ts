import { formatFieldPath } from '../../model/field-path.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../model/names.js';
import { nameOf, nonEmpty } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import type { ManagedMachine } from '../machine.js';

/** Why a machine under CreateFirst cannot exist beside its successor, as a clause. */
export function whyNotCreateFirst({ entry, body, kind }: ManagedMachine, live: Value): string | undefined {
  if (entry.strategy !== 'CreateFirst') return undefined;
  const field = hasFixedName(body, live)
    ? ['metadata', 'name']
    : (EXCLUSIVE_ON_ANY_KIND.find((path) => nonEmpty(body.at(path))) ?? kind.exclusiveField?.(body));
  return (
    field &&
    `it sets ${formatFieldPath(field)}, which it and its successor cannot both have under CreateFirst`
  );
}

const EXCLUSIVE_ON_ANY_KIND = [
  ['metadata', 'annotations', EXTERNAL_NAME_ANNOTATION],
  // A provider creates nothing until it can write that Secret, which the old machine controls.
  ['spec', 'writeConnectionSecretToRef', 'name'],
];

/** function-patch-and-transform copies the observed name into the desired resource, even a generated one. */
function hasFixedName(desired: Value, live: Value): boolean {
  const isGenerated = nonEmpty(live.at(['metadata', 'generateName'])) !== undefined;
  return nameOf(desired) !== '' && !(isGenerated && nameOf(desired) === nameOf(live));
}
