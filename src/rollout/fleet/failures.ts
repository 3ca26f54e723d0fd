// A change that has failed on one machine goes to no other, until that machine has been put right.
import * as z from 'zod';
import { peerOwnerOf, type Composite } from '../../model/composite.js';
import { Memo } from '../../model/memo.js';
import { digest } from '../../model/names.js';
import { uidOf } from '../../model/object.js';
import { onceFor } from '../../model/once.js';
import type { Value } from '../../model/value.js';
import type { Change, Planned } from '../change/plan.js';
import { versionsOf, type SourceVersion } from '../change/versions.js';
import type { ReconcileContext } from '../machine.js';
import type { MachineStatus } from '../status.js';
import { failureOf, ticketsOf } from '../store/place.js';
import { readReport, reportsOfFailures } from '../store/report.js';
import { budgetOf, type Ticket } from '../store/ticket.js';

/** A failed turn. Its lists are undefined while they are not known. */
export interface Failure {
  readonly name: string;
  /** Marks of where the change came from. */
  readonly change: readonly string[] | undefined;
  /** Digests of the content that it brought. */
  readonly contents: readonly string[] | undefined;
}

/** A machine that is corrected again and again must not make its XR's report grow without end. */
const MAX_CONTENTS = 64;

/** Most of an XR's machines have the same change, and so ask for the same digests. */
const digestIn = onceFor<Composite, (...pieces: string[]) => string>(() => {
  const known = new Memo<string, string>();
  return (...pieces) => known.get(JSON.stringify(pieces), () => digest(...pieces));
});

/** An XR's own fields count as one source. */
const markOf = ({ id }: SourceVersion, composite: Composite) =>
  digestIn(composite)('source', id ?? composite.uid);

/** Where a change comes from. None of this says anything of the content, so a ticket may hold it. */
export function marksOf({ edited, rebuilds }: Change, composite: Composite): string[] {
  return [...edited.map((it) => markOf(it, composite)), ...rebuilds];
}

const contentsIn = (versions: readonly SourceVersion[]) =>
  versions.filter(({ role }) => role === 'Part' || role === 'Value').map((it) => it.digest);

/** The failure that one of this XR's own tickets records, with what its sources have held since. */
export function ownFailure({ machine }: Planned, ticket: Ticket, { composite, own }: ReconcileContext) {
  const { desired, name } = machine;
  const uid = uidOf(own.tickets.get(name)?.object ?? composite.body);
  const earlier = (own.report && readReport(own.report))?.failed[uid];
  const versions = desired.status === 'Resolved' ? versionsOf(desired) : undefined;
  const current =
    versions && contentsIn(versions.filter((it) => ticket.change?.includes(markOf(it, composite))));
  const contents = current ? [...new Set([...(earlier ?? []), ...current])].slice(-MAX_CONTENTS) : earlier;
  return { uid, name, budget: ticket.budget, change: ticket.change, contents };
}

/** A failed turn halts its change until it ends, even once its machine has left the Composition. */
export function failuresOfRemoved(planned: readonly Planned[], { own }: ReconcileContext) {
  const managed = new Set(planned.map(({ machine }) => machine.name));
  return [...own.tickets].flatMap(([name, { object, ticket }]): ReturnType<typeof ownFailure>[] =>
    ticket?.failed && !managed.has(name)
      ? [{ uid: uidOf(object), name, budget: ticket.budget, change: ticket.change, contents: undefined }]
      : [],
  );
}

/** In doubt, it is the same change. */
function isSame({ change, contents }: Failure, marks: readonly string[], brings: readonly string[]): boolean {
  if (!change?.length || marks.length === 0 || marks.some((it) => change.includes(it))) return true;
  return brings.some((it) => contents?.includes(it) ?? true);
}

const verdictSchema = z.object({ failed: z.string().nullable() });

/** `ours` are the failed turns of this XR, which the list may not show yet. */
export function failureBefore(
  { machine }: Planned,
  change: Change,
  ours: readonly ReturnType<typeof ownFailure>[],
  { composite, lists }: ReconcileContext,
): MachineStatus | undefined {
  const budget = budgetOf(machine.entry, composite);
  const [marks, brings] = [marksOf(change, composite), contentsIn(change.edited)];
  const sibling = ours.find((it) => it.budget === budget && isSame(it, marks, brings));
  if (sibling) return { state: 'HaltedByFailure', failed: sibling.name };
  if (machine.entry.budget === 'Composite') return undefined;

  const verdict = lists.ask({
    name: `failure/${digestIn(composite)(...marks, ...brings)}`,
    selectors: [ticketsOf(budget), reportsOfFailures(composite)],
    schema: verdictSchema,
    answer(tickets, reports) {
      const names = othersFailures(tickets)(reports)(composite).filter((it) => isSame(it, marks, brings));
      return { failed: names.map(({ name }) => name).sort()[0] ?? null };
    },
  });
  if (!verdict) return { state: 'MayBeHalted' };
  return verdict.failed === null ? undefined : { state: 'HaltedByFailure', failed: verdict.failed };
}

/** Each machine may have a question of its own, and the lists are read once for them all. */
const othersFailures = onceFor((tickets: readonly Value[]) =>
  onceFor((reports: readonly Value[]) =>
    onceFor((composite: Composite): Failure[] => {
      const ownerOf = (report: Value) => peerOwnerOf(composite, report)?.at(['uid']).text();
      const byOwner = new Map(reports.map((it) => [ownerOf(it), it]));
      return tickets.flatMap((ticket) => {
        const failure = failureOf(ticket, composite);
        if (!failure || failure.owner === composite.uid) return [];
        const report = byOwner.get(failure.owner);
        return { ...failure, contents: report && readReport(report)?.failed[failure.uid] };
      });
    }),
  ),
);
