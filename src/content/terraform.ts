// Many providers pass their fields through Terraform, which does not take all text as it is.
import { isAscii } from 'node:buffer';
import { asBuffer } from '../model/bytes.js';
import type { Carrier } from '../model/recipe.js';

/**
 * Text that Go and Node may normalise differently. Go breaks up a long run of combining characters, and it may know
 * characters that Node does not. Such a run also takes Node quadratic time.
 */
const UNPREDICTABLE = /[\p{M}\u1160-\u11ff\uff9e\uff9f]{12}|\p{Cn}/u;

/** How the kind's provider would change a field that holds this text, with the fix. Undefined if it would not. */
export function alterationOf(
  bytes: Uint8Array,
  { viaTerraform, terraformTemplate }: Carrier,
): string | undefined {
  if (!viaTerraform && !terraformTemplate) return undefined;
  const buffer = asBuffer(bytes);
  const opensTemplate = (text: Buffer) => text.includes('${') || text.includes('%{');
  if (opensTemplate(buffer)) {
    // Without the Terraform program, text is evaluated only if it calls a function, and only up to a line break.
    const lineEnd = buffer.indexOf('\n');
    const firstLine = lineEnd === -1 ? buffer : buffer.subarray(0, lineEnd);
    if (terraformTemplate || (opensTemplate(firstLine) && /\$\{\w+\s*\(/.test(buffer.toString('latin1')))) {
      return 'may evaluate "${" and "%{" as Terraform templates, which can only be prevented in the body of a cloud-init part; write it without them';
    }
  }
  if (isAscii(bytes)) return undefined;
  const text = buffer.toString();
  if (!UNPREDICTABLE.test(text) && text.normalize('NFC') === text) return undefined;
  return 'would change some of its characters to their Unicode NFC form, which can only be prevented in a cloud-init part; save it as NFC, or write those characters as escapes or base64';
}
