import * as z from 'zod';
import { duration, labels, namespaceName, partName } from './scalars.js';

/** An XR reads one list for each earlier wave. */
const MAX_WAVES = 16;

const wave = z
  .strictObject({
    name: partName.describe('Names the wave in messages.'),
    namespaces: z
      .array(namespaceName)
      .min(1, 'must not be empty')
      .optional()
      .describe("Matches the XRs whose own namespace, or whose claim's, is one of these."),
    matchLabels: labels
      .optional()
      .describe(
        'Also matches the XRs that carry these labels. With neither field, the wave matches every XR.',
      ),
    bake: duration
      .prefault('0s')
      .describe('How long its XRs must have run a change before the next wave gets it.'),
  })
  .meta({ title: 'Wave' });

export const wavesSchema = z
  .array(wave)
  .min(1, 'must not be empty')
  .max(MAX_WAVES, `may have ${MAX_WAVES} items at most`)
  .superRefine((waves, context) => {
    waves.forEach(({ name }, index) => {
      const report = (path: (string | number)[], message: string) => {
        context.addIssue({ code: 'custom', path, message });
      };
      const earlier = waves.slice(0, index);
      if (earlier.some((it) => it.name === name))
        report([index, 'name'], 'is already the name of an earlier wave');
      else if (earlier.some((it) => !it.namespaces && !it.matchLabels))
        report([index], 'can have no XR, because an earlier wave has neither namespaces nor matchLabels');
    });
  });

export type Wave = z.output<typeof wave>;
