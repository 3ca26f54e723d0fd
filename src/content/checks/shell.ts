// What is wrong with the syntax of a script, wherever in a source the script stands.
import type { Severity } from '../diagnostics/inspection.js';
import { type Fault, readSyntax, type Shell, type Syntax } from '../shell/syntax.js';
import { costOf } from '../shell/cost.js';
import type { Reporter } from './reporter.js';

export interface Finding {
  readonly severity: Severity;
  /** An offset in the part's text. */
  readonly start: number;
  readonly detail: string;
}

export interface Script {
  readonly text: string;
  readonly shell: Shell;
  /** Turns an offset in the script into one in the part's text. */
  readonly startOf: (offset: number) => number;
  /** How to have bash run it. */
  readonly useBash?: string | undefined;
}

const STOPS = 'so it and later commands do not run';
const DASH = 'sh is dash on Debian and Ubuntu';
const DOUBLED = `"$$" is the shell's process ID; if it is an escape left over from a Terraform template, write one "$"`;
const CAUSES: Record<Exclude<Fault['cause'], 'OnlyBash'>, string> = {
  OpenQuote: 'close the quote that begins here, or an earlier one',
  OpenBlock: 'close the block or bracket that begins here, or one inside it',
  Other: 'quote what is meant as text, or look for a missing or extra keyword or bracket',
};

/** No finding depends on a value, so each placeholder stands for a plain word. */
export function withoutPlaceholders(script: string): string {
  return script.replace(/\(\( {0,8}(?:values|machine)\.[\w.| -]{0,300}\)\)/g, (it) => 'x'.repeat(it.length));
}

/** Undefined, with a note, for a script that is past the limits. */
export function parseScript({ text, shell, startOf }: Script, reporter: Reporter): Syntax | undefined {
  const isAffordable = reporter.inspection.spendOnShell(costOf(text));
  const syntax = isAffordable ? readSyntax(withoutPlaceholders(text), shell) : undefined;
  if (syntax && !syntax.isTooComplex) return syntax;
  const detail =
    'the syntax of this script is not checked, because the scripts are too long or too deeply nested';
  reporter.report('note', { start: startOf(0) }, detail);
  return undefined;
}

export function findingsOf(syntax: Syntax, script: Script): Finding[] {
  const { text, startOf, useBash = 'begin the script with "#!/bin/bash"' } = script;
  const { fault, bashFeature, openHereDocument, doubledDollar } = syntax;
  if (fault) {
    const isDoubled = /\$\$\(/.test(text.slice(Math.max(0, fault.offset - 2), fault.offset + 3));
    const detail =
      fault.cause === 'OnlyBash'
        ? `${DASH}, and dash cannot parse this, ${STOPS}; ${useBash}`
        : `the shell cannot parse this, ${STOPS}; ${isDoubled ? DOUBLED : CAUSES[fault.cause]}`;
    return [{ severity: 'warning', start: startOf(fault.offset), detail }];
  }
  const note = (offset: number | undefined, detail: string): Finding[] =>
    offset === undefined ? [] : [{ severity: 'note', start: startOf(offset), detail }];
  return [
    ...note(bashFeature, `${DASH}, and dash does not run this as bash does; ${useBash}`),
    ...note(doubledDollar, DOUBLED),
    ...note(
      openHereDocument,
      'this here-document never ends, so all that follows is its text; put its end marker alone at the start of a line',
    ),
  ];
}

/** A script that is not known to run may be a template for something in the guest, so it gets only notes. */
export function checkShell(script: Script, isRun: boolean, reporter: Reporter): void {
  const syntax = parseScript(script, reporter);
  for (const finding of syntax ? findingsOf(syntax, script) : []) {
    reporter.report(isRun ? finding.severity : 'note', finding, finding.detail);
  }
}
