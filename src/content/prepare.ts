import { type Channel, CHANNELS } from '../model/channel.js';
import { Problem } from '../model/problem.js';
import { type Content, type Payload, type Recipe, Refusal } from '../model/recipe.js';
import { agentOf, mayReboot } from './agent.js';
import { type PartCache, spentOf } from './cache.js';
import { deliver } from './deliver.js';
import { describe, ContentError } from './diagnostics/content-error.js';
import { type Diagnostic, Inspection } from './diagnostics/inspection.js';
import { digestsOf, nameOf } from './digests.js';
import { hashOf } from './hash.js';
import { joinChannel } from './join/channel.js';
import { checkSource, type ReadContext } from './read/cached-source.js';
import { WorkMeter } from './work.js';

/** Few enough to fit in a condition's message. */
const MAX_WARNINGS = 10;
const MAX_DIAGNOSTICS = 100;

/** A machine's payloads and their hash. Throws a Refusal at the first error. The cache only makes it faster. */
export function prepare(recipe: Recipe, cache?: PartCache): Content {
  const context = contextFor(recipe, MAX_WARNINGS, cache);
  try {
    const content = build(context);
    if (recipe.checks === 'Strict') context.inspection.throwFirstWarning();
    return content;
  } catch (error) {
    throw error instanceof Problem ? new Refusal(error.reason, error.message, context.work.total()) : error;
  }
}

/** Everything that is wrong with a recipe of one source, in the order of its lines. Its values are stand-ins. */
export function inspect(recipe: Recipe): Diagnostic[] {
  const context = { ...contextFor(recipe, MAX_DIAGNOSTICS), hasStandIns: true };
  const { inspection } = context;
  try {
    build(context);
  } catch (error) {
    if (!(error instanceof ContentError)) throw error;
    if (!inspection.errors.includes(error)) inspection.errors.push(error);
  }
  return inspection.diagnostics(recipe.checks === 'Strict');
}

function contextFor(recipe: Recipe, keep: number, cache?: PartCache): ReadContext {
  return { recipe, inspection: new Inspection(keep), keep, hasStandIns: false, work: new WorkMeter(), cache };
}

function build(context: ReadContext): Content {
  const { recipe, inspection, work } = context;
  const channels = CHANNELS.flatMap((channel) => {
    const parts = recipe.parts[channel] ?? [];
    const carrier = recipe.carriers[channel];
    if (parts.length === 0) return [];
    if (!carrier) throw new Problem('Unsupported', `this kind has no ${channel}; remove those parts`);
    return { channel, carrier, sources: parts.map((part) => checkSource(part, channel, carrier, context)) };
  });
  work.addJoining(spentOf(inspection.budget));

  const payloads: { [C in Channel]?: Payload } = {};
  let used = 0;
  // User data goes last, because it alone can be compressed to fit the room that is left.
  for (const { channel, carrier, sources } of channels.toReversed()) {
    const joined = joinChannel(sources, carrier, context);
    const agent = channel === 'userData' ? agentOf(sources) : undefined;
    const payload = deliver(joined, agent, carrier, { bytes: recipe.maxTotalBytes ?? Infinity, used });
    payloads[channel] = payload;
    used += payload.bytes.length;
  }
  const sources = channels.flatMap((channel) => channel.sources);
  return {
    hash: hashOf(sources.flatMap(({ source, hashRecords }) => (source.ignoreChanges ? [] : hashRecords))),
    digests: digestsOf(sources, recipe),
    work: work.total(),
    payloads,
    warnings: inspection.warnings.map(({ place, detail }) => describe(place, detail)),
    warnedParts: sources
      .filter(({ source }) => inspection.warnedOrigins.has(source.origin))
      .map(({ source }) => nameOf(source)),
    notes: inspection.notes.map(({ place, detail }) => describe(place, detail)),
    mayReboot: mayReboot(sources),
  };
}
