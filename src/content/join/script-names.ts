import { BOOTHOOK, isScript, JINJA, SCRIPT } from '../formats.js';
import type { Label } from '../part.js';

function isRun({ type }: Label): boolean {
  return isScript(type) || type === JINJA || type === BOOTHOOK;
}

/** cloud-init runs each folder of scripts in the order of their names, and calls those without one `part-NNN`. */
export function namesKeepOrder(parts: readonly Label[]): boolean {
  const lastNames = new Map<string, string>();
  return parts.every((part, index) => {
    if (!isRun(part)) return true;
    const folder = part.type === JINJA ? SCRIPT : part.type;
    const name = part.filename ?? `part-${String(index + 1).padStart(3, '0')}`;
    const inOrder = name > (lastNames.get(folder) ?? '') && name !== 'runcmd';
    lastNames.set(folder, name);
    return inOrder;
  });
}

export function withoutScriptName<T extends Label>(part: T): T {
  return isRun(part) ? { ...part, filename: undefined } : part;
}
