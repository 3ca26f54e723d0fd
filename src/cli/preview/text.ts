import type { Carrier } from '../../model/recipe.js';
import { printable } from '../words.js';
import type { ChannelReport, MachineReport, PreviewAction, XrReport } from './report.js';

type Row = readonly [label: string, text: string | undefined];

const LABEL_WIDTH = 13;

const HEADLINES: Record<PreviewAction, string> = {
  Create: 'would be created',
  Withhold: 'would not be created',
  Delete: 'would be deleted, and then created again',
  Write: 'would be given the new content',
  Replace: 'would be replaced in its turn',
  Reinstall: 'would be reinstalled in its turn',
  Restart: 'would be restarted in its turn',
  Wait: 'would keep its content until the rollout may go on',
  Mark: 'would be marked for reinstall, and keep its content',
  Keep: 'would keep its content',
  Skip: 'left alone, and given no user data',
};

const UNITS: Record<Carrier['limit']['counts'], string> = {
  Content: 'bytes before base64',
  Base64: 'bytes as base64',
  Field: 'bytes',
};

/** One block for each machine, under a heading for each XR if there are several. */
export function previewText(reports: readonly XrReport[]): string {
  const blocks = reports.flatMap(({ xr, machines, remarks, approvalCommand }) => [
    ...(xr && reports.length > 1
      ? [`== ${xr.kind} ${xr.namespace ? `${xr.namespace}/` : ''}${xr.name}`]
      : []),
    ...machines.map(machineBlock),
    ...remarks.map(({ reason, message }) => `${reason}: ${message}`),
    ...(approvalCommand ? [`To approve: ${approvalCommand}`] : []),
  ]);
  const caveats = new Set(reports.flatMap((report) => report.caveats));
  return printable([...blocks, ...caveats].join('\n\n'));
}

function machineBlock(machine: MachineReport): string {
  const { channels = [], notes = [], warnings = [], statuses = [], problem, diff } = machine;
  const rows: Row[] = [
    ...channels.flatMap(channelRows),
    ['hash', machine.hash],
    ...notes.map((note): Row => ['note', note]),
    ...warnings.map((warning): Row => ['warning', warning]),
    ['problem', problem && `${problem.reason}: ${problem.message}`],
    ['withheld too', machine.withheld?.join(', ')],
    ['installed', machine.installed],
    ['steps', machine.steps?.join(', ')],
    ...statuses.map(({ reason, message }): Row => ['status', `${reason}: ${message}`]),
    ['diff', diff?.length === 0 ? 'none: the decoded content is the same' : machine.diffProblem],
  ];
  const indent = '\n'.padEnd(LABEL_WIDTH + 3);
  return [
    `${machine.name} (${machine.kind}): ${HEADLINES[machine.action]}`,
    ...rows.flatMap(([label, text]) =>
      text === undefined ? [] : `  ${label.padEnd(LABEL_WIDTH)}${text.replaceAll('\n', indent)}`,
    ),
    // Not indented, so that programs which colour diffs can read them.
    ...(diff ?? []).map((patch) => patch.replace(/\n$/, '')),
  ].join('\n');
}

function channelRows({
  channel,
  sources,
  field,
  secretKey,
  encoding,
  size,
  limit,
  content,
}: ChannelReport): Row[] {
  const number = (count: number) => count.toLocaleString('en-US');
  return [
    [channel, sources.join('\n')],
    ['  field', field + (secretKey ? `, naming a composed Secret with the key ${secretKey}` : '')],
    ['  encoding', encoding.join(', then ') || 'plain'],
    ['  size', `${number(size)} of ${number(limit.bytes)} ${UNITS[limit.counts]}`],
    ['  content', content === null ? '(binary: see --output yaml)' : content?.replace(/\n$/, '')],
  ];
}
