/** What JSON leaves as it is, but PyYAML rejects or takes for a line break. */
const SPECIAL = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Any text as a YAML string on one line. */
export function doubleQuoted(value: string): string {
  return JSON.stringify(value).replace(
    SPECIAL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
