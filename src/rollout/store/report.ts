// No XR can read another's machines, so one that others wait for publishes what it runs. That is a Secret, because a
// digest could confirm a guess at a source.
import * as z from 'zod';
import { compositionOf, type Composite } from '../../model/composite.js';
import { API_GROUP, digest } from '../../model/names.js';
import { onceFor } from '../../model/once.js';
import type { Selector } from '../../model/requirements.js';
import type { Data, Value } from '../../model/value.js';
import { encodeRecord, readRecord, recordSecret } from './record.js';
import { budgetOf, type Placement } from './ticket.js';

export const WAVE_LABEL = `${API_GROUP}/wave`;
const FAILED_LABEL = `${API_GROUP}/failed`;

// Stored in clusters. Fields may be added. Changing the meaning of one requires a new version.
const reportSchema = z.object({
  v: z.literal(1),
  /** Each source that the XR uses, and since when its machines have all run this version, ready and verified. */
  sources: z.array(z.object({ id: z.string(), digest: z.string(), since: z.number().optional() })),
  /** For each failed turn, by its ticket's UID: digests of the content that it brought. */
  failed: z.record(z.string(), z.array(z.string())),
});

export type Report = Omit<z.output<typeof reportSchema>, 'v'>;

/** Undefined when it is damaged, or from a later release. */
export const readReport = onceFor((secret: Value): Report | undefined => readRecord(secret, reportSchema));

const waveLabel = (wave: string, composite: Composite) => ({
  [WAVE_LABEL]: digest(compositionOf(composite), wave),
});
const failedLabel = (composite: Composite) => ({ [FAILED_LABEL]: budgetOf({ budget: 'Fleet' }, composite) });
const secretsWith = (labels: Record<string, string>): Selector => ({
  apiVersion: 'v1',
  kind: 'Secret',
  match: { labels },
});

export const reportsOfWave = (wave: string, composite: Composite) => secretsWith(waveLabel(wave, composite));
export const reportsOfFailures = (composite: Composite) => secretsWith(failedLabel(composite));

export function reportSecret(
  report: Report,
  wave: string | undefined,
  observed: Value | undefined,
  placement: Placement,
): [key: string, body: Data] {
  const labels = {
    ...(wave !== undefined && waveLabel(wave, placement.composite)),
    ...(Object.keys(report.failed).length > 0 && failedLabel(placement.composite)),
  };
  return recordSecret('report', { data: encodeRecord({ v: 1, ...report }), labels, observed }, placement);
}
