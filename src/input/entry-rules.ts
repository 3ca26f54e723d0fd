import type * as z from 'zod';
import { matchesGlob } from '../model/glob.js';
import type { Path } from '../model/value.js';
import type { Entry } from './entry.js';
import { runsOnCreate } from './hooks.js';

type Report = (path: Path, message: string) => void;

/** The rules that involve several fields of an entry, or several entries. */
export function checkEntries(entries: readonly Entry[], context: z.RefinementCtx): void {
  entries.forEach((entry, index) => {
    const report: Report = (path, message) => {
      context.addIssue({ code: 'custom', path: [index, ...path], message });
    };
    checkTurnFields(entry, report);
    checkOrder(entry, entries, report);
    // Kinds and labels are known only in a reconcile, which checks this again with the real machines.
    const mayBeEarlier = (machine: string) =>
      entriesBefore(entry, entries).some(
        ({ match }) => match?.names?.some((pattern) => matchesGlob(pattern, machine)) ?? true,
      );
    for (const name of valuesThatCouldLoop(entry, mayBeEarlier)) report(['values', name], COULD_LOOP);
  });
}

export const COULD_LOOP =
  "reads a machine whose entry is not in after, so two machines could replace each other for ever: add that machine's entry to after, or set ignoreChanges";

/** The names of the `fromMachine` values that count in the hash though their machine does not go first. */
export function valuesThatCouldLoop(entry: Entry, goesFirst: (machine: string) => boolean): string[] {
  return Object.entries(entry.values ?? {})
    .filter(
      ([, { fromMachine, ignoreChanges }]) => fromMachine && !ignoreChanges && !goesFirst(fromMachine.name),
    )
    .map(([name]) => name)
    .sort();
}

function checkTurnFields({ onChange, strategy, replaceWith, hooks }: Entry, report: Report): void {
  if (onChange !== 'Replace') {
    if (strategy === 'CreateFirst') report(['strategy'], 'can be CreateFirst only with onChange: Replace');
    if (replaceWith) report(['replaceWith'], 'requires onChange: Replace');
  }
  const needsTurn = hooks && (hooks.drain !== undefined || !runsOnCreate(hooks.verify));
  if (needsTurn && (onChange === 'Annotate' || onChange === 'Ignore'))
    report(
      ['hooks'],
      'run only during a turn, but for verify with onCreate, and so require onChange: Replace, Reinstall or Update',
    );
  replaceWith?.forEach((pattern, index) => {
    if (pattern.replaceAll('((machine.name))', '').includes('(('))
      report(['replaceWith', index], 'may have no placeholder other than ((machine.name))');
  });
}

function checkOrder(entry: Entry, entries: readonly Entry[], report: Report): void {
  if (entry.name !== undefined && entries.find(({ name }) => name === entry.name) !== entry)
    report(['name'], 'is already the name of an earlier entry');
  entry.after?.forEach((earlier, index) => {
    if (!entries.some(({ name }) => name === earlier))
      report(['after', index], 'is not the name of any entry');
  });
  // A Set's iterator also visits the items that are added during the loop.
  const earlier = new Set(entriesBefore(entry, entries));
  for (const it of earlier) for (const next of entriesBefore(it, entries)) earlier.add(next);
  if (earlier.has(entry))
    report(['after'], 'forms a cycle, so these entries would wait for each other for ever');
}

function entriesBefore({ after }: Entry, entries: readonly Entry[]): Entry[] {
  return after ? entries.filter(({ name }) => name !== undefined && after.includes(name)) : [];
}
