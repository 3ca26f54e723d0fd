import { APPROVE_ANNOTATION, CURRENT_CONDITION, SKIP_WAVES_ANNOTATION } from '../../model/names.js';
import type { Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import { describeObject } from '../composed.js';
import { type FleetMember, formatName, objectName } from '../status/fleet.js';
import { type OutdatedMachine, outdatedMachines } from '../status/outdated.js';
import { table } from '../table.js';
import type { ExitCode } from '../terminal.js';
import { counted, listed } from '../words.js';
import { conditionText } from '../xr.js';
import { changeAnnotation, withItems } from './annotate.js';
import { describeSilence } from './refresh.js';
import type { Selection } from './selection.js';

/** One XR's tokens, and every machine that they would let change. */
interface XrApproval {
  readonly xr: Value;
  readonly tokens: readonly string[];
  readonly machines: readonly OutdatedMachine[];
}

interface Flags {
  readonly yes?: boolean;
  readonly skipWaves?: boolean;
}

/** Exits 0 only if it has seen all that awaits approval. What it has seen, it approves either way. */
export async function approve(selection: Selection, flags: Flags): Promise<ExitCode> {
  const { terminal } = selection;
  // Straight after an edit, only some of the XRs have noticed it.
  const { fleet, silent, isPartial } = await selection.readFresh();
  const unseen = fleet.flatMap((member) =>
    member.xr && asksForToken(member.xr, flags) && (isPartial || approvalOf(member, flags).length === 0)
      ? member.xr
      : [],
  );
  const isWhole = silent.length === 0 && unseen.length === 0;
  if (silent.length > 0) terminal.remark(describeSilence(silent));
  if (unseen.length > 0) {
    terminal.remark(
      `Not every machine that awaits approval in ${listed(unseen.map(describeObject))} can be shown. The ${CURRENT_CONDITION} condition has the command that approves them.`,
    );
  }

  const approvals = fleet.flatMap((member) => approvalOf(member, flags));
  if (approvals.length === 0 && isWhole)
    terminal.print(`No change awaits approval${flags.skipWaves ? ' or a wave' : ''}.`);
  if (approvals.length > 0 && !(await give(approvals, selection, flags))) return 1;
  return isWhole ? 0 : 1;
}

function asksForToken(xr: Value, { skipWaves }: Flags): boolean {
  if (skipWaves && conditionText(xr, CURRENT_CONDITION, 'reason') === 'AwaitingWave') return true;
  // The reason does not always tell, because another machine's may come first.
  return conditionText(xr, CURRENT_CONDITION, 'message').includes(`${APPROVE_ANNOTATION}=`);
}

/** False if the user declines. */
async function give(
  approvals: readonly XrApproval[],
  selection: Selection,
  { yes, skipWaves }: Flags,
): Promise<boolean> {
  const { terminal, kubectl } = selection;
  const rows = approvals.flatMap(({ xr, machines }) =>
    machines.map(({ machine, state, changed, token, waveToken }) => [
      formatName(objectName(xr)),
      machine,
      state,
      changed.join(', '),
      token ?? waveToken,
    ]),
  );
  terminal.print(table(['XR', 'MACHINE', 'STATE', 'CHANGED', 'TOKEN'], rows));
  const question = `Approve the change to ${counted(rows.length, 'machine')}${skipWaves ? ', without waiting for earlier waves' : ''}? Each is then replaced, reinstalled or updated, as its onChange says.`;
  if (!yes && !(await selection.confirm(question))) return false;

  // A token names one change. If the source is edited while the question waits, these tokens approve nothing.
  for (const { xr, tokens } of approvals) {
    for (const key of [APPROVE_ANNOTATION, ...(skipWaves ? [SKIP_WAVES_ANNOTATION] : [])])
      changeAnnotation(kubectl, xr, key, (current) =>
        withItems(current, tokens, (item) => tokens.includes(item)),
      );
    terminal.print(`${describeObject(xr)} approved`);
  }
  return true;
}

export function approvalOf(member: FleetMember, { skipWaves }: Flags = {}): XrApproval[] {
  const outdated = outdatedMachines(member);
  const tokenOf = ({ token, waveToken }: OutdatedMachine) => token ?? (skipWaves ? waveToken : undefined);
  const awaiting = outdated.filter((it) => tokenOf(it) !== undefined);
  if (!member.xr || awaiting.length === 0) return [];

  // A machine that is blocked asks for no token yet, but the same change has the same token, so it is shown too.
  const changeOf = ({ machine = '' }: OutdatedMachine) => {
    const object = member.machines.get(machine);
    const annotations = object && readAnnotations(object);
    return annotations && !annotations.unreadable && annotations.reinstall
      ? `${annotations.hash ?? ''} ${annotations.reinstall}`
      : machine;
  };
  const changes = new Set(awaiting.map(changeOf));
  const tokens = [...new Set(awaiting.flatMap((it) => tokenOf(it) ?? []))];
  return [{ xr: member.xr, tokens, machines: outdated.filter((it) => changes.has(changeOf(it))) }];
}
