import * as z from 'zod';
import { API_GROUP } from '../model/names.js';
import { customKindSchema } from './custom-kind.js';
import { entrySchema } from './entry.js';
import { checkEntries } from './entry-rules.js';
import { fieldPath, labels, namespaceName, namespaceOrAll, positiveDuration } from './scalars.js';
import { wavesSchema } from './wave.js';

// The one definition of the input: its types, validation, CRD, JSON Schema and reference page.
// An object with a title has a section of its own on that page.

export const INPUT_VERSION = 'v1beta1';

/** Crossplane writes these itself. */
export const RESERVED_STATUS = ['conditions', 'connectionDetails', 'claimConditionTypes', 'crossplane'];

export const inputSchema = z.strictObject({
  apiVersion: z.literal(`${API_GROUP}/${INPUT_VERSION}`).optional().describe('The version of this input.'),
  kind: z.literal('Input').optional().describe('The kind of this input.'),
  metadata: z.looseObject({}).optional().describe('Not read.'),
  allowedNamespaces: z
    .array(namespaceOrAll)
    .optional()
    .describe('Namespaces besides its own that an XR or machine may name. "*" opens all.'),
  sourceLabels: labels.optional().describe('Labels that a Secret must carry when an XR or machine names it.'),
  secretNamespace: namespaceName
    .default('crossplane-system')
    .describe("Where a cluster-scoped machine's Secret and a cluster-scoped XR's tickets and hooks go."),
  ttl: positiveDuration
    .prefault('60s')
    .describe('How soon Crossplane calls again to notice a changed source.'),
  statusFieldPath: fieldPath
    .refine(
      (path) =>
        path[0] === 'status' &&
        path.length > 1 &&
        !RESERVED_STATUS.includes(String(path[1])) &&
        path.every((key) => typeof key === 'string'),
      'must be a field of your own under status, such as status.userData',
    )
    .optional()
    .describe('Where in the XR to write a summary of its machines. The XRD must declare the field.'),
  waves: wavesSchema
    .optional()
    .describe(
      'The order in which XRs get an edit. An XR is in the first that matches it, or else goes last.',
    ),
  machines: z
    .array(entrySchema.meta({ title: 'Entry' }))
    .superRefine(checkEntries, { when: ({ issues }) => issues.length === 0 })
    .optional()
    .describe('The first match wins. When given, only machines that match get user data.'),
  kinds: z
    .array(customKindSchema.meta({ title: 'Custom kind' }))
    .optional()
    .describe('Machine kinds of your own.'),
});

export type Input = z.output<typeof inputSchema>;
