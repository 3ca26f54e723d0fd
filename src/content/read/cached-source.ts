import type { Channel } from '../../model/channel.js';
import { digest } from '../../model/names.js';
import { attempt, Problem } from '../../model/problem.js';
import type { Carrier, Recipe, RecipePart } from '../../model/recipe.js';
import {
  cached,
  fingerprint,
  type PartCache,
  record,
  replay,
  restoreError,
  sizeOf,
  storeError,
} from '../cache.js';
import { checkExactContent } from '../checks/exact-content.js';
import { startOf } from '../diagnostics/content-error.js';
import { Inspection } from '../diagnostics/inspection.js';
import { Budget, MAX_TOKENS } from '../diagnostics/limits.js';
import { sourceToken, useOf } from '../digests.js';
import { hashRecordsOf } from '../hash.js';
import type { CheckedSource } from '../source.js';
import { namesInTarget, placeholderNames } from '../template/usage.js';
import { valueNamed, Values } from '../template/values.js';
import type { WorkMeter } from '../work.js';
import { readFile } from './file.js';
import { readSource } from './source.js';

/** What the parts of one machine share while they are read. */
export interface ReadContext {
  readonly recipe: Recipe;
  readonly inspection: Inspection;
  /** How many diagnostics of each severity the inspection keeps. */
  readonly keep: number;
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
    (outline) => 512 + 4 * outline.names.join().length,
  );

  // No other machine could use what is filled in with this machine's name, and Opaque bytes take no work to read.
  const isWorthCaching = !names.includes('machine.name') && !(use.exact && !template && !file);
  const { recording, errors, warnings, notes, spareTokens } = cached(
    isWorthCaching ? cache : undefined,
    () => `source ${key} ${JSON.stringify([keep, carrier, names.map((name) => valueKey(name, recipe))])}`,
    () => readAlone(source, channel, carrier, context),
    (read) => sizeOf(read.recording.spent),
  );

  // The checks of custom and network data parse them after they are filled in, outside the machine's budget.
  const reparsed = channel === 'userData' ? 0 : Math.min(recording.spent.bytes, MAX_TOKENS);
  work.addPart(
    id,
    { ...recording.spent, tokens: recording.spent.tokens + reparsed + spareTokens },
    names.length > 0,
  );
  append(inspection.errors, errors.map(restoreError), keep);
  append(inspection.warnings, warnings, keep);
  if (warnings.length > 0) inspection.warnedOrigins.add(origin);
  append(inspection.notes, notes, keep);
  const read = replay(recording, inspection.budget, startOf(origin));
  inspection.throwFirstError();
  return { source, channel, ...read, token, names };
}

/** Reads a source as if it were the machine's only one, so that the result can serve any machine. */
function readAlone(
  source: RecipePart,
  channel: Channel,
  carrier: Carrier,
  { recipe, keep, cache }: ReadContext,
) {
  const inspection = new Inspection(keep);
  const values = new Values(recipe, cache);
  const recording = record((budget) => {
    const content = source.file
      ? readFile(source, source.file, values, budget)
      : readSource(source, channel, recipe.format, values, inspection);
    if (!('parts' in content) && content.format !== 'file' && inspection.errors.length === 0) {
      checkExactContent(source.origin, content, channel, carrier, inspection);
    }
    return { content, hashRecords: hashRecordsOf(content, channel) };
  }, inspection.budget);
  const { errors, warnings, notes, spareTokens } = inspection;
  return { recording, errors: errors.map(storeError), warnings, notes, spareTokens };
}

function valueKey(name: string, recipe: Recipe): unknown {
  const value = valueNamed(name, recipe);
  return value && { ...value, bytes: fingerprint(value.bytes) };
}

function orElse<T>(fallback: T, step: () => T): T {
  const result = attempt(step);
  return result instanceof Problem ? fallback : result;
}

function append<T>(list: T[], items: readonly T[], limit: number): void {
  list.push(...items.slice(0, limit - list.length));
}
