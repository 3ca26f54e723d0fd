import type { Explained } from '../../function/index.js';
import { InvalidInput } from '../../input/index.js';
import { jsonValue, withEdits } from '../../model/json-value.js';
import { STALLED_CONDITION } from '../../model/names.js';
import { Problem } from '../../model/problem.js';
import type { Value } from '../../model/value.js';
import { describeObject, ownerEdits } from '../composed.js';
import { readDocuments } from '../documents.js';
import type { ExitCode, Terminal } from '../terminal.js';
import { UsageError } from '../usage-error.js';
import { caveatsOf, whyNothing } from './caveats.js';
import { previewSetup } from './reconcile.js';
import { renderCaveats } from './rendered.js';
import { type ContentFlags, reportXr } from './report.js';
import { type Setup, sortDocuments } from './setup.js';
import { previewText } from './text.js';
import { yamlDocument } from './yaml.js';

export interface PreviewFlags extends ContentFlags {
  readonly observed: readonly string[];
  readonly output: 'text' | 'json' | 'yaml';
}

export function preview(paths: readonly string[], flags: PreviewFlags, terminal: Terminal): ExitCode {
  if (flags.diff && flags.observed.length === 0) {
    throw new UsageError('--diff needs the live machines to compare with. Give them with --observed.');
  }
  if (flags.diff && flags.output === 'yaml')
    throw new UsageError('--diff cannot be printed as YAML. Use -o text or -o json.');
  try {
    return previewFiles(paths, flags, terminal);
  } catch (error) {
    if (!(error instanceof InvalidInput || error instanceof Problem)) throw error;
    terminal.remark(`function-userdata: ${error.message}`);
    return 1;
  }
}

function previewFiles(paths: readonly string[], flags: PreviewFlags, terminal: Terminal): ExitCode {
  const documents = readDocuments(paths, terminal);
  const live = readDocuments(flags.observed, terminal).map(({ object }) => object);
  const now = new Date();
  const previews = sortDocuments(
    documents.map(({ object }) => object),
    live,
  ).map((given) => ({ given, ...previewSetup(given, now) }));

  const fatal = previews
    .flatMap(({ response }) => response.results)
    .find(({ severity }) => severity === 'Fatal');
  if (fatal) {
    terminal.remark(`function-userdata: ${fatal.message}`);
    return 1;
  }
  const [first] = previews;
  if (first && previews.every(({ response }) => isEmpty(response))) {
    throw new UsageError(`nothing was previewed: ${whyNothing(first.setup, first.response, documents)}`);
  }

  const reports = previews.map(({ given, setup, response }) => {
    const caveats =
      setup.xr && isEmpty(response)
        ? [`Nothing was previewed for ${describeObject(setup.xr)}: ${whyNothing(setup, response, documents)}`]
        : [...caveatsOf(setup, response, documents), ...renderCaveats(given.desired, response)];
    return reportXr(setup, response, caveats, flags);
  });
  if (flags.output === 'text') terminal.print(previewText(reports));
  else if (flags.output === 'json') terminal.print(JSON.stringify(reports, undefined, 2));
  else
    for (const { setup, response } of previews) printDesired(setup, response, previews.length > 1, terminal);
  return reports.some(({ machines }) => machines.some(({ action }) => action === 'Withhold')) ? 1 : 0;
}

/** A machine that is left to read its own source is a result, though the function gives it nothing. */
const isEmpty = ({ machines, notices }: Explained) =>
  machines.length === 0 && !notices.some(({ reason }) => reason === 'LeftAlone');

/** With several XRs each resource says whose it is, so that the output can be given to `--observed`. */
function printDesired(
  { xr, desired }: Setup,
  response: Explained,
  withOwner: boolean,
  terminal: Terminal,
): void {
  const resources = new Map<string, Value>(desired);
  for (const [name, change] of response.resources) {
    const body = change.action === 'add' ? jsonValue(change.body) : desired.get(name);
    if (change.action === 'omit' || !body) resources.delete(name);
    else resources.set(name, withEdits(body, change.edits ?? []));
  }
  const edits = xr && withOwner ? ownerEdits(xr) : [];
  for (const body of resources.values())
    terminal.print(yamlDocument(withEdits(body, edits).json()).slice(0, -1));
  for (const { type, status, reason, message } of response.conditions) {
    // Unlike the others, that condition is false when all is well.
    if (status === 'False' && type !== STALLED_CONDITION) terminal.remark(`${type}: ${reason}: ${message}`);
  }
}
