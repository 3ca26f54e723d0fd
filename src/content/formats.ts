import { asBuffer } from '../model/bytes.js';
import { sliceText, type Text } from './text/text.js';

export const CLOUD_CONFIG = 'text/cloud-config';
export const ARCHIVE = 'text/cloud-config-archive';
export const JSON_PATCH = 'text/cloud-config-jsonp';
export const SCRIPT = 'text/x-shellscript';
export const BOOTHOOK = 'text/cloud-boothook';
export const JINJA = 'text/jinja2';
export const PART_HANDLER = 'text/part-handler';
export const INCLUDE = 'text/x-include-url';
export const INCLUDE_ONCE = 'text/x-include-once-url';

/** Appends lists, merges maps and lets a later string replace an earlier one. */
export const MERGE_TYPE = 'list(append)+dict(no_replace,recurse_list,recurse_str)+str()';

/** cloud-init takes the longest header that the text begins with, so the longer ones come first. */
const HEADERS = [
  ['#cloud-config-archive', ARCHIVE],
  ['#cloud-config-jsonp', JSON_PATCH],
  ['#cloud-config', CLOUD_CONFIG],
  ['#cloud-boothook', BOOTHOOK],
  ['## template: jinja', JINJA],
  ['#part-handler', PART_HANDLER],
  ['#include-once', INCLUDE_ONCE],
  ['#include', INCLUDE],
  ['#!', SCRIPT],
] as const;

/** The MIME type that cloud-init gives this text. */
export function detectType(value: string): string | undefined {
  const start = value.trimStart().slice(0, 32).toLowerCase();
  return HEADERS.find(([header]) => start.startsWith(header))?.[1];
}

export function detectTypeOfBytes(bytes: Uint8Array): string | undefined {
  // Only blanks before the header make it necessary to decode more than the start.
  return detectType(asBuffer(bytes).toString('utf8', 0, bytes[0] === 0x23 ? 256 : undefined));
}

export function isScript(type: string): boolean {
  return /^text\/x-shellscript(-per-(boot|instance|once))?$/.test(type);
}

export function isCloudInitType(type: string): boolean {
  return isScript(type) || HEADERS.some(([, known]) => known === type);
}

/** Recognises the formats that are not for cloud-init. They are delivered byte for byte. */
export function detectExactFormat(value: string): 'Ignition' | 'Windows script' | undefined {
  const start = value.trimStart();
  if (start.startsWith('{') && start.includes('"ignition"')) return 'Ignition';
  const windows =
    /^(<(powershell|powershellArguments|script|persist|runAsLocalSystem|detach)>|#ps1|rem cmd\s)/i;
  return windows.test(start) ? 'Windows script' : undefined;
}

/** The YAML of EC2Launch v2, which has no header. */
export function isEc2LaunchConfig(value: string): boolean {
  const start = value.slice(0, 4096);
  return detectType(start) === undefined && /^version: *["']?1\.\d\b/m.test(start) && /^tasks:/m.test(start);
}

/** Whether cloud-init would parse these bytes as a MIME message, whatever they begin with. */
export function mentionsMime(bytes: Uint8Array): boolean {
  return /mime-version:/i.test(asBuffer(bytes).toString('latin1', 0, 4096));
}

/** Removes the blank lines before the header, and writes two of the headers in lower case. */
export function tidy(text: Text): Text {
  const firstCharacter = text.value.length - text.value.trimStart().length;
  const tidied = sliceText(text, text.value.lastIndexOf('\n', firstCharacter) + 1);
  // cloud-init recognises these two in any case, but removes them from the body only in lower case.
  const value = tidied.value.replace(/^#cloud-(config-jsonp|boothook)/i, (header) => header.toLowerCase());
  return { ...tidied, value };
}
