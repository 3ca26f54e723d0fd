// The Secrets in which an XR keeps something for itself or for other XRs. It has at most one of each sort.
import type * as z from 'zod';
import { API_GROUP, composedName, digest } from '../../model/names.js';
import { kindOf, labelOf } from '../../model/object.js';
import type { Data, Value } from '../../model/value.js';
import { observedMetadata, type Placement } from './ticket.js';

const RECORD_LABEL = `${API_GROUP}/record`;
const KEY = 'record.json';

export type RecordSort = 'report' | 'kept';

export const isRecord = (object: Value, sort: RecordSort) =>
  kindOf(object) === 'Secret' && labelOf(object, RECORD_LABEL) === sort;

export function readRecord<T>(secret: Value, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(Buffer.from(secret.at(['data', KEY]).text() ?? '', 'base64').toString()));
  } catch {
    return undefined;
  }
}

export const encodeRecord = (record: object) => ({
  [KEY]: Buffer.from(JSON.stringify(record)).toString('base64'),
});

/** Nothing else writes these, so pinning an observed one refuses only an apply from a stale view. */
export function recordSecret(
  sort: RecordSort,
  { data, labels, observed }: { data: Data; labels?: Record<string, string>; observed: Value | undefined },
  { composite, secretNamespace }: Placement,
): [key: string, body: Data] {
  const name = composedName(sort, digest(sort, composite.identity));
  const place = observed
    ? observedMetadata(observed)
    : { name, namespace: composite.namespace ?? secretNamespace };
  const metadata = { ...place, labels: { ...labels, [RECORD_LABEL]: sort } };
  // The composition resource name has no UID in it, so that it still fits after a restore from a backup.
  return [`userdata-${sort}`, { apiVersion: 'v1', kind: 'Secret', type: 'Opaque', metadata, data }];
}
