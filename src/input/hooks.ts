import * as z from 'zod';
import { parseFieldPath } from '../model/field-path.js';
import type { Json, Path } from '../model/value.js';
import { fieldPath, objectName, positiveDuration } from './scalars.js';

/** `((machine.name))` or `((observed.FIELD.PATH))`. Spaces are matched too, so that they can be refused. */
export const HOOK_PLACEHOLDER = /\(\( *((?:machine|observed|values)\.[^()]*)\)\)/g;

/** What the text inside a placeholder reads: the machine's name, or a field of the observed machine. */
export function parseHookPlaceholder(text: string): 'MachineName' | Path | undefined {
  if (text === 'machine.name') return 'MachineName';
  return /^observed\.\S+$/.test(text) ? parseFieldPath(text.slice('observed.'.length)) : undefined;
}

/** Copies a manifest, and passes each string value in it through `replace`. */
export function mapStrings(json: Json, replace: (text: string, path: Path) => string, path: Path = []): Json {
  if (typeof json === 'string') return replace(json, path);
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map((item, index) => mapStrings(item, replace, [...path, index]));
  return Object.fromEntries(
    Object.entries(json).map(([key, item]) => [key, mapStrings(item, replace, [...path, key])]),
  );
}

const stringMap = z.record(z.string(), z.string());

const manifest = z
  .looseObject({
    apiVersion: z.string().min(1).describe('The API version of the resource.'),
    kind: z.string().min(1).describe('The kind of the resource.'),
    metadata: z
      .looseObject({
        namespace: z.string().optional().describe('For a cluster-scoped XR only. Default: secretNamespace.'),
        labels: stringMap.optional().describe('Labels besides those that the function sets.'),
        annotations: stringMap.optional().describe('Annotations besides those that the function sets.'),
      })
      .optional()
      .describe('The function chooses the name.'),
  })
  .superRefine((object, context) => {
    mapStrings(object as Json, (text, path) => {
      for (const [written, inside = ''] of text.matchAll(HOOK_PLACEHOLDER)) {
        if (written === `((${inside}))` && parseHookPlaceholder(inside) !== undefined) continue;
        const message = 'has a placeholder that is neither ((machine.name)) nor ((observed.FIELD.PATH))';
        context.addIssue({ code: 'custom', path: [...path], message });
      }
      return text;
    });
  });

const resultValues = z.array(z.union([z.string(), z.number(), z.boolean()])).min(1, 'must not be empty');

const result = z.strictObject({
  fieldPath: fieldPath.describe("The field of the hook's resource that says how its work has ended."),
  succeeded: resultValues.describe('The values that mean success.'),
  failed: resultValues.optional().describe('The values that mean failure.'),
});

const hookFields = {
  manifest: manifest.describe(
    'Any Kubernetes resource. Its strings may use ((machine.name)) and ((observed.FIELD.PATH)).',
  ),
  condition: z
    .string()
    .min(1)
    .optional()
    .describe("The condition that is true once it has succeeded. Default: Complete, or a Pod's phase."),
  result: result.optional().describe('Instead of condition: a field that says how it has ended.'),
};

const cloudInit = z
  .strictObject({
    user: z
      .string()
      .regex(/^\w[\w.@-]{0,63}$/, 'must be a user name')
      .describe('The user to log in as.'),
    keySecretName: objectName.describe("A kubernetes.io/ssh-auth Secret in the hook's namespace."),
    image: z
      .string()
      .regex(/^[\w.:/@-]+$/, 'must be an image')
      .describe('An image that has sh, sleep and ssh.'),
    address: fieldPath
      .refine(
        (path) => path[0] === 'status' && path.length > 1 && !path.some((key) => /[()\s]/.test(String(key))),
        'must be a field under status, such as status.atProvider.privateIp',
      )
      .optional()
      .describe("The machine's field that holds its address. Default: the kind's usual one."),
    timeout: positiveDuration
      .prefault('20m')
      .describe('How long the guest may take to answer and to finish.'),
    degraded: z
      .enum(['Pass', 'Fail'])
      .default('Pass')
      .describe(
        'What it means when cloud-init ends with recoverable errors, as it does on many healthy images.',
      ),
  })
  .meta({ title: 'cloud-init check' });

/** Refuses the first field wherever the second is set too. */
function exclusive(...pairs: [string, string][]) {
  return (hook: Record<string, unknown>, context: z.RefinementCtx) => {
    for (const [field, other] of pairs.filter((pair) => pair.every((key) => hook[key] !== undefined)))
      context.addIssue({ code: 'custom', path: [field], message: `cannot be set together with ${other}` });
  };
}

const hook = z
  .strictObject(hookFields)
  .superRefine(exclusive(['result', 'condition']))
  .meta({ title: 'Hook' });

const verifyHook = z
  .strictObject({
    ...hookFields,
    manifest: hookFields.manifest.optional().describe('As for any hook.'),
    cloudInit: cloudInit
      .optional()
      .describe('Instead of manifest: a Job that asks the guest how cloud-init ended.'),
    onCreate: z
      .boolean()
      .optional()
      .describe(
        'Also verifies a machine that is created outside a turn. Default: true for cloudInit, else false.',
      ),
  })
  .superRefine(
    exclusive(
      ['result', 'condition'],
      ['cloudInit', 'manifest'],
      ['condition', 'cloudInit'],
      ['result', 'cloudInit'],
    ),
  )
  .refine((it) => it.manifest ?? it.cloudInit, {
    path: ['manifest'],
    error: 'is required, unless cloudInit is set',
  })
  .meta({ title: 'Verify hook' });

export const hooksSchema = z.strictObject({
  drain: hook.optional().describe('Must succeed before a machine is deleted or rewritten.'),
  verify: verifyHook
    .optional()
    .describe('Must succeed after the changed machine is ready, before it settles.'),
});

export type Hook = z.output<typeof hook>;
export type CloudInitHook = z.output<typeof cloudInit>;
export type HookStep = keyof z.output<typeof hooksSchema>;

export const runsOnCreate = (verify: z.output<typeof verifyHook> | undefined): boolean =>
  verify?.onCreate ?? verify?.cloudInit !== undefined;
