// Template values that are read from a field of the XR, of a machine or of the input.
import { canonicalJson } from '../content/index.js';
import { formatFieldPath } from '../model/field-path.js';
import { Problem } from '../model/problem.js';
import type { RecipeValue } from '../model/recipe.js';
import { isSet, type Json, type Path, type Value } from '../model/value.js';
import { type ObservedMachines, reachesUserData } from './observed-field.js';
import { placeOf, type Place, type PlacedBytes } from './origin.js';
import { Missing } from './read-log.js';

export type ValueBytes = Omit<RecipeValue, 'ignoreChanges'> & PlacedBytes;

/** More than etcd stores in one object, so a real field always fits. */
const MAX_FIELD_MIB = 2;

export function readFromMachine(name: string, path: Path, observedMachine: ObservedMachines): ValueBytes {
  const field = `${name}'s ${formatFieldPath(path)}`;
  const machine = observedMachine(name);
  if (!machine)
    throw new Missing('SourceNotFound', `the machine ${name} does not exist yet`, `Waiting for ${field}`);
  if (reachesUserData(machine, path)) {
    throw new Problem(
      'InvalidSource',
      `${field} may hold user data, so it cannot be a value. Name another field.`,
    );
  }
  // Providers report an address that is not assigned yet as an empty string.
  const value = machine.observed.at(path);
  if (!isSet(value) || value.text() === '') {
    throw new Missing('SourceNotFound', `${field} is not set yet`, 'Waiting for it');
  }
  return readField(name, machine.observed, path, placeOf('Machine', name, path));
}

export function readField(owner: string, object: Value, path: Path, place: Place): ValueBytes {
  const origin = `${owner}'s ${formatFieldPath(path)}`;
  const field = object.at(path);
  if (!isSet(field)) {
    throw new Missing('SourceNotFound', `${origin} is not set`, 'Set it, or give the value a default');
  }
  if (field.size() > MAX_FIELD_MIB * 2 ** 20)
    throw new Problem('TooLarge', `${origin} is larger than a value's limit of ${MAX_FIELD_MIB} MiB.`);
  return bytesOf(origin, place, field.json() ?? null);
}

export function bytesOf(origin: string, place: Place, json: Json): ValueBytes {
  if (typeof json !== 'object') return { origin, place, bytes: Buffer.from(String(json)) };
  return { origin, place, bytes: Buffer.from(canonicalJson(json)), isJson: true };
}
