import { duration } from '../../src/input/scalars.js';
import { code, markdownTable } from './markdown.js';
import { jsonSchemaOf, type Schema } from './schema.js';

const INTRODUCTION = `# Input

The \`input\` of the pipeline step. It may be left out, and so may every field that is not marked as required. An
unknown field is a fatal result that names it. Durations are Go's, such as \`90s\` or \`1h30m\`.
`;

const DURATION_PATTERN = jsonSchemaOf(duration).pattern;

/** Objects by their titles. Each has one table, however many fields hold it. */
type Sections = Map<string, Schema>;

const fieldsOf = (object: Schema) => Object.keys(object.properties ?? {});
const listOf = (names: readonly string[]) => names.map(code).join(', ');

export function referencePageOf(input: Schema): string {
  const sections: Sections = new Map();
  const blocks = [INTRODUCTION, table(input, sections)];
  // A table adds the sections that it links to, and the loop reaches those too.
  for (const [title, object] of sections) {
    const choices = object.oneOf?.flatMap(({ required }) => required ?? []);
    blocks.push(`## ${title}\n`);
    if (choices) blocks.push(`Needs exactly one of ${listOf(choices)}.\n`);
    blocks.push(table(object, sections));
  }
  return blocks.join('\n');
}

function table(object: Schema, sections: Sections): string {
  return markdownTable(['Field', 'Type', 'Default', 'Meaning'], rows(object, '', sections));
}

/** An object without a title has no section, so its fields are listed right after the field that holds it. */
function rows(object: Schema, prefix: string, sections: Sections): string[][] {
  return Object.entries(object.properties ?? {}).flatMap(([name, field]) => {
    const [meaning = '', defaultInWords] = (field.description ?? '').split(/ ?Default: (.*)\.$/);
    const fallback = field.default === undefined ? (defaultInWords ?? '') : code(field.default);
    const row = [
      code(prefix + name),
      typeOf(field, sections),
      object.required?.includes(name) ? 'required' : fallback,
      meaning.replace(/[*|]/g, '\\$&'),
    ];
    return [row, ...(field.title ? [] : rows(field, `${prefix}${name}.`, sections))];
  });
}

function typeOf(field: Schema, sections: Sections): string {
  if (field.title) return link(field.title, field, sections);
  if (field.const) return code(field.const);
  if (field.enum) return listOf(field.enum);
  if (field.items) return `list of ${typeOf(field.items, sections)}`;
  if (field.additionalProperties && !field.properties)
    return `map of ${typeOf(field.additionalProperties, sections)}`;
  return field.pattern === DURATION_PATTERN ? 'duration' : [field.type ?? 'any'].flat().join(' or ');
}

/** The first object with a title becomes the section. A link from a later one names the fields that it lacks. */
function link(title: string, object: Schema, sections: Sections): string {
  const first = sections.get(title) ?? object;
  sections.set(title, first);
  const lacking = fieldsOf(first).filter((name) => !fieldsOf(object).includes(name));
  const target = `[${title}](#${title.toLowerCase().replaceAll(' ', '-')})`;
  return lacking.length > 0 ? `${target} without ${listOf(lacking)}` : target;
}
