import { matchesGlob } from '../../model/glob.js';
import { REBUILD_ANNOTATION } from '../../model/names.js';
import { uidOf } from '../../model/object.js';
import type { Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import { parseRebuild } from '../../rollout/change/rebuild.js';
import { describeObject } from '../composed.js';
import { type FleetMember, formatName, objectName } from '../status/fleet.js';
import { outdatedMachines } from '../status/outdated.js';
import { table } from '../table.js';
import type { ExitCode } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { counted } from '../words.js';
import { changeAnnotation, withItems } from './annotate.js';
import type { Selection } from './selection.js';

/** An annotation makes Crossplane reconcile at once, unless it is busy or the XR is paused. */
const REACTION_MS = 30_000;

interface Flags {
  readonly machine: readonly string[];
  readonly yes?: boolean;
}

export async function rebuild(selection: Selection, { machine: patterns, yes }: Flags): Promise<ExitCode> {
  const { terminal, kubectl } = selection;
  if (patterns.length === 0)
    throw new UsageError("say which machines to rebuild: --machine NAME, or --machine '*' for all.");
  const { fleet } = selection.read();
  const unmatched = patterns.find(
    (pattern) => !fleet.some((member) => matching(member, [pattern]).length > 0),
  );
  if (unmatched !== undefined) {
    const names = [...new Set(fleet.flatMap(({ machines }) => [...machines.keys()]))];
    throw new UsageError(
      `no machine is named ${unmatched}. There are: ${names.slice(0, 20).join(', ') || 'none'}.`,
    );
  }
  const targets = fleet.flatMap((member) => {
    const names = matching(member, patterns);
    return member.xr && names.length > 0 ? { member, xr: member.xr, names } : [];
  });
  const unwritable = targets.flatMap(({ names }) => names).find((name) => /[*,=]|^\s|\s$/.test(name));
  if (unwritable !== undefined) {
    throw new UsageError(
      `the machine "${unwritable}" cannot be named in the rebuild annotation, where "*", "," and "=" have a meaning.`,
    );
  }

  const rows = targets.flatMap(({ member, xr, names }) => {
    const outdated = new Map(outdatedMachines(member).map((it) => [it.machine, it]));
    return names.map((name) => [
      formatName(objectName(xr)),
      name,
      outdated.get(name)?.state ?? 'Current',
      outdated.get(name)?.changed.join(', '),
    ]);
  });
  terminal.print(table(['XR', 'MACHINE', 'STATE', 'CHANGED'], rows));
  const question = `Rebuild ${counted(rows.length, 'machine')}? Each is replaced or reinstalled in its turn, and loses what is on its disk.`;
  if (!yes && !(await selection.confirm(question))) return 1;

  const text = new Date().toISOString();
  for (const { xr, names } of targets) {
    changeAnnotation(kubectl, xr, REBUILD_ANNOTATION, (current) => withRequests(current, names, text));
    terminal.print(`${describeObject(xr)} annotated`);
  }
  const before = new Set(
    targets
      .flatMap(({ member, names }) => names.flatMap((name) => member.machines.get(name) ?? []))
      .map(progressOf),
  );
  const isAsBefore = ({ machines }: FleetMember) =>
    [...machines.values()].some((it) => before.has(progressOf(it)));
  const deadline = Date.now() + REACTION_MS;
  while ((await selection.readAgain()).fleet.some(isAsBefore)) {
    if (Date.now() < deadline) continue;
    terminal.remark(
      `Not every rebuild has been taken up, and the XR's UserDataCurrent condition says why. A request stays until it is carried out. To withdraw it, take it out of the annotation ${REBUILD_ANNOTATION}.`,
    );
    break;
  }
  return 0;
}

function matching({ machines }: FleetMember, patterns: readonly string[]): string[] {
  return [...machines.keys()].filter((name) => patterns.some((pattern) => matchesGlob(pattern, name))).sort();
}

/** Differs once the function has noted a rebuild on the machine, or has replaced it. */
function progressOf(machine: Value): string {
  return JSON.stringify([uidOf(machine), readAnnotations(machine).state]);
}

/** The annotation names each machine. A pattern would also match machines that were not shown. */
function withRequests(current: string | undefined, names: readonly string[], text: string): string {
  const isReplaced = (item: string) => parseRebuild(item).some(({ pattern }) => names.includes(pattern));
  return withItems(
    current,
    names.map((name) => `${name}=${text}`),
    isReplaced,
  );
}
