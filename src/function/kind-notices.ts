// Results about how the XR's resources were recognised: one that was left alone, or whose content will go unread.
import type { CustomKind, Input } from '../input/index.js';
import { manifestOf } from '../kinds/index.js';
import type { Composite } from '../model/composite.js';
import { formatFieldPath } from '../model/field-path.js';
import { groupOf, kindOf } from '../model/object.js';
import { isSet, type Value } from '../model/value.js';
import { whyNotRead, type ManagedMachine } from '../rollout/machine.js';
import { declarationsIn } from '../sources/declarations.js';
import type { Sources } from '../sources/index.js';
import { commonFieldsOf } from '../sources/machine.js';
import { OWN_SOURCE_NOTE } from './left-alone.js';
import { whyMisplaced } from './misplaced.js';
import { adviceOnKinds } from './missing-kind.js';
import type { Request } from './protocol.js';
import { olderUserWarning } from './snippets.js';

export interface Notice {
  readonly severity: 'Warning' | 'Normal';
  readonly reason: string;
  readonly message: string;
}

type Unknown = readonly (readonly [name: string, body: Value])[];

/** What became of the desired resources. */
interface Outcome {
  readonly machines: readonly ManagedMachine[];
  /** How many could take user data, including those that are given none. */
  readonly machineCount: number;
  /** The machines whose own reference is not the function's to read. */
  readonly leftAlone: readonly string[];
  readonly unknown: Unknown;
}

interface Call {
  readonly request: Request;
  readonly input: Input;
  readonly composite: Composite;
  readonly sources: Sources;
}

const MAX_NAMES = 3;

/** Call it after every machine has been resolved. */
export function kindNotices(outcome: Outcome, call: Call): Notice[] {
  const { machines, leftAlone, unknown } = outcome;
  const { request, input, composite } = call;
  const unknownKinds = [
    ...otherScopeWarnings(input.kinds ?? [], request.desired.values()),
    ...unknownKindWarnings(unknown, composite),
  ];
  const warningOf = (it: ManagedMachine) =>
    whyNotRead(it) ?? whyMisplaced(it) ?? it.kind.caveat?.(it.body) ?? olderUserWarning(it, request.observed);
  const unread = machines.map((it) => [it.name, warningOf(it)] as const);
  return [
    ...(unknownKinds.length > 0 ? unknownKinds : missingKindWarnings(outcome, call)),
    ...grouped('Warning', 'UserDataNotRead', unread),
    ...grouped(
      'Normal',
      'LeftAlone',
      leftAlone.map((name) => [name, OWN_SOURCE_NOTE]),
    ),
  ];
}

/** Gives one notice for each distinct text, so that a fleet of equal machines does not repeat it. */
function grouped(
  severity: Notice['severity'],
  reason: string,
  texts: readonly (readonly [name: string, text: string | undefined])[],
): Notice[] {
  const names = new Map<string, string[]>();
  for (const [name, text] of texts) {
    if (text === undefined) continue;
    const all = names.get(text) ?? [];
    all.push(name);
    names.set(text, all);
  }
  return [...names].map(([text, all]) => {
    const more = all.length > MAX_NAMES ? ` and ${all.length - MAX_NAMES} more` : '';
    return { severity, reason, message: `${all.slice(0, MAX_NAMES).join(', ')}${more}: ${text}` };
  });
}

/** Warns of resources that ask for user data through one of our reference fields, but whose kind is unknown. */
function unknownKindWarnings(resources: Unknown, composite: Composite): Notice[] {
  const text = (manifest: Value) => {
    const references = commonFieldsOf(manifest).filter(({ refers }) => refers);
    const [reference] = declarationsIn('machine', manifest, references);
    if (reference === undefined || isNestedComposite(manifest, composite)) return undefined;
    const { path } = reference.field;
    const example = formatFieldPath([...path.slice(0, -1), 'userData']);
    return (
      `it has ${formatFieldPath(path)}, but the function does not know its kind and leaves it alone. ` +
      `If it is a machine, add {group: ${groupOf(manifest)}, kind: ${kindOf(manifest)}, fieldPath: ${example}} ` +
      "to the input's kinds, with the field that its CRD has for user data."
    );
  };
  return grouped(
    'Warning',
    'UnknownKind',
    resources.map(([name, body]) => [name, text(manifestOf(body))]),
  );
}

/** Warns when the XR or the input has user data that no machine takes. */
function missingKindWarnings({ unknown, machineCount }: Outcome, { input, sources }: Call): Notice[] {
  const isUnused = sources.unused(machineCount).length > 0;
  const hasParts = input.machines?.some(({ userData = [] }) => userData.some((part) => !part.declared));
  if (!isUnused && !(hasParts && machineCount === 0)) return [];
  // An XR may rightly compose no machine for a while, or have a declaration that its machines override.
  const advice = adviceOnKinds(
    unknown.map(([, body]) => body),
    !isUnused || machineCount > 0,
  );
  if (advice === undefined) return [];
  return [{ severity: 'Warning', reason: 'UnknownKind', message: `User data is declared, but ${advice}` }];
}

/** An XR that composes another XR rightly passes the reference on to it. */
function isNestedComposite(manifest: Value, composite: Composite): boolean {
  const spec = manifest.at(['spec']);
  return (
    !isSet(spec.at(['forProvider'])) &&
    (groupOf(manifest) === groupOf(composite.body) ||
      ['crossplane', 'compositionRef', 'compositionSelector'].some((field) => isSet(spec.at([field]))))
  );
}

/** Warns of an entry in `kinds` that names a provider's cluster-scoped group instead of its `.m.` one, or the reverse. */
function otherScopeWarnings(entries: readonly CustomKind[], resources: Iterable<Value>): Notice[] {
  if (entries.length === 0) return [];
  const groupsByKind = new Map<string, Set<string>>();
  for (const manifest of Array.from(resources, manifestOf)) {
    const groups = groupsByKind.get(kindOf(manifest)) ?? new Set();
    groupsByKind.set(kindOf(manifest), groups.add(groupOf(manifest)));
  }
  const withoutM = (group: string) => group.replace('.m.', '.');
  return entries.flatMap(({ group, kind }, index) => {
    const composed = [...(groupsByKind.get(kind) ?? [])];
    const twin = composed.find((it) => withoutM(it) === withoutM(group));
    const isCovered = entries.some((other) => other.kind === kind && other.group === twin);
    if (twin === undefined || composed.includes(group) || isCovered) return [];
    const message = `The input's kinds[${index}] is for ${kind} in ${group}, which matches nothing: this XR composes it in ${twin}. Change the entry's group to that.`;
    return [{ severity: 'Warning', reason: 'UnknownKind', message }];
  });
}
