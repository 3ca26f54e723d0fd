// What a preview found, as plain data. `-o json` prints it, and the text is written from it.
import type { Explained } from '../../function/index.js';
import { decodeUtf8 } from '../../model/bytes.js';
import { CHANNELS, type Channel } from '../../model/channel.js';
import { formatFieldPath } from '../../model/field-path.js';
import { kindOf, nameOf, namespaceOf } from '../../model/object.js';
import { attempt, Problem } from '../../model/problem.js';
import type { Carrier, Payload } from '../../model/recipe.js';
import type { Approval } from '../../rollout/change/approval.js';
import { type MachineResult, statusLines } from '../../rollout/index.js';
import type { DesiredContent, ManagedMachine } from '../../rollout/machine.js';
import { stepsOfTurn } from '../../rollout/turn/methods.js';
import { diffContent } from './diff.js';
import { installedContent } from './reconcile.js';
import type { Setup } from './setup.js';

/** Content is in a report only when it is asked for. */
export interface ContentFlags {
  readonly showContent?: boolean;
  readonly diff?: boolean;
}

export interface XrReport {
  readonly xr:
    { readonly kind: string; readonly namespace: string | undefined; readonly name: string } | undefined;
  readonly machines: readonly MachineReport[];
  /** What is about no managed machine, such as a declaration that none uses. */
  readonly remarks: readonly Reasoned[];
  readonly approvalCommand: string | undefined;
  readonly caveats: readonly string[];
}

export type PreviewAction =
  | 'Create'
  | 'Withhold'
  | 'Delete'
  | 'Write'
  | 'Replace'
  | 'Reinstall'
  | 'Restart'
  | 'Wait'
  | 'Mark'
  | 'Keep'
  | 'Skip';

export interface MachineReport {
  readonly name: string;
  readonly kind: string;
  readonly action: PreviewAction;
  readonly channels?: readonly ChannelReport[];
  readonly hash?: string;
  readonly notes?: readonly string[];
  readonly warnings?: readonly string[];
  readonly problem?: Reasoned | undefined;
  /** The resources that boot from this one, and that would not be created yet either. */
  readonly withheld?: readonly string[] | undefined;
  /** The hash that the live machine runs. */
  readonly installed?: string | undefined;
  /** The names of the parts, or other things, that have changed. */
  readonly changed?: readonly string[] | undefined;
  /** The states that its turn would pass through. */
  readonly steps?: readonly string[] | undefined;
  readonly approval?: Approval | undefined;
  readonly statuses?: readonly Reasoned[];
  readonly diff?: readonly string[];
  readonly diffProblem?: string;
}

export interface ChannelReport {
  readonly channel: Channel;
  readonly sources: readonly string[];
  readonly field: string;
  /** Given when the field names a composed Secret. */
  readonly secretKey: string | undefined;
  readonly encoding: Payload['layers'];
  readonly size: number;
  readonly limit: Carrier['limit'];
  /** Null when it is not text. */
  readonly content?: string | null;
}

interface Reasoned {
  readonly reason: string;
  readonly message: string;
}

const reasoned = ({ reason, message }: Reasoned): Reasoned => ({ reason, message });

export function reportXr(
  setup: Setup,
  response: Explained,
  caveats: readonly string[],
  flags: ContentFlags,
): XrReport {
  const { xr, desired, findKind } = setup;
  const results = new Map(response.machines.map((result) => [result.machine.name, result]));
  return {
    xr: xr && { kind: kindOf(xr), namespace: namespaceOf(xr), name: nameOf(xr) },
    machines: [...desired].flatMap(([name, body]): MachineReport | [] => {
      const [result, kind] = [results.get(name), findKind(body)];
      if (result) return reportMachine(result, setup, flags);
      return kind ? { name, kind: kind.title, action: 'Skip' } : [];
    }),
    remarks: [...response.unused, ...response.notices].map(reasoned),
    approvalCommand: response.approvalCommand,
    caveats,
  };
}

function reportMachine(result: MachineResult, setup: Setup, flags: ContentFlags): MachineReport {
  const { machine, problem, changed, approval, disruption } = result;
  const { desired, live, annotations } = machine;
  return {
    name: machine.name,
    kind: machine.kind.title,
    action: actionOf(result),
    ...(desired.status === 'Resolved' && {
      channels: CHANNELS.flatMap((channel) => reportChannel(machine, desired, channel, flags) ?? []),
      hash: desired.hash,
      notes: [...desired.presence.notes, ...desired.content.notes],
      warnings: desired.content.warnings,
      ...(flags.diff && reportDiff(setup, machine, desired)),
    }),
    problem: problem && reasoned(problem),
    withheld: machine.withholds?.length ? machine.withholds : undefined,
    installed: live && !annotations.unreadable ? (annotations.hash ?? 'unknown') : undefined,
    changed,
    steps: disruption && stepsOfTurn(machine.entry, disruption),
    approval,
    statuses: machine.observed ? statusLines(result) : [],
  };
}

function actionOf(result: MachineResult): PreviewAction {
  const { action, machine, disruption } = result;
  if (!machine.live) return action.type === 'Write' ? 'Create' : 'Withhold';
  if (action.type === 'Omit') return 'Delete';
  if (action.type === 'Write' && action.annotations.state?.written !== machine.annotations.state?.written)
    return 'Write';
  if (statusLines(result).some(({ reason }) => reason === 'Halted' || reason === 'AwaitingWave'))
    return 'Wait';
  if (disruption === 'Delete') return 'Replace';
  if (disruption) return machine.entry.onChange === 'Reinstall' ? 'Reinstall' : 'Restart';
  return action.annotations?.reinstall ? 'Mark' : 'Keep';
}

function reportChannel(
  { kind, layout }: ManagedMachine,
  { recipe, content }: DesiredContent,
  channel: Channel,
  { showContent }: ContentFlags,
): ChannelReport | undefined {
  const [payload, carrier, target] = [
    content.payloads[channel],
    recipe.carriers[channel],
    layout.targets[channel],
  ];
  if (!payload || !carrier || !target) return undefined;
  return {
    channel,
    sources: (recipe.parts[channel] ?? []).map(({ origin }) => origin),
    field: formatFieldPath(target),
    secretKey: kind.secretKeys?.[channel],
    encoding: payload.layers,
    size: payload.size,
    limit: carrier.limit,
    ...(showContent && { content: decodeUtf8(payload.plain) ?? null }),
  };
}

function reportDiff(
  setup: Setup,
  machine: ManagedMachine,
  desired: DesiredContent,
): Pick<MachineReport, 'diff' | 'diffProblem'> {
  const installed = machine.live ? installedContent(setup, machine, machine.live) : {};
  if (installed instanceof Problem) {
    return { diffProblem: `its spec names an object that --observed does not hold: ${installed.message}` };
  }
  const diff = attempt(() => diffContent(installed, desired));
  return diff instanceof Problem
    ? { diffProblem: `what is installed cannot be decoded: ${diff.message}` }
    : { diff };
}
