import { holdsContent } from '../content/index.js';
import type { Entry, Input } from '../input/index.js';
import { DEFAULT_ENTRY, entryFor } from '../input/match.js';
import { kindFinder, manifestOf, type Kind } from '../kinds/index.js';
import { forgottenKind } from '../kinds/taught.js';
import { CHANNELS } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { parseFieldPath } from '../model/field-path.js';
import { groupOf, hasLabels, isTerminating, kindOf } from '../model/object.js';
import { attempt, Problem } from '../model/problem.js';
import type { Content, Recipe } from '../model/recipe.js';
import type { Value } from '../model/value.js';
import { isUnmarked } from '../rollout/change.js';
import type { Helpers } from '../rollout/helpers.js';
import { readMarks, type Marks } from '../rollout/marks.js';
import type { Subject, Wanted } from '../rollout/subject.js';
import { unsupportedOnChange } from '../rollout/support.js';
import { readMachine, type Machine, type Sources } from '../sources/index.js';
import type { Request } from './protocol.js';

const NO_LONGER_DECLARED = new Problem(
  'SourceNotFound',
  'it was given user data, and none is declared for it now. Declare it again, on the XR, the machine or in the input.',
);
const NO_LONGER_TAUGHT = new Problem(
  'Unsupported',
  "it was given user data, and its kind is no longer in the input's kinds.",
);

export interface SubjectContext {
  readonly request: Request;
  readonly input: Input;
  readonly composite: Composite;
  readonly sources: Sources;
  readonly helpers: Helpers;
  readonly prepare: (recipe: Recipe) => Content;
}

/** Picks out the machines that the function answers for, sorted by name. The rest is left alone. */
export function findSubjects(context: SubjectContext): { subjects: Subject[]; machineCount: number } {
  const { request, input, composite, sources, helpers } = context;
  const findKind = kindFinder(input.kinds);
  const wantedFor = wanting(context);
  const subjects: Subject[] = [];
  let machineCount = 0;

  for (const [name, body] of [...request.desired].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const observed = sameKind(request.observed.get(name), body);
    const marks = observed ? readMarks(observed) : {};
    const known = findKind(body);
    const kind = known ?? kindFromMarks(marks);
    if (!kind) continue;
    machineCount++;

    const machine = readMachine(name, body, kind, composite);
    const entry = entryFor(input, candidate(machine));
    const wanted =
      (known ? wantedFor(machine, entry) : NO_LONGER_TAUGHT) ??
      (isOurs(marks) || helpers.tickets.has(name) ? NO_LONGER_DECLARED : undefined);
    if (!wanted) continue;

    const live = observed && !isTerminating(observed) ? observed : undefined;
    const adopting = live && marks !== 'Unreadable' && isUnmarked(marks);
    const holdsWanted = adopting ? holds(sources.installed(machine, live), wanted) : undefined;
    subjects.push({ machine, entry: entry ?? DEFAULT_ENTRY, wanted, observed, live, marks, holdsWanted });
  }
  return { subjects, machineCount };
}

/** Machines that differ in nothing that their content follows from share one preparation of it. */
function wanting({ sources, prepare }: SubjectContext) {
  const shared: { machine: Machine; entry: Entry | undefined; wanted: Wanted | Problem | undefined }[] = [];

  function want(machine: Machine, entry: Entry | undefined): Wanted | Problem | undefined {
    const resolved = sources.resolve(machine, entry);
    if (resolved === undefined || resolved instanceof Problem) return resolved;
    const { unsupported } = machine.layout;
    if (unsupported) return new Problem('Unsupported', `it cannot take user data, because ${unsupported}.`);
    const refused = entry && unsupportedOnChange(machine.kind, entry.onChange);
    return refused ?? attempt(() => ({ ...resolved, content: prepare(resolved.recipe) }));
  }

  return (machine: Machine, entry: Entry | undefined) => {
    if (isIndividual(machine, entry)) return want(machine, entry);
    const twin = shared.find(
      (it) =>
        it.entry === entry && it.machine.kind === machine.kind && it.machine.namespace === machine.namespace,
    );
    if (twin) return twin.wanted;
    const wanted = want(machine, entry);
    shared.push({ machine, entry, wanted });
    return wanted;
  };
}

function isIndividual({ declarations, layout }: Machine, entry: Entry | undefined): boolean {
  return (
    declarations.length > 0 ||
    layout.unsupported !== undefined ||
    entry?.values !== undefined ||
    CHANNELS.some((channel) => entry?.[channel]?.some((part) => part.template))
  );
}

function holds(installed: ReturnType<Sources['installed']>, wanted: Wanted | Problem): boolean | undefined {
  if (wanted instanceof Problem) return undefined;
  if (installed instanceof Problem) return installed.reason === 'Pending' ? undefined : false;
  return CHANNELS.every((channel) =>
    holdsContent(wanted.recipe, wanted.content, channel, installed[channel]),
  );
}

function candidate({ name, body }: Machine) {
  const manifest = manifestOf(body);
  return {
    name,
    isKind: (kind: string) =>
      kind === kindOf(manifest) || kind === `${kindOf(manifest)}.${groupOf(manifest)}`,
    hasLabels: (labels: Readonly<Record<string, string>>) =>
      hasLabels(body, labels) || hasLabels(manifest, labels),
  };
}

/** When a Composition gives a name to another kind, Crossplane creates a new object. */
function sameKind(observed: Value | undefined, desired: Value): Value | undefined {
  if (observed === undefined) return undefined;
  const same = (a: Value, b: Value) => kindOf(a) === kindOf(b) && groupOf(a) === groupOf(b);
  return same(observed, desired) && same(manifestOf(observed), manifestOf(desired)) ? observed : undefined;
}

function isOurs(marks: Marks | 'Unreadable'): boolean {
  return marks === 'Unreadable' || marks.hash !== undefined || marks.state !== undefined;
}

function kindFromMarks(marks: Marks | 'Unreadable'): Kind | undefined {
  const field = marks === 'Unreadable' ? undefined : marks.state?.field;
  const path = field === undefined ? undefined : parseFieldPath(field);
  return path && forgottenKind(path);
}
