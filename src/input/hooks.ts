import * as z from 'zod';
import { parseFieldPath } from '../model/field-path.js';
import type { Json, Path } from '../model/value.js';
import { fieldPath } from './scalars.js';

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

const hook = z
  .strictObject({
    manifest: manifest.describe(
      'Any Kubernetes resource. Its strings may use ((machine.name)) and ((observed.FIELD.PATH)).',
    ),
    condition: z
      .string()
      .min(1)
      .optional()
      .describe("The condition that is true once it has succeeded. Default: Complete, or a Pod's phase."),
    result: result.optional().describe('Instead of condition: a field that says how it has ended.'),
  })
  .refine((it) => !it.result || it.condition === undefined, {
    path: ['result'],
    message: 'cannot be set together with condition',
  })
  .meta({ title: 'Hook' });

export const hooksSchema = z.strictObject({
  drain: hook.optional().describe('Must succeed before a machine is deleted or rewritten.'),
  verify: hook.optional().describe('Must succeed after the changed machine is ready, before it settles.'),
});

export type Hook = z.output<typeof hook>;
export type HookStep = keyof z.output<typeof hooksSchema>;
