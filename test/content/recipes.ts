import { canonicalJson, prepare } from '../../src/content/index.js';
import { attempt, Problem } from '../../src/model/problem.js';
import type { Carrier, FileTarget, Recipe, RecipePart, RecipeValue } from '../../src/model/recipe.js';
import type { Json } from '../../src/model/value.js';

type Bytes = string | Uint8Array;
export type PartInput = Bytes | (Partial<Omit<RecipePart, 'bytes'>> & { bytes: Bytes });
export type ValueInput = Bytes | (Partial<Omit<RecipeValue, 'bytes'>> & { bytes: Bytes });

export interface Options extends Partial<Omit<Recipe, 'parts' | 'values' | 'carriers'>> {
  /** Giving values makes every part a template. */
  values?: Record<string, ValueInput>;
  carrier?: Partial<Carrier>;
  customData?: PartInput;
  networkData?: PartInput;
}

function sourced(input: PartInput, origin: string) {
  const fields = typeof input === 'string' || ArrayBuffer.isView(input) ? { bytes: input } : input;
  return { origin, ignoreChanges: false, ...fields, bytes: Buffer.from(fields.bytes) };
}

/** A recipe for a roomy binary carrier, whose parts are called `part 1`, `part 2` and so on. */
export function recipeOf(userData: PartInput | PartInput[], options: Options = {}): Recipe {
  const { values, carrier: overrides, customData, networkData, ...rest } = options;
  const carrier: Carrier = { form: 'Binary', limit: { bytes: 1 << 20, counts: 'Content' }, ...overrides };
  const partsOf = (inputs: PartInput | PartInput[] = []) =>
    [inputs].flat().map((input, index) => ({ template: !!values, ...sourced(input, `part ${index + 1}`) }));
  return {
    parts: {
      userData: partsOf(userData),
      customData: partsOf(customData),
      networkData: partsOf(networkData),
    },
    carriers: { userData: carrier, customData: carrier, networkData: carrier },
    values: new Map(
      Object.entries(values ?? {}).map(([name, value]) => [name, sourced(value, `value ${name}`)]),
    ),
    machineName: 'worker-1',
    format: 'Auto',
    compression: 'Auto',
    ...rest,
  };
}

export function contentOf(userData: PartInput | PartInput[], options?: Options) {
  return prepare(recipeOf(userData, options));
}

export function payloadOf(userData: PartInput | PartInput[], options?: Options) {
  return contentOf(userData, options).payloads.userData!;
}

export function textOf(userData: PartInput | PartInput[], options?: Options): string {
  return Buffer.from(payloadOf(userData, options).bytes).toString();
}

/** `Reason: message`, or `accepted`. */
export function refusalOf(userData: PartInput | PartInput[], options?: Options): string {
  const result = attempt(() => contentOf(userData, options));
  return result instanceof Problem ? `${result.reason}: ${result.message}` : 'accepted';
}

export const config = (...lines: string[]) => ['#cloud-config', ...lines, ''].join('\n');
export const script = (...lines: string[]) => ['#!/bin/sh', ...lines, ''].join('\n');
export const jinja = (body: string) => `## template: jinja\n${body}`;
export const base64 = (bytes: Bytes) => Buffer.from(bytes).toString('base64');

export const ignitionOf = (fields: object, version = '3.4.0') =>
  JSON.stringify({ ignition: { version }, ...fields });
export const listOrMap = (json: unknown) => ({ bytes: canonicalJson(json as Json), isJson: true });

export function fileOf(path: string, bytes: Bytes, target: Partial<FileTarget> = {}) {
  return { bytes, file: { path, permissions: '0644', owner: 'root:root', ...target } };
}

export function mimePart(type: string, body: string, ...headers: string[]): string {
  return [`Content-Type: ${type}`, ...headers, '', body].join('\n');
}

export function encodedPart(type: string, body: Bytes, ...headers: string[]): string {
  return mimePart(type, base64(body), 'Content-Transfer-Encoding: base64', ...headers);
}

export function named(filename: string): string {
  return `Content-Disposition: attachment; filename="${filename}"`;
}

export function multipart(parts: string[], boundary = 'B'): string {
  const head = `Content-Type: multipart/mixed; boundary="${boundary}"\nMIME-Version: 1.0\n\n`;
  return `${head}${parts.map((part) => `--${boundary}\n${part}\n`).join('')}--${boundary}--\n`;
}

export const PUBLIC_KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFcDDaOcSSlP4xZ2V1lOXVwj59QR18i71hCi0IGsFePb';

/** A value that the XR's author cannot choose, and that may therefore hold a line break anywhere. */
export const trusted = (bytes: Bytes) => ({ bytes, isTrusted: true });
