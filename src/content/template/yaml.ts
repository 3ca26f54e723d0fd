import { jsonStrings } from '../json/parse.js';
import type { Span } from '../text/text.js';
import { keyId, type YamlDocument, type YamlMapping, type YamlNode, type YamlScalar } from '../yaml/nodes.js';
import { OTHER_LINE_BREAKS } from '../yaml/parse.js';
import { doubleQuoted, plainType, scalarFault } from '../yaml/scalars.js';
import { LONG_KEY, MAX_KEY_LENGTH } from '../yaml/token-rules.js';
import { type CommandRole, commandScalars, type QuotedValue } from './commands.js';
import type { Filler, Interpreter } from './filler.js';
import { groupBy, type Placeholder, spansIn, splice } from './placeholders.js';
import { dialectOf } from './shell.js';
import type { ListOrMap } from './values.js';
import { nodeOfJson } from './yaml-copy.js';

export interface YamlTemplate {
  readonly document: YamlDocument;
  readonly isCloudConfig: boolean;
  /** The jinja tags, if the YAML is the body of a jinja template. */
  readonly jinjaTags?: readonly Span[] | undefined;
}

export interface FilledYaml {
  readonly text: string;
  /** What each scalar that held a placeholder has become. */
  readonly nodes: ReadonlyMap<YamlScalar, YamlNode>;
  /** The values with `| quote` in `runcmd` and `bootcmd`, by the filled-in scalar that holds them. */
  readonly quoted: ReadonlyMap<YamlNode, readonly QuotedValue[]>;
}

