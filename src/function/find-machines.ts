import { holdsContent } from '../content/index.js';
import type { Entry, Input } from '../input/index.js';
import { DEFAULT_ENTRY, entryFor } from '../input/match.js';
import { composedResources, kindFinder, manifestOf, type Kind } from '../kinds/index.js';
import { forgottenKind } from '../kinds/custom.js';
import { CHANNELS } from '../model/channel.js';
import type { Composite } from '../model/composite.js';
import { parseFieldPath, startsWith } from '../model/field-path.js';
import { checkMachineCount } from '../model/limits.js';
import { Memo } from '../model/memo.js';
import { onceFor } from '../model/once.js';
import { groupOf, hasLabels, isTerminating, kindOf, nameOf, namespaceOf } from '../model/object.js';
import { sortedByKey } from '../model/order.js';
import { Problem } from '../model/problem.js';
import type { Value } from '../model/value.js';
import { isUnmanaged, readAnnotations, type MachineAnnotations } from '../rollout/store/annotations.js';
import type { DesiredContent, ManagedMachine, UnknownContent } from '../rollout/machine.js';
import type { OwnResources } from '../rollout/store/own-resources.js';
import { identityOf } from '../rollout/store/ticket.js';
import type { Lookup } from '../sources/fetcher.js';
import { readMachine, type Fetcher, type Machine, type Sources } from '../sources/index.js';
import type { ContentResolver } from './content-resolver.js';
import { kindNotices, type Notice } from './kind-notices.js';
import { readsOwnSource } from './left-alone.js';
import type { Request } from './protocol.js';
import { withSnippetUsers } from './snippets.js';

const failed = (problem: Problem): UnknownContent => ({ status: 'Failed', problem });
const NO_LONGER_DECLARED = new Problem(
  'SourceNotFound',
  'it was given user data, and none is declared for it now. Declare it again, on the XR, the machine or in the input.',
);
const KIND_REMOVED = new Problem(
  'Unsupported',
  "it was given user data, and its kind is no longer in the input's kinds.",
);
const NAME_UNKNOWN: UnknownContent = {
  status: 'NotFetched',
  problem: new Problem('Pending', 'Crossplane has yet to say whether an object with its name exists.'),
};

export interface MachineSearch {
  readonly request: Request;
  readonly input: Input;
  readonly composite: Composite;
  readonly sources: Sources;
  readonly resolver: ContentResolver;
  readonly own: OwnResources;
  readonly fetcher: Fetcher;
}

export interface FoundMachines {
  /** The machines whose user data the function manages, sorted by name. */
  readonly machines: ManagedMachine[];
  /** How many desired resources could take user data, including those that are given none. */
  readonly machineCount: number;
  readonly notices: readonly Notice[];
}

/** A desired resource of a known kind, with what is observed under its name. */
interface Recognised extends Machine {
  readonly observed: Value | undefined;
  readonly displaced: Value | undefined;
  readonly annotations: MachineAnnotations;
  /** It was written through an entry of the input's `kinds` that has since been removed. */
  readonly entryRemoved: boolean;
}

/** Picks the machines out of the desired resources. Every other resource passes through untouched. */
export function findMachines(search: MachineSearch): FoundMachines {
  const { request, input, own } = search;
  const { recognised, unknown } = recognise(search);
  const machines: ManagedMachine[] = [];
  const leftAlone: string[] = [];
  const snippetSearch = { ...search, observed: request.observed };

  for (const found of recognised) {
    const entry = entryFor(input, candidate(found));
    // A machine that is being replaced has no object to carry annotations, but it has a ticket or a Secret.
    const isManaged = isOurs(found.annotations) || own.tickets.has(found.name);
    const isNew = !isManaged && !own.secrets.has(found.name);
    if (isNew && holdsOtherData(found)) continue;
    const [machine, resolved] = found.entryRemoved
      ? [found, failed(KIND_REMOVED)]
      : search.resolver.resolve(found, entry);
    const desired = resolved ?? (isManaged ? failed(NO_LONGER_DECLARED) : undefined);
    if (isNew && desired?.status === 'Failed' && readsOwnSource(machine, entry, desired.problem, search)) {
      leftAlone.push(machine.name);
    } else if (desired) {
      const managed = manage(machine, entry ?? DEFAULT_ENTRY, desired, search);
      machines.push(withSnippetUsers(managed, snippetSearch));
    }
  }
  const notices = kindNotices({ machines, leftAlone, unknown, machineCount: recognised.length }, search);
  return { machines, machineCount: recognised.length, notices };
}

