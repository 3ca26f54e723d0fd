import { asBuffer, decodeUtf8 } from '../../model/bytes.js';
import type { FileTarget, RecipePart } from '../../model/recipe.js';
import { Reporter } from '../checks/reporter.js';
import { checkShell } from '../checks/shell.js';
import { errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import type { Budget } from '../diagnostics/limits.js';
import { CLOUD_CONFIG } from '../formats.js';
import type { Part } from '../part.js';
import { shellOf } from '../shell/syntax.js';
import type { FileSource } from '../source.js';
import { renderData } from '../template/data.js';
import { fillText } from '../template/filler.js';
import { splice } from '../template/placeholders.js';
import { type Fill, type Rendered, Template, verbatim } from '../template/render.js';
import { dialectOf } from '../template/shell.js';
import { canonicalJson } from '../template/values.js';
import { nodeOfJson } from '../template/yaml-copy.js';
import { decodeSource, utf8Text } from '../text/decode.js';
import { sourceText } from '../text/text.js';

const ACCOUNT = /^[A-Za-z_][\w.-]{0,31}$/;
const MAX_NAME_BYTES = 255;
const MAX_PATH_BYTES = 4095;

const FIELD_RULES = {
  path: {
    separator: '/',
    isValid: (path: string) => {
      const [root, ...names] = path.split('/');
      const isName = (name: string) =>
        !/^\.{0,2}$|\0/.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES;
      return (
        root === '' && names.length > 0 && names.every(isName) && Buffer.byteLength(path) <= MAX_PATH_BYTES
      );
    },
    rule: `a file's path must be absolute, and no name in it may be empty, "." or "..", or longer than ${MAX_NAME_BYTES} bytes`,
  },
  owner: {
    separator: ':',
    isValid: (owner: string) => owner.split(':').every((name, index) => index < 2 && ACCOUNT.test(name)),
    rule: 'an owner must be "user" or "user:group", by name and not by number',
  },
};

export function readFile(source: RecipePart, file: FileTarget, parsing: Inspection): Fill<FileSource> {
  const { origin } = source;
  const { budget } = parsing;
  const fillPath = readField('path', file, origin, budget);
  const fillOwner = readField('owner', file, origin, budget);
  const permissions = file.permissions.padStart(4, '0');
  const withGroup = (name: string) => (name.includes(':') ? name : `${name}:root`);

  // The source may be a view of the request, which a cache must not keep.
  const bytes = Buffer.from(decodeSource(source, budget));
  const text = source.template ? utf8Text(bytes, (value) => sourceText(origin, value)) : undefined;
  checkScriptFile(bytes, origin, parsing);
  const fillBody = text ? renderFile(new Template(text, true, budget), file.path, budget) : verbatim(bytes);

  return (values, inspection) => {
    const [path, stablePath] = fillPath(values, inspection);
    const [owner, stableOwner] = fillOwner(values, inspection);
    const target = { path, permissions, owner: withGroup(owner) };
    const { body, stableBody } = fillBody(values, inspection);
    return {
      format: 'file',
      body,
      stableBody,
      target,
      stableTarget: { path: stablePath, permissions, owner: withGroup(stableOwner) },
      cloudConfig: cloudConfigFor(target, body, origin),
    };
  };
}

function checkScriptFile(bytes: Buffer, origin: string, inspection: Inspection): void {
  const shell = shellOf(bytes.toString('latin1', 0, 256));
  if (!shell) return;
  const text = sourceText(origin, bytes.toString());
  checkShell({ text: text.value, shell, startOf: (offset) => offset }, false, new Reporter(text, inspection));
}

/** Gives the field as it is delivered and as it is hashed. */
function readField(
  name: keyof typeof FIELD_RULES,
  file: FileTarget,
  origin: string,
  budget: Budget,
): Fill<[string, string]> {
  const { separator, isValid, rule } = FIELD_RULES[name];
  const text = sourceText(`file.${name} for ${origin}`, file[name]);
  const fill = new Template(text, true, budget).render((placeholders, filler) => {
    const inserts = filler.fill(placeholders, 'data', text.value, placeholders);
    // Otherwise a value from the XR could choose the file's directory or group.
    const escaping = placeholders[inserts.findIndex((insert) => insert.includes(separator))];
    if (escaping)
      throw filler.error(escaping, `the value of ${escaping.name} may not hold "${separator}" here`);
    return splice(text.value, placeholders, inserts);
  });
  return (values, inspection) => {
    const { body, stableBody } = fill(values, inspection);
    const filled = asBuffer(body).toString();
    if (!isValid(filled)) throw errorAt(text, 0, rule);
    return [filled, asBuffer(stableBody).toString()];
  };
}

/** A file's name says what it is. Guessing from its text would take `Welcome: ((values.team))` in a motd for YAML. */
function renderFile(template: Template, path: string, budget: Budget): Fill<Rendered> {
  if (/\.(json|ya?ml)$/i.test(path)) return renderData(template, budget);
  const { value } = template.source;
  const isShellScript = value.startsWith('#!') || /\.(ba)?sh$/.test(path);
  const interpreter = isShellScript ? dialectOf(value) : /\.(py|ps1|bat|cmd)$/i.test(path) ? 'other' : 'data';
  return template.render((placeholders, filler) => fillText(placeholders, filler, interpreter));
}

function cloudConfigFor({ path, permissions, owner }: FileTarget, bytes: Uint8Array, origin: string): Part {
  // Text is left as text because it compresses much better than its base64.
  const text = decodeUtf8(bytes);
  const content: Record<string, string> =
    text === undefined ? { encoding: 'b64', content: asBuffer(bytes).toString('base64') } : { content: text };
  // write_files runs before users, groups and homes are created. `defer` moves this file to the last stage of the boot.
  const defer = owner !== 'root:root' || path.startsWith('/home/');
  const entry = { path, permissions, owner, ...content, ...(defer && { defer }) };
  const body = Buffer.from(`#cloud-config\nwrite_files:\n- ${canonicalJson(entry)}\n`);
  const root = nodeOfJson({ write_files: [] }, { start: 0, end: 0 });
  const config = root.kind === 'mapping' ? { root, uncertain: false, lists: 'append' as const } : undefined;
  return { type: CLOUD_CONFIG, headers: [], text: sourceText(origin, ''), body, stableBody: body, config };
}