/** Text that needs no escaping in any style of scalar. */
const WORD = /^[\w/][\w./+=@-]*$/;
/** Text to PyYAML, but a number or boolean to the other parsers that may read network data or Opaque YAML. */
const TYPED_ELSEWHERE = /^([yn]|[-+]?((\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)(e[-+]?\d+)?|0[box][\da-f_]+))$/i;
/** Text that needs no escaping in a block scalar: one line, with no blanks at its ends. */
const BLOCK_LINE = /^(?! )[ -~\xa1-\u2027\u202a-\ufefe]+(?<! )$/;
/** A tag, and perhaps an anchor, just before a scalar. */
const TAG_BEFORE = /[\s[{,]!\S*\s+(&\S+\s+)?$/;

/**
 * Puts each value in place if it needs no escaping there, and otherwise rewrites that one scalar in double quotes.
 * Either way, a text value cannot change the structure. The hash covers the result, so these rules are frozen.
 */
export function yamlFiller(
  template: YamlTemplate,
  placeholders: readonly Placeholder[],
): (filler: Filler) => FilledYaml {
  const { document, isCloudConfig, jinjaTags } = template;
  const commands = commandScalars(isCloudConfig ? document.root : undefined);
  const keys = new Set(document.mappings.flatMap(keysOf));
  const withJinja = new Set(groupBy(jinjaTags ?? [], document.scalars).map(({ container }) => container));
  const groups = groupBy(placeholders, document.scalars);
  const spans = groups.map(({ span }) => span);
  const templated = new Set(groups.map(({ container }) => container));
  const withTemplatedKeys = document.mappings.filter((it) => keysOf(it).some((key) => templated.has(key)));

  return (filler) => {
    const nodes = new Map<YamlScalar, YamlNode>();
    const quoted = new Map<YamlNode, QuotedValue[]>();
    const texts = groups.map(({ container: scalar, inside }) => {
      if (!scalar) return inComment(inside, template, filler);
      const isData =
        !keys.has(scalar) && !commands.has(scalar) && !(isCloudConfig && scalar === document.root);
      const mayBeListOrMap = isData && scalar.style !== 'block' && !hasTag(scalar, filler);
      const whole = mayBeListOrMap ? filler.wholeListOrMap(inside, scalar.value) : undefined;
      if (whole) {
        nodes.set(scalar, nodeOfJson(whole.json, scalar));
        return flowText(whole, scalar, template, filler);
      }

      const inValue = spansIn(scalar.value, inside, filler.source);
      const role = commands.get(scalar);
      const interpreter = withJinja.has(scalar) ? 'other' : interpreterOf(scalar, inside, role, template);
      const inserts = filler.fill(inside, interpreter, scalar.value, inValue);
      const value = splice(scalar.value, inValue, inserts);
      const filled = { ...scalar, value };
      nodes.set(scalar, filled);
      // With a tag such as !!int, the value has to be of that type.
      const fault = filler.isForHash || withJinja.has(scalar) ? undefined : scalarFault(filled);
      if (fault !== undefined) throw filler.error(scalar, fault);
      if (role) quoted.set(filled, filler.quotedValues(inside, inValue, inserts));

      const written = rewrite(scalar, value, inside, inserts, withJinja.has(scalar), template, filler);
      if (!filler.isForHash && keys.has(scalar) && written.length > MAX_KEY_LENGTH)
        throw filler.error(scalar, LONG_KEY);
      return written;
    });
    if (!filler.isForHash) checkKeys(withTemplatedKeys, template, nodes, filler);
    return { text: splice(filler.source.value, spans, texts), nodes, quoted };
  };
}

function keysOf({ entries }: YamlMapping): YamlScalar[] {
  return Array.from(entries.values(), ({ key }) => key);
}

function hasTag({ start }: YamlScalar, { source }: Filler): boolean {
  return TAG_BEFORE.test(source.value.slice(Math.max(0, start - 100), start));
}

/** JSON is YAML's flow style, so it can take the place of any scalar. */
function flowText({ text }: ListOrMap, at: Span, { jinjaTags }: YamlTemplate, filler: Filler): string {
  // These three pairs open a jinja tag. In JSON they can only occur inside a string, where an escape is possible.
  const flow = jinjaTags ? text.replace(/\{(?=[{%#])/g, '\\u007b') : text;
  for (const { start, end } of jsonStrings(flow)) {
    if (flow[end] === ':' && end - start > MAX_KEY_LENGTH) throw filler.error(at, LONG_KEY);
  }
  return flow;
}

function interpreterOf(
  scalar: YamlScalar,
  [first]: readonly Placeholder[],
  role: CommandRole | undefined,
  { jinjaTags }: YamlTemplate,
): Interpreter {
  if (role === 'argument' && first?.written === scalar.value) return 'argument';
  if (role) return 'sh';
  if (scalar.value.startsWith('#!')) return dialectOf(scalar.value);
  if (!jinjaTags) return 'data';
  return first?.written === scalar.value ? 'argument' : 'sh';
}

function rewrite(
  scalar: YamlScalar,
  value: string,
  placeholders: readonly Placeholder[],
  inserts: readonly string[],
  holdsJinja: boolean,
  { jinjaTags }: YamlTemplate,
  filler: Filler,
): string {
  const source = filler.source.value.slice(scalar.start, scalar.end);
  const isHarmless = (text: string) =>
    WORD.test(text) ||
    (scalar.style === 'block' && BLOCK_LINE.test(text) && !(jinjaTags && text.includes('{')));
  const staysText = inserts.every(isHarmless) && (scalar.style !== 'plain' || isPlainText(value));
  const canRewrite = !holdsJinja && source.search(OTHER_LINE_BREAKS) === -1;
  if (staysText || (!canRewrite && filler.isForHash)) {
    const spans = placeholders.map(({ start, end }) => ({
      start: start - scalar.start,
      end: end - scalar.start,
    }));
    return splice(source, spans, inserts);
  }
  if (!canRewrite) {
    throw filler.error(
      scalar,
      'a string with jinja or an unusual line break takes only values that are single words; give the placeholder a string of its own, or use "| base64"',
    );
  }
  const quoted = jinjaTags ? doubleQuoted(value).replaceAll('{', '\\x7b') : doubleQuoted(value);
  return source.endsWith('\n') ? `${quoted}\n` : quoted;
}

function isPlainText(value: string): boolean {
  return plainType(value) === 'str' && !TYPED_ELSEWHERE.test(value);
}

/** Outside a scalar, a placeholder is in a comment or in a jinja tag. */
function inComment(
  placeholders: readonly Placeholder[],
  { jinjaTags }: YamlTemplate,
  filler: Filler,
): string {
  const [text = ''] = filler.fill(placeholders, jinjaTags ? 'other' : 'data');
  return doubleQuoted(text).slice(1, -1);
}

/** A value in a key could change the structure by picking a module, or by replacing a neighbour. */
function checkKeys(
  mappings: readonly YamlMapping[],
  { document, isCloudConfig }: YamlTemplate,
  filled: ReadonlyMap<YamlScalar, YamlNode>,
  filler: Filler,
) {
  for (const mapping of mappings) {
    const keys = keysOf(mapping);
    const templated = keys.find((key) => filled.has(key));
    if (!templated) continue;
    if (isCloudConfig && mapping === document.root) {
      throw filler.error(templated, 'a placeholder cannot stand in a top-level key; write the key out');
    }
    const ids = keys.map((key) => filled.get(key) ?? key).map((key) => key.kind === 'scalar' && keyId(key));
    if (new Set(ids).size < keys.length) {
      throw filler.error(templated, 'a value makes two keys of this mapping equal; give it another');
    }
  }
}
