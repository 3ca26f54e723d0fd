// Ignition stops the boot at a config that it rejects, so what `ignition-validate` rejects is an error here.
import { type Node, parseTree } from 'jsonc-parser';
import type { Severity } from '../../diagnostics/inspection.js';
import { hasPlaceholder } from '../../template/placeholders.js';
import { Suggestions } from '../settings/suggest.js';
import { Field, type Reading } from './field.js';
import { CONFIG, NEWEST_MINOR, type Schema } from './schema.js';

type Report = (severity: Severity, start: number, detail: string) => void;

const REJECTS = 'Ignition rejects this config, so the machine would not boot';
const TYPES = {
  string: 'text in quotes',
  number: 'a whole number in decimal, without quotes',
  boolean: 'true or false, without quotes',
  array: 'a list',
  object: 'an object',
};

/** `json` must be valid. `written` is the same text before its placeholders were masked, if it has any. */
export function checkIgnition(json: string, written: string | undefined, report: Report): void {
  const root = parseTree(json);
  const version = root && valueAt(valueAt(root, 'ignition'), 'version');
  if (!root || !version) return;
  const isUnknown = ({ type, offset, length }: Node) =>
    written !== undefined && type === 'string' && hasPlaceholder(written.slice(offset, offset + length));
  const minor = isUnknown(version) ? undefined : minorOf(version, report);
  if (minor === undefined) return;

  const reading: Reading = {
    minor,
    isUnknown,
    report(severity, { path, start }, detail) {
      report(severity, start, severity === 'error' ? `${REJECTS}: ${path} ${detail}` : `${path} ${detail}`);
    },
  };
  read(root, CONFIG, '', reading, json);
}

function valueAt(object: Node | undefined, name: string): Node | undefined {
  return object?.children?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1];
}

function minorOf({ value, offset }: Node, report: Report): number | undefined {
  const [, minor, experimental] = /^3\.(\d)\.0(-experimental)?$/.exec(String(value)) ?? [];
  if (experimental !== undefined) {
    report('note', offset, 'only one release of Ignition reads an experimental version; use a stable one');
    return Math.min(Number(minor), NEWEST_MINOR);
  }
  if (Number(minor) <= NEWEST_MINOR) return Number(minor);
  if (/^2\.[0-4]\.0$/.test(String(value))) {
    report(
      'note',
      offset,
      'version 2 is not checked, and of current images only Flatcar reads it; convert it to 3',
    );
  } else {
    const fix = `write one from "3.0.0" to "3.${NEWEST_MINOR}.0", or set "format: Opaque" for a newer one`;
    report('error', offset, `${REJECTS}: it does not know this version; ${fix}`);
  }
  return undefined;
}

function read(node: Node, schema: Schema, path: string, reading: Reading, json: string): Field {
  const isNull = node.type === 'null';
  const field = new Field(reading, path, node.offset, isNull ? undefined : node);
  // A value can stand for a list or an object, but what else it gives is text.
  if (field.isUnknown && schema.type !== 'number' && schema.type !== 'boolean') return field;
  const isFraction =
    node.type === 'number' && !/^-?\d{1,18}$/.test(json.slice(node.offset, node.offset + node.length));
  if (!isNull && (node.type !== schema.type || isFraction)) {
    reading.report('error', field, `must be ${TYPES[schema.type]}`);
    return field;
  }
  const { item } = schema;
  for (const [index, child] of (node.children ?? []).entries()) {
    if (item) field.items.push(read(child, item, `${path}[${index}]`, reading, json));
    else readProperty(child, schema, field, json);
  }
  schema.check?.(field);
  return field;
}

function readProperty(
  { children = [] }: Node,
  { fields = new Map<string, Schema>() }: Schema,
  parent: Field,
  json: string,
): void {
  const [key, value] = children;
  if (!key || !value) return;
  const { reading } = parent;
  const written = String(key.value);
  const warn = (detail: string) => {
    reading.report('warning', new Field(reading, parent.path || 'the config', key.offset), detail);
  };
  // Go matches keys in any case.
  const names = [...fields.keys()];
  const name = fields.has(written) ? written : names.find((it) => it.toLowerCase() === written.toLowerCase());
  const schema = name === undefined ? undefined : fields.get(name);
  if (name === undefined || !schema) warn(`has a key that Ignition ignores; ${fixFor(written, names)}`);
  else if ((schema.since ?? 0) > reading.minor) {
    warn(`has ${name}, which Ignition ignores before version 3.${schema.since}.0; raise ignition.version`);
  } else {
    if (name !== written) warn(`has a key that Ignition reports as unused; write it as ${name}`);
    if (value.type !== 'null')
      parent.fields.set(name, read(value, schema, parent.pathTo(name), reading, json));
  }
}

function fixFor(key: string, known: readonly string[]): string {
  const meant = new Suggestions(known).for(key);
  if (meant !== undefined) return `did you mean ${meant}?`;
  const [section] = [...(CONFIG.fields ?? [])].find(([, { fields }]) => fields?.has(key)) ?? [];
  return section === undefined ? 'check its spelling and its place' : `${key} belongs inside ${section}`;
}