function manage(
  machine: Recognised,
  entry: Entry,
  resolved: ManagedMachine['desired'],
  search: MachineSearch,
): ManagedMachine {
  const namesake = findNamesake(machine, search);
  const desired =
    namesake.status === 'NotFetched' && resolved.status === 'Resolved' ? NAME_UNKNOWN : resolved;
  const { observed, annotations } =
    namesake.status === 'Found'
      ? { observed: namesake.object, annotations: readAnnotations(namesake.object) }
      : machine;
  const live = observed && !isTerminating(observed) ? observed : undefined;
  const adopting = live && isUnmanaged(annotations);
  const holdsDesired = adopting ? holds(search.sources.installed(machine, live), desired) : undefined;
  const keys = [...new Set(search.own.secrets.get(machine.name)?.flatMap((it) => it.keys))].sort();
  return { keys, entry, desired, live, holdsDesired, ...machine, observed, annotations };
}

/**
 * An apply creates and updates alike. So a machine with a fixed name would be applied onto any object of that name,
 * though Crossplane does not observe it yet. A ticket's steps look for the old object themselves.
 */
function findNamesake(
  { name, body, observed, displaced }: Recognised,
  { composite, fetcher, own }: MachineSearch,
): Lookup {
  if (observed || displaced || nameOf(body) === '' || composite.local || own.tickets.has(name))
    return { status: 'NotFound' };
  const namespace = composite.namespace ?? namespaceOf(body);
  const lookup = fetcher.lookup({ ...identityOf(body), namespace });
  // Crossplane 1.x never answers.
  return fetcher.provesVersion2() ? lookup : { status: 'NotFound' };
}

function recognise({ request, input, composite }: MachineSearch) {
  const xr = composedResources(request.desired);
  const findKind = kindFinder(input.kinds, composite.namespace, xr);
  const recognised: Recognised[] = [];
  const unknown: [name: string, body: Value][] = [];

  for (const [name, body] of sortedByKey(request.desired)) {
    const found = request.observed.get(name);
    const observed = found && isSameKind(found, body) ? found : undefined;
    const annotations = observed ? readAnnotations(observed) : {};
    const known = findKind(body);
    const forgotten = removedKind(annotations, known, body);
    const kind = forgotten ?? known;
    if (!kind) unknown.push([name, body]);
    if (!kind || kind.isImported?.(body)) continue;
    checkMachineCount(recognised.length + 1);
    recognised.push({
      observed,
      displaced: observed ? undefined : found,
      annotations,
      entryRemoved: forgotten !== undefined,
      ...readMachine(name, body, kind, composite, xr),
    });
  }
  return { recognised, unknown };
}

/** An entry of the input's `kinds` claims every object of its kind. */
function holdsOtherData({ kind, body, xr }: Machine): boolean {
  return kind.customField === undefined && kind.snippet?.holdsOtherData(body, xr) === true;
}

/** A fleet that is being adopted can name one Secret, which is then compared once. */
const comparisonsOf = onceFor<DesiredContent, (found: Uint8Array) => Memo<string, boolean>>(() =>
  onceFor(() => new Memo()),
);

function holds(
  installed: ReturnType<Sources['installed']>,
  desired: ManagedMachine['desired'],
): boolean | undefined {
  if (desired.status !== 'Resolved') return undefined;
  if (installed instanceof Problem) return installed.reason === 'Pending' ? undefined : false;
  return CHANNELS.every((channel) => {
    const found = installed[channel];
    const compare = () => holdsContent(desired.recipe, desired.content, channel, found);
    return found
      ? comparisonsOf(desired)(found.bytes).get(`${channel} ${found.encoding ?? ''}`, compare)
      : compare();
  });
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
function isSameKind(observed: Value, desired: Value): boolean {
  const same = (a: Value, b: Value) => kindOf(a) === kindOf(b) && groupOf(a) === groupOf(b);
  return same(observed, desired) && same(manifestOf(observed), manifestOf(desired));
}

function isOurs(annotations: MachineAnnotations): boolean {
  return annotations.unreadable === true || annotations.hash !== undefined || annotations.state !== undefined;
}

/**
 * The kind to hold a machine with, if it was written through an entry of `kinds` that is no longer there.
 * A kind that has been built in since takes the machine over, provided that it knows the field that was written.
 */
function removedKind({ state }: MachineAnnotations, known: Kind | undefined, body: Value): Kind | undefined {
  const path = state?.field === undefined ? undefined : parseFieldPath(state.field);
  if (path === undefined) return undefined;
  const takesOver =
    known !== undefined &&
    (known.customField !== undefined ||
      known.layout(body).fields.some((field) => startsWith(field.path, path)));
  return takesOver ? undefined : forgottenKind(path);
}
