import { isUtf8 } from 'node:buffer';
import type { Explained } from '../../function/index.js';
import { CHANNELS, type Channel } from '../../model/channel.js';
import { formatFieldPath } from '../../model/field-path.js';
import { Problem } from '../../model/problem.js';
import type { Carrier, Payload } from '../../model/recipe.js';
import type { Verdict } from '../../rollout/index.js';
import type { Wanted } from '../../rollout/subject.js';
import type { Scene } from './scene.js';

type Row = readonly [label: string, text: string];

const LABEL_WIDTH = 13;
const UNITS: Record<Carrier['limit']['counts'], string> = {
  Content: 'bytes before base64',
  Base64: 'bytes as base64',
  Field: 'bytes',
};

/** One block for each machine. Content shows only when it is asked for. */
export function summarise(scene: Scene, response: Explained, showContent: boolean): string {
  const blocks = [...scene.desired].flatMap(([name, body]) => {
    const verdict = response.verdicts.find(({ subject }) => subject.machine.name === name);
    if (verdict)
      return block(
        `${name} (${verdict.subject.machine.kind.title}): ${action(verdict)}`,
        rows(verdict, showContent),
      );
    const kind = scene.findKind(body);
    return kind ? `${name} (${kind.title}): left alone, since no user data is declared for it` : [];
  });
  const command = response.conditions
    .flatMap(({ message }) => message.split('\n'))
    .filter((line) => line.startsWith('To approve:'));
  const notes = [
    ...response.unused.map(({ reason, message }) => `${reason}: ${message}`),
    ...command,
    ...scene.caveats,
  ];
  return [...blocks, ...notes].join('\n\n');
}

function action({ decision, subject, due }: Verdict): string {
  if (!subject.live) return decision.action === 'write' ? 'would be created' : 'would not be created';
  if (decision.action === 'omit') return 'would be deleted, and then created again';
  const { state } = subject.marks === 'Unreadable' ? {} : subject.marks;
  if (decision.action === 'write' && decision.marks.state?.written !== state?.written)
    return 'would be given the new content';
  if (due === 'Delete') return 'would be replaced in its turn';
  if (due === 'Write')
    return `would be ${subject.entry.onChange === 'Reinstall' ? 'reinstalled' : 'restarted'} in its turn`;
  return decision.marks?.reinstall
    ? 'would be marked for reinstall, and keep its content'
    : 'would keep its content';
}

function rows(verdict: Verdict, showContent: boolean): Row[] {
  const { subject, problem, findings } = verdict;
  const { wanted, live, marks } = subject;
  const found: Row[] = [];
  if (!(wanted instanceof Problem)) {
    for (const channel of CHANNELS) found.push(...channelRows(verdict, wanted, channel, showContent));
    found.push(['hash', wanted.content.hash]);
    found.push(...wanted.presence.notes.map((note): Row => ['note', note]));
    found.push(...wanted.content.warnings.map((warning): Row => ['warning', warning]));
  }
  if (problem) found.push(['problem', `${problem.reason}: ${problem.message}`]);
  if (live && marks !== 'Unreadable') found.push(['installed', marks.hash ?? 'unknown']);
  if (subject.observed)
    found.push(...findings.map(({ reason, message }): Row => ['status', `${reason}: ${message}`]));
  return found;
}

function channelRows(
  { subject }: Verdict,
  { recipe, content }: Wanted,
  channel: Channel,
  showContent: boolean,
): Row[] {
  const { kind, layout } = subject.machine;
  const [payload, carrier, target] = [
    content.payloads[channel],
    kind.carriers[channel],
    layout.targets[channel],
  ];
  if (!payload || !carrier || !target) return [];
  const key = kind.secretKeys?.[channel];
  const number = (count: number) => count.toLocaleString('en-US');
  return [
    [channel, (recipe.parts[channel] ?? []).map(({ origin }) => origin).join('\n')],
    ['  field', formatFieldPath(target) + (key ? `, naming a composed Secret with the key ${key}` : '')],
    ['  encoding', payload.layers.join(', then ') || 'plain'],
    ['  size', `${number(payload.size)} of ${number(carrier.limit.bytes)} ${UNITS[carrier.limit.counts]}`],
    ...(showContent ? [['  content', printable(payload)] as const] : []),
  ];
}

function printable({ plain }: Payload): string {
  if (!isUtf8(plain)) return '(binary: see --output yaml)';
  // A terminal would act on control characters.
  return Buffer.from(plain)
    .toString()
    .replace(/\n$/, '')
    .replace(/[^\P{Cc}\n\t]/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function block(title: string, found: readonly Row[]): string {
  const indent = '\n'.padEnd(LABEL_WIDTH + 3);
  return [
    title,
    ...found.map(([label, text]) => `  ${label.padEnd(LABEL_WIDTH)}${text.replaceAll('\n', indent)}`),
  ].join('\n');
}
