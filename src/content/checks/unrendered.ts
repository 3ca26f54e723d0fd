// Finds the marks of template languages that should have been replaced before the content got here.
import { type ContentError, errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { LOOSE_OPENER } from '../template/placeholders.js';
import { lineEnd, type Text } from '../text/text.js';
import type { YamlScalar } from '../yaml/nodes.js';
import type { Reporter } from './reporter.js';

interface Language {
  /** Any of its marks. In a setting such as a host name, nothing else looks like one. */
  readonly mark: RegExp;
  /** The marks that no shell and no `docker --format` uses, which can be told apart in a script too. */
  readonly telltale: RegExp;
  readonly detail: string;
}

const USE_VALUES = 'render it first, or use ((values.name)) with "template: true"';

const HELM: Language = {
  mark: /\{\{(?=[^{}\n]{1,200}\}\})-? ?(?:[.$]|(?:end|else)\b|[^{}\n]{0,80} [.$])[^{}\n]*\}\}/,
  telltale: /\{\{[^{}\n]{0,80}(?<![\w)])\.(?:Values|Release|Chart|observed)\./,
  detail: `this is a Helm or Go template that was never rendered; ${USE_VALUES}`,
};
const JINJA: Language = {
  mark: /\{\{[^{}\n]{1,200}\}\}|\{%[^{}\n]{1,200}%\}/,
  telltale: /\{\{-? {0,8}(?:ds\.meta_?data|v1)\.\w/,
  detail:
    'this is jinja, or a template like it, that nothing renders; make "## template: jinja" the first line, or render it first if it is for Ansible',
};
const TERRAFORM: Language = {
  mark: /\$\{ ?[A-Za-z_][\w.-]{0,80} ?[}([]|%\{~? ?(?:if|for|else|endif|endfor)\b/,
  telltale: /\$\{(?:var|local|module|data|each|count)\.[a-z]|%\{~? ?(?:if |for |endif\b|endfor\b)/,
  detail: `this is a Terraform or envsubst template that was never rendered; ${USE_VALUES}`,
};
const ERB: Language = {
  mark: /<%[^<>\n]{1,200}%>/,
  telltale: /<%=[^<>\n]{1,200}%>/,
  detail: `this is an ERB or similar template that was never rendered; ${USE_VALUES}`,
};
/** CloudFormation, Ruby, Python, Kustomize, and the markers that people replace with sed. */
const OTHERS: Language = {
  mark: /\$\{AWS::\w|#\{[\w.]{1,80}\}|%\(\w{1,80}\)s|\$\([A-Z][A-Z\d_]{1,80}\)|(?<!\w)(@@|__|%%)[A-Z][A-Z\d_]{1,80}\1/,
  telltale: /\$\{AWS::\w/,
  detail: `this is the marker of a template that was never rendered; ${USE_VALUES}`,
};
const LANGUAGES = [HELM, JINJA, TERRAFORM, ERB, OTHERS];
/** Every mark has one of these, so most text needs no closer look. */
const MAY_BE_MARKED = /[{%]|\$\(|@@|__/;

/** Warns of placeholders that will reach the guest as they are written. */
export function checkPlaceholders(text: Text, isTemplate: boolean, inspection: Inspection): void {
  const { value } = text;
  const pattern = new RegExp(LOOSE_OPENER);
  for (let match; inspection.takesWarnings && (match = pattern.exec(value));) {
    const hasSpace = match[1] !== '';
    if (isTemplate && !hasSpace) continue;
    pattern.lastIndex = lineEnd(value, match.index);
    if (isInComment(value, match.index)) continue;
    const fixes = [
      hasSpace && 'remove the space after "(("',
      !isTemplate && 'set "template: true" on the part',
    ];
    inspection.warn(
      text,
      match.index,
      `this placeholder is not filled in; ${fixes.filter(Boolean).join(', and ')}`,
    );
  }
}

/** Warns of any template in a setting that the guest uses as it is written. Returns whether there is one. */
export function checkLiteralText(scalar: YamlScalar, reporter: Reporter): boolean {
  const written = reporter.written(scalar);
  if (!MAY_BE_MARKED.test(written)) return false;
  for (const { mark, detail } of LANGUAGES) {
    const index = written.search(mark);
    if (index === -1) continue;
    reporter.warn({ start: scalar.start + index }, detail);
    reporter.skip(scalar);
    return true;
  }
  return false;
}

/**
 * Looks for templates in free text that begins at `start` of the reporter's text. In a command or a script, a finding
 * is a warning. A file or a here-document may be a template for something in the guest, so there it is a note.
 */
export function checkFreeText(code: string, start: number, isRun: boolean, reporter: Reporter): void {
  if (!code.includes('{') && !code.includes('<%')) return;
  for (const language of LANGUAGES) {
    const index = code.search(language.telltale);
    if (index === -1 || isInComment(code, index)) continue;
    // These render cloud-init's own variables in the guest.
    if (language === JINJA && /cloud-init (query|devel)|## template: ?jinja/.test(code)) continue;
    const mayBeMeant = !isRun || code.lastIndexOf('<<', index) !== -1;
    reporter.report(mayBeMeant ? 'note' : 'warning', { start: start + index }, language.detail);
  }
}

/** Where a template is what broke the YAML, says so. The parser's advice, to add quotes, would deliver the braces. */
export function blameTemplate(error: ContentError, text: Text): ContentError {
  const { offset } = error;
  if (offset === undefined || error.reason === 'TooLarge') return error;
  const lineStart = (from: number) => (from <= 0 ? 0 : text.value.lastIndexOf('\n', from - 1) + 1);
  // The parser may stumble only on the line after a directive.
  const start = lineStart(lineStart(offset) - 1);
  const lines = text.value.slice(start, lineEnd(text.value, offset));
  for (const { mark, detail } of LANGUAGES) {
    for (const { index, 0: found } of lines.matchAll(new RegExp(mark, 'g'))) {
      const touchesError = start + index < offset && offset <= start + index + found.length + 1;
      if (touchesError || /(^|\n) *$/.test(lines.slice(Math.max(0, index - 40), index))) {
        return errorAt(text, start + index, `the YAML is broken, because ${detail}`);
      }
    }
  }
  return error;
}

function isInComment(value: string, offset: number): boolean {
  return /^\s*#/.test(value.slice(value.lastIndexOf('\n', offset) + 1, offset));
}
