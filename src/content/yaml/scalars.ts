import type { YamlScalar } from './nodes.js';

export const UNKNOWN_TAG = 'cloud-init knows no such tag; if the "!" is text, put the value in quotes';

const STANDARD_TAG = 'tag:yaml.org,2002:';
const DATE_AND_TIME =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:(?:[Tt]| +)(\d\d?):(\d\d):(\d\d)(?:\.\d*)?(?: *(?:Z|[-+](\d\d?)(?::\d\d)?))?)?$/;

/** YAML 1.1 as PyYAML implements it: `yes` and `22:22` are not text, but `y` and `1e3` are. */
const PLAIN_TYPES = [
  ['null', /^(~|null|Null|NULL|)$/],
  ['bool', /^([Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF)$/],
  ['int', /^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d){0,999})$/],
  ['float', /^([-+]?\d[\d_]*(\.[\d_]*([eE][-+]\d+)?|(:[0-5]?\d){1,999}\.[\d_]*)|\.\d[\d_]*([eE][-+]\d+)?)$/],
  ['float', /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/],
  ['merge', /^<<$/],
  ['value', /^=$/],
] as const;

export function plainType(value: string): string {
  const type = PLAIN_TYPES.find(([, pattern]) => pattern.test(value))?.[0];
  if (type !== undefined) return type;
  // A date without a time needs two digits for its month and day.
  return value.length >= 10 && DATE_AND_TIME.test(value) ? 'timestamp' : 'str';
}

/** Undefined where the tag leaves the type open. */
export function typeOfTag(tag: string | undefined): string | undefined {
  if (tag === undefined || tag === '!') return undefined;
  if (tag === `${STANDARD_TAG}python/unicode`) return 'str';
  return tag.startsWith(STANDARD_TAG) ? tag.slice(STANDARD_TAG.length) : 'unknown';
}

/** Why PyYAML cannot build this scalar, which makes cloud-init drop the whole part. */
export function scalarFault({ type, value }: YamlScalar): string | undefined {
  const unless = (valid: boolean, name: string) =>
    valid
      ? undefined
      : `cloud-init takes this for ${name}, which it is not; correct it, or make it text in quotes`;
  switch (type) {
    case 'str':
    case 'null':
      return undefined;
    case 'bool':
      return unless(plainType(value.toLowerCase()) === 'bool', 'a boolean');
    case 'int':
      return unless(plainType(value.trim()) === 'int' && !/^[-+]?0[bx]_*$/.test(value), 'a whole number');
    case 'float':
      return unless(
        plainType(value) === 'float' || /^[-+]?\d+(\.\d*)?(e[-+]?\d+)?$/i.test(value),
        'a number',
      );
    case 'timestamp':
      return unless(isRealDate(value), 'a date');
    case 'binary':
      return unless(isPythonBase64(value), 'base64');
    case 'merge':
    case 'value':
      return 'cloud-init rejects a bare "=" or "<<"; put it in quotes';
    default:
      return UNKNOWN_TAG;
  }
}

function isRealDate(value: string): boolean {
  const fields = DATE_AND_TIME.exec(value)?.slice(1) ?? [];
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, zone = 0] = fields.map((digits) =>
    Number(digits || 0),
  );
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year > 0 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && hour < 24 && minute < 60 && second < 60 && zone < 24;
}

/** Python's decoder skips characters outside the alphabet. It fails only on missing padding, or text that is not ASCII. */
export function isPythonBase64(value: string): boolean {
  const left = value.replace(/[^A-Za-z0-9+/]+/g, '').length % 4;
  const padded = left === 0 || (left === 3 && value.includes('=')) || (left === 2 && /=\s*=/.test(value));
  return padded && !/[\x80-\uffff]/.test(value);
}

/** Characters that JSON leaves as they are, but that PyYAML rejects or takes for a line break. */
const SPECIAL = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Writes any text as a YAML string on one line. */
export function doubleQuoted(value: string): string {
  return JSON.stringify(value).replace(
    SPECIAL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Where the character at `offset` of a scalar's value stands in the source. `written` is the scalar's text there. */
export function startInSource({ value, style, start }: YamlScalar, written: string, offset: number): number {
  // A scalar is written with the same characters as its value, and more: quotes, escapes and indentation.
  const visible = written.startsWith('"')
    ? written.replace(/\\./g, (it) => (/[nrt]/.test(it) ? '  ' : it))
    : written;
  let index = style === 'block' ? written.indexOf('\n') : style === 'quoted' ? 0 : -1;
  for (const character of value.slice(0, offset + 1).replace(/\s+/g, '')) {
    index = visible.indexOf(character, index + 1);
    if (index === -1) return start;
  }
  return start + Math.max(0, index);
}
