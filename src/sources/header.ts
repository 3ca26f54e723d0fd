import { Budget } from '../content/diagnostics/limits.js';
import { detectExactFormat, detectType } from '../content/formats.js';
import { decodeSource, decodeText } from '../content/text/decode.js';
import { sourceText } from '../content/text/text.js';
import { attempt } from '../model/problem.js';
import type { SourceBytes } from '../model/recipe.js';

/** Whether a source, once it is decoded and unpacked, begins as user data does for any agent. */
export function hasUserDataHeader(source: SourceBytes): boolean {
  const budget = new Budget();
  const placed = (value: string) => sourceText(source.origin, value);
  const hasHeader = () => {
    const { value } = decodeText(decodeSource(source, budget), placed, budget);
    return (
      (detectType(value) ?? detectExactFormat(value)) !== undefined ||
      /^(Content-Type|MIME-Version):/i.test(value.trimStart())
    );
  };
  return attempt(hasHeader) === true;
}
