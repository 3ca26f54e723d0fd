import { APPROVE_ANNOTATION } from '../../model/names.js';
import type { Value } from '../../model/value.js';
import { readAnnotations } from '../../rollout/store/annotations.js';
import { describeObject } from '../composed.js';
import { type FleetMember, formatName, objectName } from '../status/fleet.js';
import { type OutdatedMachine, outdatedMachines } from '../status/report.js';
import { table } from '../table.js';
import type { ExitCode } from '../terminal.js';
import { counted } from '../words.js';
import { changeAnnotation, withItems } from './annotate.js';
import type { Selection } from './selection.js';

/** One XR's tokens, and every machine that they would let change. */
interface XrApproval {
  readonly xr: Value;
  readonly tokens: readonly string[];
  readonly machines: readonly OutdatedMachine[];
}

export async function approve(selection: Selection, { yes }: { readonly yes?: boolean }): Promise<ExitCode> {
  const { terminal, kubectl } = selection;
  const approvals = selection.read().flatMap(approvalOf);
  if (approvals.length === 0) {
    terminal.print('No change awaits approval.');
    return 0;
  }
  const rows = approvals.flatMap(({ xr, machines }) =>
    machines.map(({ machine, state, changed, token }) => [
      formatName(objectName(xr)),
      machine,
      state,
      changed.join(', '),
      token,
    ]),
  );
  terminal.print(table(['XR', 'MACHINE', 'STATE', 'CHANGED', 'TOKEN'], rows));
  const question = `Approve the change to ${counted(rows.length, 'machine')}? Each is then replaced, reinstalled or updated, as its onChange says.`;
  if (!yes && !(await selection.confirm(question))) return 1;

  // A token names one change. If the source is edited while the question waits, these tokens approve nothing.
  for (const { xr, tokens } of approvals) {
    changeAnnotation(kubectl, xr, APPROVE_ANNOTATION, (current) =>
      withItems(current, tokens, (item) => tokens.includes(item)),
    );
    terminal.print(`${describeObject(xr)} approved`);
  }
  const given = new Set(approvals.flatMap(tokensByXr));
  const isStillAwaited = (fleet: FleetMember[]) =>
    fleet
      .flatMap(approvalOf)
      .flatMap(tokensByXr)
      .some((it) => given.has(it));
  if (!(await selection.reacts((fleet) => !isStillAwaited(fleet)))) {
    terminal.remark(
      'The function has not seen every approval yet. See that the XRs are Synced and not paused.',
    );
  }
  return 0;
}

const tokensByXr = ({ xr, tokens }: XrApproval) => tokens.map((token) => `${describeObject(xr)} ${token}`);

export function approvalOf(member: FleetMember): XrApproval[] {
  const outdated = outdatedMachines(member);
  const awaiting = outdated.filter(({ token }) => token !== undefined);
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
  const tokens = [...new Set(awaiting.flatMap(({ token }) => token ?? []))];
  return [{ xr: member.xr, tokens, machines: outdated.filter((it) => changes.has(changeOf(it))) }];
}
