import * as z from 'zod';
import { checkEntrySources } from './entry-sources.js';
import { hooksSchema } from './hooks.js';
import { dataPartSchema, partSchema, valueSchema } from './part.js';
import { duration, labels, mapOf, partName, positiveDuration, valueName } from './scalars.js';
import { windowSchema } from './window.js';

const onePart = z.array(dataPartSchema).max(1, 'takes one part at most');

const someNames = z.array(z.string().min(1)).min(1, 'must not be empty');

const match = z.strictObject({
  names: someNames.optional().describe('Composition resource names, in which * stands for any text.'),
  kinds: someNames.optional().describe('Kind or Kind.group. An Object matches as the kind that it wraps.'),
  labels: labels.optional().describe('Labels that the desired machine carries.'),
});

const entryFields = z.strictObject({
  name: partName.optional().describe('Lets other entries name this one in after.'),
  match: match
    .optional()
    .describe(
      'A machine must match every field that is given, and any one item of a list. Default: every machine.',
    ),
  userData: z
    .array(partSchema)
    .optional()
    .describe('The parts of the user data, in order. Default: what is declared.'),
  customData: onePart.optional().describe('Custom data, as one part. Default: what is declared.'),
  networkData: onePart.optional().describe('Network data, as one part. Default: what is declared.'),
  values: mapOf(valueName, valueSchema).optional().describe('Values for templates, by name.'),
  format: z
    .enum(['Auto', 'Multipart', 'Opaque'])
    .default('Auto')
    .describe('Auto checks the content. Multipart also wraps a single part. Opaque delivers exact bytes.'),
  compression: z
    .enum(['Auto', 'Never'])
    .default('Auto')
    .describe('Auto gzips content that does not fit otherwise.'),
  checks: z
    .enum(['Default', 'Strict'])
    .default('Default')
    .describe('Strict makes every warning about the content an error.'),
  onChange: z
    .enum(['Annotate', 'Update', 'Reinstall', 'Replace', 'Ignore'])
    .default('Annotate')
    .describe('What happens to a live machine when its content changes.'),
  strategy: z
    .enum(['DeleteFirst', 'CreateFirst'])
    .default('DeleteFirst')
    .describe('With CreateFirst, Replace deletes a machine only once its successor is ready and verified.'),
  approval: z
    .enum(['Automatic', 'Manual'])
    .default('Automatic')
    .describe('With Manual, no live machine or template is written to or replaced without a token.'),
  approve: z
    .array(z.string().regex(/^[0-9a-f]{16}$/, 'must be a token of 16 hexadecimal digits'))
    .optional()
    .describe("Tokens that count as given, as if they were in the XR's approve annotation."),
  maxUnavailable: z.int32().min(1).default(1).describe('How many machines may have a turn at once.'),
  budget: z
    .enum(['Fleet', 'Composite'])
    .default('Fleet')
    .describe('Where turns are counted: across all XRs of the Composition, or within one XR.'),
  settle: duration
    .prefault('5m')
    .describe("How long a changed machine must stay ready before the next one's turn."),
  window: windowSchema.optional().describe('When a turn may begin. Default: always.'),
  after: someNames
    .optional()
    .describe("Names of other entries, whose machines in the same XR have their turns before this entry's."),
  hooks: hooksSchema.optional().describe('Resources, usually Jobs, that run during each turn.'),
  replaceWith: someNames
    .optional()
    .describe(
      'Composition resource names of resources to make again with the machine, besides its attachments. They may use * and ((machine.name)).',
    ),
  deadline: positiveDuration
    .prefault('1h')
    .describe('How long one step of a turn may take before UserDataStalled reports it.'),
});

export const entrySchema = entryFields.superRefine(checkEntrySources);

/** One item of the input's `machines`. */
export type Entry = z.output<typeof entrySchema>;
