import type { Carrier, Recipe } from '../../model/recipe.js';
import { isWindowsScript } from '../checks/other-agents.js';
import { takesBase64 } from '../deliver.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { BOOTHOOK, isScript, JINJA, mentionsMime, SCRIPT } from '../formats.js';
import { writeMime } from '../mime/write.js';
import { type Part, type RawPart, unarchived } from '../part.js';
import { alterationOf } from '../terraform.js';
import { guardsFor } from './fail-fast.js';
import { withMerging } from './merge.js';

/** Makes one document of cloud-init parts. A single part is delivered as it is where that is safe; otherwise MIME is used. */
export function assemble(
  parts: readonly Part[],
  { format, failFast }: Pick<Recipe, 'format' | 'failFast'>,
  carrier: Carrier,
  inspection: Inspection,
): { plain: Uint8Array; isMime: boolean } {
  const mustHide = (body: Uint8Array) => !takesBase64(carrier) && alterationOf(body, carrier) !== undefined;

  const only = parts.length === 1 ? parts[0] : undefined;
  if (only && format === 'Auto' && !mentionsMime(only.body) && !mustHide(only.body)) {
    return { plain: only.body, isMime: false };
  }
  // An archive is split into its entries, or their keys would replace those of other parts instead of merging.
  const flat = only ? parts : unarchived(parts);
  const ordered = inPartOrder(flat, inspection);
  checkOrderOfRuncmd(ordered, inspection);
  const attachments = withMerging(ordered, failFast ? guardsFor(ordered) : undefined, inspection);
  return { plain: writeMime(attachments, mustHide), isMime: true };
}

function inPartOrder(parts: readonly Part[], inspection: Inspection): readonly Part[] {
  if (namesKeepOrder(parts)) return parts;
  const named = parts.find((part) => withoutScriptName(part).filename !== part.filename);
  if (named) {
    inspection.warn(
      named.text,
      0,
      "the scripts' file names would not run them in part order, so they are left out; order the parts as they should run",
    );
  }
  return parts.map(withoutScriptName);
}

/** `runcmd` is one more file in the folder of scripts, and its name sorts after `part-NNN`. */
function checkOrderOfRuncmd(parts: readonly Part[], inspection: Inspection): void {
  const first = parts.findIndex(({ summary }) => summary?.commands.runcmd);
  if (first === -1) return;
  for (const part of parts.slice(first + 1)) {
    const isScriptPart = part.type === JINJA ? /^.*\n#!/.test(part.text.value) : part.type === SCRIPT;
    if (!isScriptPart || isWindowsScript(part) || (part.filename ?? 'part') > 'runcmd') continue;
    const fix = 'if it depends on those commands, move it into runcmd too';
    inspection.note(part.text, 0, `cloud-init runs this script before an earlier part's runcmd; ${fix}`);
  }
}

/** cloudbase-init runs its scripts in part order, and needs their names, so they do not count here. */
function isExecuted(part: RawPart): boolean {
  const { type } = part;
  return (isScript(type) && !isWindowsScript(part)) || type === JINJA || type === BOOTHOOK;
}

/** cloud-init runs each folder of scripts in the order of their file names, and names an unnamed one `part-NNN`. */
export function namesKeepOrder(parts: readonly RawPart[]): boolean {
  const lastNames = new Map<string, string>();
  return parts.every((part, index) => {
    if (!isExecuted(part)) return true;
    const folder = part.type === JINJA ? SCRIPT : part.type;
    const name = part.filename ?? `part-${String(index + 1).padStart(3, '0')}`;
    const inOrder = name > (lastNames.get(folder) ?? '') && name !== 'runcmd';
    lastNames.set(folder, name);
    return inOrder;
  });
}

function withoutScriptName(part: Part): Part {
  return isExecuted(part) ? { ...part, filename: undefined } : part;
}
