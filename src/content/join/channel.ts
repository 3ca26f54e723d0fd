import type { Carrier, RecipePart } from '../../model/recipe.js';
import { checkAcrossParts } from '../checks/across-parts.js';
import { checkWindowsParts } from '../checks/windows.js';
import type { JoinedContent } from '../deliver.js';
import { ContentError, startOf } from '../diagnostics/content-error.js';
import { assemble } from './assemble.js';
import { noteUnseenFailures } from './fail-fast.js';
import { joinIgnition } from './ignition.js';
import { checkQuoting } from './quoting.js';
import { joinWindowsScripts } from './windows.js';
import { unarchived } from '../part.js';
import type { ReadContext } from '../read/cached-source.js';
import type { CheckedSource } from '../source.js';

/** Makes one document of a channel's sources. */
export function joinChannel(
  sources: readonly CheckedSource[],
  carrier: Carrier,
  context: ReadContext,
): JoinedContent {
  const { recipe, inspection } = context;
  const origin = originOf(sources.map(({ source }) => source));
  const exact = exactBytes(sources, carrier, context);
  if (exact) return { origin, plain: exact, isMime: false, compression: 'Unreadable' };

  const parts = sources.flatMap(({ content }) => {
    if (content.format === 'file') return content.cloudConfig;
    return 'parts' in content ? content.parts : [];
  });
  checkAcrossParts(parts, inspection);
  checkWindowsParts(parts, carrier, inspection);
  if (recipe.failFast) noteUnseenFailures(parts, inspection);
  checkQuoting(unarchived(parts), inspection);
  inspection.throwFirstError();
  // Some agents, such as that of EKS, read nothing but MIME, so what came as MIME stays MIME.
  const format = sources.some(({ content }) => content.format === 'MIME') ? 'Multipart' : recipe.format;
  const { plain, isMime } = assemble(parts, { format, failFast: recipe.failFast }, carrier, inspection);
  return { origin, plain, isMime, compression: recipe.compression };
}

/** The document for content that is not cloud-init's. Undefined if all of the sources are. */
function exactBytes(
  sources: readonly CheckedSource[],
  carrier: Carrier,
  { recipe, inspection }: ReadContext,
): Uint8Array | undefined {
  if (sources.every(({ content }) => 'parts' in content)) return undefined;
  const files = sources.flatMap(({ content }) => (content.format === 'file' ? content : []));
  const exact = sources.flatMap(({ source: { origin }, channel, content }) =>
    'parts' in content || content.format === 'file' ? [] : { ...content, origin, channel },
  );
  const [first] = exact;
  if (!first) return undefined;

  const wantsMime = first.channel === 'userData' && recipe.format === 'Multipart';
  if (!wantsMime && sources.length === 1) {
    // A cloud-config with `format: Opaque` is not checked, but the values in its commands still have to be safe.
    checkQuoting([first], inspection);
    inspection.throwFirstError();
    return first.body;
  }
  if (!wantsMime && sources.every(({ content }) => content.format === 'Windows script')) {
    return joinWindowsScripts(exact, carrier, inspection);
  }
  const other = exact.find(({ format }) => format !== 'Ignition');
  if (!wantsMime && !other && exact.length + files.length === sources.length)
    return joinIgnition(exact, files);

  const { origin, format } = other ?? first;
  const fix = other
    ? 'make it the only part'
    : 'make it the only part, or join it with Ignition parts and files alone';
  throw new ContentError(
    startOf(origin),
    `${format} content is delivered byte for byte and cannot go into a multipart; ${fix}, without "format: Multipart"`,
  );
}

function originOf(sources: readonly RecipePart[]): string {
  const named = sources.slice(0, 3).map(({ origin }) => origin);
  return (
    named.join(' and ') + (sources.length > named.length ? ` and ${sources.length - named.length} more` : '')
  );
}
