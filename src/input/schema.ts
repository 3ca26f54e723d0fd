import * as z from 'zod';
import { API_GROUP } from '../model/names.js';
import type { Path } from '../model/value.js';
import { credentialsReferenceSchema, referenceSchema } from './reference.js';
import {
  duration,
  fieldPath,
  labels,
  mapOf,
  namespaceName,
  namespaceOrAll,
  positiveDuration,
  valueName,
} from './scalars.js';
import { windowSchema } from './window.js';

// The one definition of the input: its types, validation, CRD, JSON Schema and reference page.
// An object with a title has a section of its own on that page.

export const INPUT_VERSION = 'v1beta1';

function exactlyOneOf(fields: Record<string, unknown>) {
  const names = Object.keys(fields);
  return z.refine<Record<string, unknown>>(
    (object) => names.filter((name) => object[name] !== undefined).length === 1,
    `needs exactly one of ${names.join(', ')}`,
  );
}

/** The same rule, as JSON Schema says it. */
const oneOf = (fields: Record<string, unknown>) => Object.keys(fields).map((name) => ({ required: [name] }));

const readsStatus = (path: Path | undefined) => path?.[0] === 'status';
const STATUS_NEEDS_IGNORE_CHANGES = {
  path: ['ignoreChanges'],
  error: 'must be true for what is read from status, or a machine could cause its own replacement for ever',
};

const reference = referenceSchema.meta({ title: 'Reference' });

const objectSources = {
  secretRef: reference.optional().describe('A key of a Secret.'),
  configMapRef: reference.optional().describe('A key of a ConfigMap.'),
};

const ignoreChanges = z
  .boolean()
  .default(false)
  .describe('Leave this out of the hash, so that a change to it marks no machine.');

const partSources = {
  ...objectSources,
  credentialsRef: credentialsReferenceSchema
    .meta({ title: 'Reference' })
    .optional()
    .describe("A key of the pipeline step's credentials."),
  inline: z.string().min(1, 'must not be empty').optional().describe('The content itself.'),
  declared: z
    .strictObject({
      optional: z.boolean().optional().describe('Leave this out when nothing is declared.'),
      fieldPath: fieldPath
        .optional()
        .describe("Where to read the XR's fields. Default: spec and spec.parameters."),
    })
    .optional()
    .describe('What the machine names or, where it names nothing, what the XR names.'),
};

const part = z
  .strictObject({
    ...partSources,
    template: z.boolean().default(false).describe('Replace ((values.NAME)) and ((machine.name)).'),
    ignoreChanges,
  })
  .check(exactlyOneOf(partSources))
  .refine((it) => it.ignoreChanges || !readsStatus(it.declared?.fieldPath), STATUS_NEEDS_IGNORE_CHANGES)
  .meta({ title: 'Part', oneOf: oneOf(partSources) });

const onePart = z.array(part).max(1, 'takes one part at most');

const valueSources = {
  ...objectSources,
  fromResourceFieldPath: fieldPath.optional().describe('A field of the desired machine.'),
  fromCompositeFieldPath: fieldPath.optional().describe('A field of the XR.'),
  value: z.string().optional().describe('The text itself.'),
};

const value = z
  .strictObject({
    ...valueSources,
    default: z.string().optional().describe('The text to use when the source is missing.'),
    ignoreChanges,
  })
  .check(exactlyOneOf(valueSources))
  .refine(
    (it) => it.ignoreChanges || !readsStatus(it.fromCompositeFieldPath ?? it.fromResourceFieldPath),
    STATUS_NEEDS_IGNORE_CHANGES,
  )
  .meta({ title: 'Value', oneOf: oneOf(valueSources) });

const someNames = z.array(z.string().min(1)).min(1, 'must not be empty');

const match = z.strictObject({
  names: someNames.optional().describe('Composition resource names, in which * stands for any text.'),
  kinds: someNames.optional().describe('Kind or Kind.group. An Object matches as the kind that it wraps.'),
  labels: labels.optional().describe('Labels that the desired machine carries.'),
});

export const entrySchema = z.strictObject({
  match: match
    .optional()
    .describe('Needs all of its fields, and any one item of a list. Default: every machine.'),
  userData: z
    .array(part)
    .optional()
    .describe('The parts of the user data, in order. Default: what is declared.'),
  customData: onePart.optional().describe('Custom data, as one part. Default: what is declared.'),
  networkData: onePart.optional().describe('Network data, as one part. Default: what is declared.'),
  values: mapOf(valueName, value).optional().describe('Values for templates, by name.'),
  format: z
    .enum(['Auto', 'Multipart', 'Opaque'])
    .default('Auto')
    .describe('Auto checks the content. Multipart also wraps a single part. Opaque delivers exact bytes.'),
  compression: z
    .enum(['Auto', 'Never'])
    .default('Auto')
    .describe('Auto gzips content that does not fit otherwise.'),
  onChange: z
    .enum(['Annotate', 'Update', 'Reinstall', 'Replace', 'Ignore'])
    .default('Annotate')
    .describe('What happens to a live machine when its content changes.'),
  approval: z
    .enum(['Automatic', 'Manual'])
    .default('Automatic')
    .describe('With Manual, Update, Reinstall and Replace wait for a token on the XR.'),
  maxUnavailable: z.int32().min(1).default(1).describe('How many machines may have a turn at once.'),
  budget: z
    .enum(['Fleet', 'Composite'])
    .default('Fleet')
    .describe('Where turns are counted: across all XRs of the Composition, or within one XR.'),
  settle: duration
    .prefault('5m')
    .describe("How long a changed machine must stay ready before the next one's turn."),
  window: windowSchema.optional().describe('When a turn may begin. Default: always.'),
});

const customKind = z.strictObject({
  group: z.string().describe('The API group.'),
  kind: z.string().min(1).describe('The kind.'),
  fieldPath: fieldPath
    .refine(
      (path) => path.length > 1 && path[0] !== 'metadata' && path[0] !== 'status',
      'must be a field of the resource, such as spec.forProvider.cloudInit',
    )
    .describe('The string field that takes the user data.'),
  encoding: z.enum(['Plain', 'Base64']).default('Plain').describe('How that field holds it.'),
  maxBytes: z
    .int32()
    .min(1)
    .optional()
    .describe('The most that the field may hold, as written. Default: 256 KiB.'),
});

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
    .describe("Where a cluster-scoped machine's Secret and a cluster-scoped XR's tickets go."),
  ttl: positiveDuration
    .prefault('60s')
    .describe('How soon Crossplane calls again to notice a changed source.'),
  machines: z
    .array(entrySchema.meta({ title: 'Entry' }))
    .optional()
    .describe('The first match wins. When given, only machines that match get user data.'),
  kinds: z
    .array(customKind.meta({ title: 'Custom kind' }))
    .optional()
    .describe('Machine kinds of your own.'),
});

export type Input = z.output<typeof inputSchema>;
export type Entry = z.output<typeof entrySchema>;
export type Part = z.output<typeof part>;
export type TemplateValue = z.output<typeof value>;
export type CustomKind = z.output<typeof customKind>;
