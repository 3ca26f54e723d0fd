import type { Inspection } from '../diagnostics/inspection.js';
import type { Jinja } from '../jinja.js';
import type { RawPart } from '../part.js';
import { groupBy } from '../template/placeholders.js';
import { FALSE_SPACE, falseSpaceNear } from '../yaml/false-space.js';
import { isNull, type YamlDocument, type YamlScalar } from '../yaml/nodes.js';
import { scalarFault } from '../yaml/scalars.js';
import { readCommandScripts } from './command-scripts.js';
import { checkCommands, commandWords } from './commands.js';
import { checkMergeRule } from './merge-type.js';
import { isWindowsConfig } from './other-agents.js';
import { Reporter } from './reporter.js';
import { checkSettings, checkWindowsSettings } from './settings/index.js';
import { type PartSummary, summarise } from './summary.js';
import { checkFreeText } from './unrendered.js';
import { checkUsers } from './users.js';
import { checkFiles } from './write-files.js';

/**
 * Checks one cloud-config, and returns what the checks across parts need to know of it. For a jinja template, the
 * document is the template with its tags masked. That is not quite what the guest reads, so nothing is an error.
 */
export function checkCloudConfig(
  document: YamlDocument,
  part: RawPart,
  inspection: Inspection,
  jinja?: Jinja,
): PartSummary | undefined {
  const { root } = document;
  const tags = jinja?.tags ?? [];
  const reporter = new Reporter(
    jinja?.masked ?? part.text,
    inspection,
    tags.length > 0 ? 'warning' : 'error',
  );
  for (const { container } of groupBy(tags, document.scalars)) if (container) reporter.skip(container);
  for (const scalar of document.scalars) checkScalar(scalar, reporter);

  if (root.kind !== 'mapping') {
    if (reporter.isSkipped(root) || jinja?.hasStatements) return undefined;
    if (isNull(root)) reporter.warn({ start: 0 }, 'this cloud-config is empty; give it a key, or remove it');
    else {
      reporter.report(
        'error',
        root,
        'cloud-init drops a cloud-config that is not a mapping; write it as "key: value" lines',
      );
    }
    return undefined;
  }
  checkCommands(root, 'runcmd', reporter);
  checkCommands(root, 'bootcmd', reporter);
  checkMergeRule(root, part, reporter);
  // The branches of a jinja "if" may each set the same key.
  for (const key of jinja?.hasStatements ? [] : document.overriddenKeys) {
    if (!reporter.isSkipped(key))
      reporter.warn(key, 'this key appears again below, and only the last counts; join the two');
  }
  if (part.isBesideWindowsScript === true || isWindowsConfig(root)) {
    checkWindowsSettings(root, reporter);
    return undefined;
  }
  const gaps = checkSettings(root, reporter);
  checkFiles(root, reporter);
  checkUsers(root, reporter);
  // A statement decides which lines the guest gets, or is a raw block, whose braces are there on purpose.
  if (jinja?.hasStatements) return summarise(root, [], {}, reporter);
  checkOtherText(document, reporter);
  return summarise(root, gaps, readCommandScripts(root, reporter), reporter);
}

function checkScalar(scalar: YamlScalar, reporter: Reporter): void {
  const { style, start, value } = scalar;
  const fault = reporter.isKnown(scalar) ? scalarFault(scalar) : undefined;
  if (fault !== undefined) reporter.report('error', scalar, fault);

  const written = reporter.written(scalar);
  const falseSpace = style === 'plain' ? falseSpaceNear(written, 1) : undefined;
  if (falseSpace !== undefined) reporter.warn({ start: start + falseSpace }, FALSE_SPACE);

  // JSON writers escape an emoji as two halves, which PyYAML does not join.
  const half = style === 'quoted' && /[\ud800-\udfff]/.test(value) ? written.search(/\\ud[89ab]/i) : -1;
  if (half !== -1) {
    reporter.warn(
      { start: start + half },
      'cloud-init reads this escape as half a character; write the character itself',
    );
  }
}

/** Looks for unrendered templates in commands, files and whatever else the table of settings has not judged. */
function checkOtherText({ root, scalars }: YamlDocument, reporter: Reporter): void {
  const commands = new Set([...commandWords(root, 'runcmd'), ...commandWords(root, 'bootcmd')]);
  for (const scalar of scalars) {
    if (!reporter.isSkipped(scalar))
      checkFreeText(reporter.written(scalar), scalar.start, commands.has(scalar), reporter);
  }
}
