// The scripts inside a cloud-config: the two that cloud-init builds from its commands, and the files that it writes.
import type { Inspection } from '../diagnostics/inspection.js';
import type { Part } from '../part.js';
import { costOf, MAX_SHELL_TOKENS } from '../shell/cost.js';
import { readSyntax, type Shell, shellOf } from '../shell/syntax.js';
import { COMMAND_LISTS, type CommandList, commandsOf } from '../template/commands.js';
import type { Text } from '../text/text.js';
import { field, itemsOf, textOf, type YamlNode, type YamlScalar } from '../yaml/nodes.js';
import { startInSource } from '../yaml/scalars.js';
import type { Reporter } from './reporter.js';
import { checkShell, findingsOf, parseScript, type Script, withoutPlaceholders } from './shell.js';
import type { CommandSummary, PartSummary } from './summary.js';

const CUT_BY_COMMENT =
  'YAML ends the command at this " #", which leaves a quote open, so it and later commands do not run; write the command in a "|" block';

/** Parses what one part adds to each script. The findings wait until the other parts are known. */
export function readCommandScripts(root: YamlNode, reporter: Reporter): PartSummary['commands'] {
  const commands = {
    runcmd: readCommands(field(root, 'runcmd'), reporter),
    bootcmd: readCommands(field(root, 'bootcmd'), reporter),
  };
  checkScriptFiles(root, `\n${commands.runcmd?.script ?? ''}`, reporter);
  return commands;
}

function readCommands(list: YamlNode | undefined, reporter: Reporter): CommandSummary | undefined {
  const entries = itemsOf(list);
  if (!list || entries.length === 0) return undefined;
  const lines = commandsOf(list).map(({ text }) => text);
  const script: Script = {
    text: lines.join(''),
    shell: 'sh',
    useBash: 'pass the command to bash, as in [bash, -c, "…"]',
    startOf(offset) {
      let left = offset;
      const entry = entries[lines.findIndex(({ length }) => (left -= length) < 0)] ?? list;
      if (entry.kind !== 'scalar') return entry.start;
      return startInSource(entry, reporter.written(entry), left + entry.value.length + 1);
    },
  };
  const syntax = parseScript(script, reporter);
  const summary = { script: withoutPlaceholders(script.text), start: list.start };
  if (!syntax) return { ...summary, isOpen: false, findings: [] };

  // Two such entries close each other's quotes, so the whole script can hide them.
  const cut = entries.find((entry) => entry.kind === 'scalar' && isCutInQuotes(entry, reporter));
  // In a here-document, a quote means nothing.
  const isCut = cut?.kind === 'scalar' && (syntax.fault !== undefined || !script.text.includes('<<'));
  const startOf = (offset: number | undefined) => (offset === undefined ? undefined : script.startOf(offset));
  return {
    ...summary,
    isOpen: syntax.fault !== undefined || syntax.openHereDocument !== undefined,
    findings: isCut
      ? [{ severity: 'warning', start: cut.end + 1, detail: CUT_BY_COMMENT }]
      : findingsOf(syntax, script),
    exit: startOf(syntax.exit),
    possibleExit: startOf(syntax.possibleExit),
  };
}

/** The quote that the entry leaves open is closed in what YAML takes for a comment. */
function isCutInQuotes({ style, value, end }: YamlScalar, { text, inspection }: Reporter): boolean {
  const comment = style === 'plain' ? /^[ \t]+#.*/.exec(text.value.slice(end, end + 1000))?.[0] : undefined;
  if (comment === undefined || !/['"]/.test(value) || !/['"]/.test(comment)) return false;
  if (!inspection.spendOnShell(2 * costOf(value + comment))) return false;
  const causeIn = (line: string) => readSyntax(withoutPlaceholders(line), 'sh').fault?.cause;
  return causeIn(value) === 'OpenQuote' && causeIn(value + comment) !== 'OpenQuote';
}

function checkScriptFiles(root: YamlNode, runcmd: string, reporter: Reporter): void {
  const files = itemsOf(field(root, 'write_files'));
  // A file that is written in pieces cannot be judged by one of them.
  const appended = new Set(files.flatMap((it) => (field(it, 'append') ? textOf(field(it, 'path')) : [])));
  let runners: ReadonlyMap<string, Shell | undefined> | undefined;
  for (const file of files) {
    const [path, content] = [textOf(field(file, 'path')), field(file, 'content')];
    if (path === undefined || content?.kind !== 'scalar' || appended.has(path) || field(file, 'encoding'))
      continue;
    runners ??= runnersIn(runcmd);
    const isRun = runners.has(path) || path.startsWith('/var/lib/cloud/scripts/');
    // A shell runs a file that has no "#!" line by itself.
    const ownShell = content.value.startsWith('#!') ? shellOf(content.value) : runners.has(path) && 'sh';
    const shell = runners.get(path) ?? ownShell;
    if (!shell) continue;
    const startOf = (offset: number) => startInSource(content, reporter.written(content), offset);
    const useBash = runners.get(path) && 'run the file with bash';
    // A command may first edit the file, such as to fill in a marker.
    const isEdited = runners.has(path) && runcmd.includes('sed -i');
    checkShell({ text: content.value, shell, startOf, useBash }, isRun && !isEdited, reporter);
  }
}

/** The paths that begin a line of the script, each with the shell that it is passed to, if any. */
function runnersIn(script: string): Map<string, Shell | undefined> {
  const line =
    /\n(?:'?(?:\/usr)?(?:\/bin\/)?(bash|sh|\.)'? +(?:'?-[a-bd-z]+'? +)?)?'?(\/[\w./-]+)(?![^\s';])/g;
  return new Map(
    Array.from(
      script.matchAll(line),
      ([, shell, path = '']) =>
        [path, shell && (shell === 'bash' ? shell : 'sh')] as [string, Shell | undefined],
    ),
  );
}

/** Reports what is wrong with each script that cloud-init joins from the parts' commands. */
export function checkJoinedCommands(parts: readonly Part[], inspection: Inspection): void {
  for (const name of COMMAND_LISTS) {
    const pieces = piecesOf(parts, name);
    const open = pieces.filter(({ commands }) => commands.isOpen);
    const closeEachOther = open.length > 1 && isSound(pieces.map(({ commands }) => commands.script));

    pieces.forEach(({ text, commands }, index) => {
      for (const { severity, start, detail } of closeEachOther ? [] : commands.findings) {
        inspection.report(severity, text, start, detail);
      }
      const { exit, possibleExit } = commands;
      const later = (exit ?? possibleExit) === undefined ? [] : pieces.slice(index + 1).map((it) => it.text);
      if (later.length === 0) return;
      const detail = (skips: string) =>
        `cloud-init joins all parts' ${name} into one script, so this ${skips} a later part's commands; put this part's commands between "(" and ")"`;
      if (exit !== undefined) inspection.warn(text, exit, detail('skips'), later);
      else inspection.note(text, possibleExit ?? 0, detail('may skip'));
    });
  }
}

function piecesOf(parts: readonly Part[], name: CommandList) {
  const pieces: { text: Text; commands: CommandSummary }[] = [];
  for (const { text, summary } of parts) {
    const commands = summary?.commands[name];
    if (commands) pieces.push({ text, commands });
  }
  return pieces;
}

/** This is done for each machine, so only for a short script. */
function isSound(scripts: readonly string[]): boolean {
  const script = scripts.join('');
  if (costOf(script) > MAX_SHELL_TOKENS / 32) return false;
  const { fault, openHereDocument } = readSyntax(script, 'sh');
  return fault === undefined && openHereDocument === undefined;
}
