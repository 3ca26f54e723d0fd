// The parts and values that an XR's machines last all ran. It holds the sources' bytes, each under its digest.
import * as z from 'zod';
import { CHANNELS } from '../../model/channel.js';
import { onceFor } from '../../model/once.js';
import type { Data, Value } from '../../model/value.js';
import { encodeRecord, readRecord, recordSecret } from './record.js';
import type { Placement } from './ticket.js';

const source = {
  /** The words that name it in messages. */
  origin: z.string(),
  encoding: z.enum(['Base64', 'Base64IfValid', 'Base64OrPlain']).optional(),
  ignoreChanges: z.boolean(),
};

// Stored in clusters. Fields may be added. Changing the meaning of one requires a new version.
const copySchema = z.object({
  /** The machines that ran it. They have one entry and one kind. */
  machines: z.array(z.string()),
  format: z.enum(['Auto', 'Multipart', 'Opaque']),
  usesMachineName: z.boolean(),
  had: z.array(z.string()),
  composition: z.object({
    entry: z.string(),
    revision: z.string(),
    optional: z.array(z.tuple([z.string(), z.boolean()])),
  }),
  parts: z.array(
    z.object({
      ...source,
      channel: z.enum(CHANNELS),
      name: z.string(),
      file: z.object({ path: z.string(), permissions: z.string(), owner: z.string() }).optional(),
      template: z.boolean(),
    }),
  ),
  values: z.array(
    z.object({
      ...source,
      name: z.string(),
      isJson: z.boolean().optional(),
      isTrusted: z.boolean().optional(),
    }),
  ),
  origins: z.array(
    z.object({
      kind: z.enum(['Secret', 'ConfigMap', 'Credentials', 'Inline', 'Composite', 'Machine']),
      id: z.string(),
      uid: z.string().optional(),
      part: z.string().optional(),
      value: z.string().optional(),
      ignoreChanges: z.boolean(),
      perMachine: z.boolean(),
    }),
  ),
  /** For each place that a source was read from: the Secret's key that holds its bytes. */
  keys: z.array(z.tuple([z.string(), z.string()])),
});

const keptSchema = z.object({ v: z.literal(1), copies: z.array(copySchema) });

export type KeptCopy = z.output<typeof copySchema>;

/** None when it is damaged, or from a later release. */
export const readKept = onceFor(
  (secret: Value): readonly KeptCopy[] => readRecord(secret, keptSchema)?.copies ?? [],
);

export function keptBytes(secret: Value, key: string): Uint8Array | undefined {
  const text = secret.at(['data', key]).text();
  return text === undefined ? undefined : Buffer.from(text, 'base64');
}

/** `fresh` has the bytes that the observed Secret may lack. `size` is that of the data, as it is sent. */
export function keptSecret(
  copies: readonly KeptCopy[],
  fresh: ReadonlyMap<string, Uint8Array>,
  observed: Value | undefined,
  placement: Placement,
): { resource: [key: string, body: Data]; size: number } {
  const data: Record<string, string | Value | undefined> = encodeRecord({ v: 1, copies });
  for (const [, key] of copies.flatMap(({ keys }) => keys)) {
    const bytes = fresh.get(key);
    data[key] ??= bytes ? Buffer.from(bytes).toString('base64') : observed?.at(['data', key]);
  }
  const size = Object.values(data).reduce(
    (sum, it) => sum + (typeof it === 'string' ? it.length : (it?.size() ?? 0)),
    0,
  );
  return { resource: recordSecret('kept', { data, observed }, placement), size };
}
