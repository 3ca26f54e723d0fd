import { asBuffer } from '../../model/bytes.js';
import type { Channel } from '../../model/channel.js';
import { digest } from '../../model/names.js';
import { attempt, Problem } from '../../model/problem.js';
import type { Carrier, Recipe, RecipePart } from '../../model/recipe.js';
import {
  cached,
  fingerprint,
  type PartCache,
  record,
  type Recording,
  replay,
  restoreError,
  sizeOf,
  type StoredError,
  storeError,
} from '../cache.js';
import { checkDemands } from '../checks/demands.js';
import { startOf } from '../diagnostics/content-error.js';
import { type Diagnostic, Inspection } from '../diagnostics/inspection.js';
import { Budget, MAX_TOKENS } from '../diagnostics/limits.js';
import { sourceToken, useOf } from '../digests.js';
import { hashRecordsOf } from '../hash.js';
import { MAX_SHELL_TOKENS } from '../shell/cost.js';
import type { CheckedSource, SourceContent } from '../source.js';
import type { Fill } from '../template/render.js';
import { namesInTarget, placeholderNames } from '../template/usage.js';
import { valueNamed, Values } from '../template/values.js';
import { sourceText } from '../text/text.js';
import type { WorkMeter } from '../work.js';
import { readFile } from './file.js';
import { readSource } from './source.js';

/** What the parts of one machine share while they are read. */
export interface ReadContext {
  readonly recipe: Recipe;
  readonly inspection: Inspection;
  /** How many diagnostics of each severity the inspection keeps. */
  readonly keep: number;
  /** The recipe's values only stand in for the real ones. */
  readonly hasStandIns: boolean;
  readonly work: WorkMeter;
  readonly cache: PartCache | undefined;
}

/** Reads one source, or replays an earlier reading of it. Throws its first error. */
export function checkSource(
  source: RecipePart,
  channel: Channel,
  carrier: Carrier,
  context: ReadContext,
): CheckedSource {
  const { recipe, inspection, keep, work, cache } = context;
  const { origin, encoding, template, file, bytes } = source;
  const use = useOf(source, channel, recipe.format);
  const key = JSON.stringify([fingerprint(bytes), origin, encoding, template, file, use]);

  const { id, names, token } = cached(
    cache,
    () => `outline ${key}`,
    () => ({
      id: digest(key),
      // If the source cannot be decoded, reading it, below, reports why.
      names: orElse(namesInTarget(source), () => placeholderNames(source, use, new Budget())),
      token: orElse('', () => sourceToken(source, use)),
    }),
    (outline) => 512 + 64 * outline.names.length + 4 * outline.names.join().length,
  );

  // Once a machine's parts have used a whole allowance, the scripts in its other parts go unchecked.
  const shellAllowance = work.checkTokens < MAX_SHELL_TOKENS ? MAX_SHELL_TOKENS : 0;
  const keyFor = (stage: string) => `${stage} ${key} ${keep} ${shellAllowance} ${carrierKey(carrier)}`;
  // What has no placeholders is the same for every machine once it is filled in, and is kept in that form alone.
  const parsed = () =>
    cached(
      names.length > 0 ? cache : undefined,
      () => keyFor('parsed'),
      () => parse(source, channel, carrier, recipe.format, new Inspection(keep, shellAllowance)),
      sizeOfStage,
    );
  // No other machine could use what is filled in with this machine's name, and Opaque bytes take no work to read.
  const isWorthCaching = !names.includes('machine.name') && !(use.exact && !template && !file);
  const { recording, errors, warnings, notes, spareTokens } = cached(
    isWorthCaching ? cache : undefined,
    () => `${keyFor('filled')} ${JSON.stringify(names.map((name) => valueKey(name, recipe)))}`,
    () => fill(parsed(), origin, channel, carrier, context),
    sizeOfStage,
  );

  // The checks of custom and network data parse them outside the machine's budget.
  const reparsed = channel === 'userData' ? 0 : Math.min(recording.spent.bytes, MAX_TOKENS);
  const { tokens, bytes: size } = recording.spent;
  work.addPart(id, { tokens: tokens + reparsed, bytes: size }, spareTokens, names.length > 0);
  const isIgnition = 'result' in recording && recording.result.content.format === 'Ignition';
  if (isIgnition && names.length > 0) work.addReparsing(recording.spent);
  inspection.add(errors.map(restoreError), warnings, notes);
  if (warnings.length > 0) inspection.warnedOrigins.add(origin);
  const { content, hashRecords } = replay(recording, inspection.budget, startOf(origin));
  inspection.throwFirstError();
  return { source, channel, content, hashRecords, token, names };
}

/** How one stage of reading a source ended, and all that had been found by then. */
interface Stage<T> {
  readonly recording: Recording<T>;
  readonly errors: readonly StoredError[];
  readonly warnings: readonly Diagnostic[];
  readonly notes: readonly Diagnostic[];
  readonly spareTokens: number;
}

/** Runs a stage as if the source were the machine's only one, so that the result can serve any machine. */
function runStage<T>(inspection: Inspection, step: () => T, earlierTokens = 0): Stage<T> {
  const recording = record(step, inspection.budget);
  const { warnings, notes, spareTokens } = inspection;
  // The result may keep the inspection, and an error's stack trace would keep the whole request.
  const errors = inspection.errors.splice(0).map(storeError);
  return { recording, errors, warnings, notes, spareTokens: spareTokens + earlierTokens };
}

function sizeOfStage({ recording, errors, warnings, notes }: Stage<unknown>): number {
  return sizeOf(recording.spent) + 512 * (errors.length + warnings.length + notes.length);
}

function parse(
  source: RecipePart,
  channel: Channel,
  carrier: Carrier,
  format: Recipe['format'],
  inspection: Inspection,
): Stage<Fill<SourceContent>> {
  return runStage(inspection, () =>
    source.file
      ? readFile(source, source.file, inspection)
      : readSource(source, channel, carrier, format, inspection),
  );
}

function fill(
  { recording, errors, warnings, notes, spareTokens }: Stage<Fill<SourceContent>>,
  origin: string,
  channel: Channel,
  { demands }: Carrier,
  { recipe, keep, hasStandIns }: ReadContext,
) {
  const inspection = new Inspection(keep);
  const step = () => {
    inspection.add(errors.map(restoreError), warnings, notes);
    const content = replay(
      recording,
      inspection.budget,
      startOf(origin),
    )(new Values(recipe, hasStandIns), inspection);
    if (demands && !('parts' in content) && content.format !== 'file' && inspection.errors.length === 0) {
      checkDemands(sourceText(origin, asBuffer(content.body).toString()), demands);
    }
    return { content, hashRecords: hashRecordsOf(content, channel) };
  };
  return runStage(inspection, step, spareTokens);
}

const carrierKeys = new WeakMap<Carrier, string>();

function carrierKey(carrier: Carrier): string {
  const key = carrierKeys.get(carrier) ?? fingerprint(JSON.stringify(carrier));
  carrierKeys.set(carrier, key);
  return key;
}

function valueKey(name: string, recipe: Recipe): unknown {
  const value = valueNamed(name, recipe);
  return value && { ...value, bytes: fingerprint(value.bytes) };
}

function orElse<T>(fallback: T, step: () => T): T {
  const result = attempt(step);
  return result instanceof Problem ? fallback : result;
}
