import * as z from 'zod';
import { describeIssues } from '../input/issues.js';
import { referenceSchema, type Reference } from '../input/reference.js';
import type { Field } from '../kinds/index.js';
import { CHANNELS, type Channel } from '../model/channel.js';
import { formatFieldPath } from '../model/field-path.js';
import { compareText } from '../model/order.js';
import { Problem } from '../model/problem.js';
import type { SourceEncoding } from '../model/recipe.js';
import { isSet, type Json, type Path, type Value } from '../model/value.js';
import { placeOf, type PlacedBytes } from './origin.js';

/** A field of an XR or a machine that says where a channel's content comes from. */
export interface Declaration {
  readonly owner: 'XR' | 'machine';
  readonly field: Field;
  readonly value: Value;
}

export interface ObjectReference extends Omit<Reference, 'encoding'> {
  readonly kind: 'Secret' | 'ConfigMap';
  readonly encoding?: SourceEncoding | undefined;
  /** Set when the reference is in one of the kind's own fields: how the provider would follow it. */
  readonly referral?: Field['refers'];
}

const COMMON_SUFFIXES = {
  '': undefined,
  SecretRef: 'Secret',
  ConfigMapRef: 'ConfigMap',
  Ref: 'Either',
} as const;

/** The fields that mean the same on every XR and machine, such as `userdataSecretRef` or `userDataSecretRef`. */
const COMMON_FIELDS = new Map(
  CHANNELS.flatMap((channel) =>
    [channel.toLowerCase(), channel].flatMap((prefix) =>
      Object.entries(COMMON_SUFFIXES).map(
        ([suffix, to]) => [prefix + suffix, { channel, refers: to && { to, keys: [] } }] as const,
      ),
    ),
  ),
);

/** The common fields that are present directly under `parent`, including empty ones. */
export function commonFields(object: Value, parent: Path): Field[] {
  const fields: Field[] = [];
  for (const key of object.at(parent).keys()) {
    const field = COMMON_FIELDS.get(key);
    if (field) fields.push({ ...field, path: [...parent, key] });
  }
  // Crossplane sends keys in any order, and messages must not vary with it.
  return fields.sort((a, b) => compareText(String(a.path.at(-1)), String(b.path.at(-1))));
}

export function declarationsIn(
  owner: Declaration['owner'],
  object: Value,
  fields: readonly Field[],
): Declaration[] {
  return fields
    .map((field) => ({ owner, field, value: object.at(field.path) }))
    .filter(({ value }) => isSet(value) && value.text() !== '');
}

export function describe({ owner, field }: Declaration): string {
  return `the ${owner}'s ${formatFieldPath(field.path)}`;
}

export function onlyDeclaration(
  declarations: readonly Declaration[],
  channel: Channel,
): Declaration | undefined {
  const found = declarations.filter(({ field }) => field.channel === channel);
  if (found.length > 1) {
    throw new Problem(
      'InvalidSource',
      `${found.map(describe).join(' and ')} each declare ${channel}. Keep one.`,
    );
  }
  return found[0];
}

/** A reference with a dozen labels of the greatest length fits. */
const MAX_REFERENCE_BYTES = 8 * 1024;

const kindedReference = referenceSchema.extend({ kind: z.enum(['Secret', 'ConfigMap']) });
const valueFrom = z.strictObject({ valueFrom: kindedReference });

/** Gives the content itself if the field holds it, or else the reference to its Secret or ConfigMap. */
export function readDeclaration(declaration: Declaration): PlacedBytes | ObjectReference {
  const { field, value } = declaration;
  const { refers: referral, encoding } = field;
  if (value.type !== 'string' && value.size() > MAX_REFERENCE_BYTES) {
    throw new Problem('TooLarge', `${describe(declaration)} is a reference of more than the limit of 8 KiB.`);
  }
  const parse = <T>(schema: z.ZodType<T>, json: Json | undefined): T => {
    const parsed = schema.safeParse(json, { reportInput: true });
    if (parsed.success) return parsed.data;
    throw new Problem(
      'InvalidSource',
      `the ${declaration.owner}'s ${describeIssues(parsed.error, field.path)}.`,
    );
  };

  if (referral === undefined) {
    const text = value.text();
    const place = placeOf(declaration.owner === 'XR' ? 'Composite' : 'Machine', field.path);
    if (text !== undefined)
      return { origin: describe(declaration), bytes: Buffer.from(text), encoding, place };
    if (value.keys().includes('valueFrom'))
      return parse(valueFrom, { valueFrom: setFields(value.at(['valueFrom'])) }).valueFrom;
    throw new Problem(
      'InvalidSource',
      `${describe(declaration)} must be a string, or an object with valueFrom.`,
    );
  }

  const json = referral.nameAt ? { name: value.at(referral.nameAt).json() ?? null } : setFields(value);
  const reference =
    referral.to === 'Either'
      ? parse(kindedReference, json)
      : { ...parse(referenceSchema, json), kind: referral.to };
  return { ...reference, encoding: reference.encoding ?? encoding, referral };
}

/** Drops null and empty fields, which is how templates and Go programs write the ones that they leave unset. */
function setFields(value: Value): Json {
  const json = value.json() ?? null;
  if (json === null || typeof json !== 'object' || Array.isArray(json)) return json;
  return Object.fromEntries(Object.entries(json).filter(([, field]) => field !== null && field !== ''));
}
