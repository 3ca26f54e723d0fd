import { asBuffer } from '../../model/bytes.js';
import { ContentError } from '../diagnostics/content-error.js';
import { isJsonObject } from '../json/parse.js';
import type { FileSource } from '../source.js';

export interface IgnitionPart {
  readonly origin: string;
  /** Valid JSON with `ignition.version`. */
  readonly body: Uint8Array;
}

interface IgnitionConfig {
  readonly ignition: { readonly version: string };
  readonly storage?: Readonly<Record<string, unknown>> | null;
}

/** Every Ignition that reads version 3 reads this one, and it can merge configs of any later 3.x version. */
const VERSION = '3.0.0';

/** One config that holds the files, and has Ignition merge the other configs into it, in order. */
export function joinIgnition(parts: readonly IgnitionPart[], files: readonly FileSource[]): Uint8Array {
  // Ignition rejects a config that lists a path twice. As in cloud-init, the later file wins.
  const byPath = new Map(files.map((file) => [file.target.path, file]));
  for (const part of parts) checkMergeable(part, byPath);
  const merge = parts.map(({ body }) => ({ source: dataUrl(body) }));
  const storage = byPath.size > 0 ? { files: [...byPath.values()].map(fileEntry) } : undefined;
  return Buffer.from(`${JSON.stringify({ ignition: { version: VERSION, config: { merge } }, storage })}\n`);
}

function checkMergeable({ origin, body }: IgnitionPart, files: ReadonlyMap<unknown, FileSource>): void {
  const { ignition, storage } = JSON.parse(asBuffer(body).toString()) as IgnitionConfig;
  if (!ignition.version.startsWith('3.')) {
    throw new ContentError(
      origin,
      'only Ignition configs of version 3 can be joined with other parts; convert it, or make it the only part',
    );
  }
  // Ignition would merge the two entries field by field, and this part's fields would win whatever the order.
  const entries: unknown[] = [storage?.files, storage?.links, storage?.directories].flat();
  if (entries.some((entry) => isJsonObject(entry) && files.has(entry.path))) {
    throw new ContentError(
      origin,
      'it writes the same path as a part with "file"; write that path in one part only',
    );
  }
}

function fileEntry({ target: { path, permissions, owner }, body }: FileSource) {
  const [user, group] = owner.split(':').map((name) => (name === 'root' ? undefined : { name }));
  return {
    path,
    mode: parseInt(permissions, 8),
    overwrite: true,
    user,
    group,
    contents: { source: dataUrl(body) },
  };
}

function dataUrl(bytes: Uint8Array): string {
  return `data:;base64,${asBuffer(bytes).toString('base64')}`;
}
