import { attempt, Problem } from '../../model/problem.js';
import type { Budget } from '../diagnostics/limits.js';
import { detectExactFormat } from '../formats.js';
import { parseJson } from '../json/parse.js';
import { parseYaml } from '../yaml/parse.js';
import { fillText, type Interpreter } from './filler.js';
import { fillJson, maskJson } from './json.js';
import type { Fill, Rendered, Template } from './render.js';
import { dialectOf } from './shell.js';

/** Fills in text that has no cloud-init header. It is treated as a script, JSON or YAML if it looks like one. */
export function renderData(template: Template, budget: Budget): Fill<Rendered> {
  const { source, placeholders } = template;
  const asText = (interpreter: Interpreter) =>
    template.render((found, filler) => fillText(found, filler, interpreter));

  if (placeholders.length === 0) return asText('data');
  if (source.value.startsWith('#!')) return asText(dialectOf(source.value));
  if (detectExactFormat(source.value) === 'Windows script') return asText('other');

  if (/^\s*[[{]/.test(source.value) && ifValid(() => parseJson(maskJson(source, placeholders), budget))) {
    return template.render((found, filler) => fillJson(found, filler, false));
  }
  const document = ifValid(() => parseYaml(source, budget));
  if (!document) return asText('other');
  if (document.root.kind === 'scalar') return asText('data');
  const isCloudConfig = /^\s*#cloud-config/i.test(source.value);
  return template.renderYaml({ document, isCloudConfig });
}

function ifValid<T>(parse: () => T): T | undefined {
  const result = attempt(parse);
  if (!(result instanceof Problem)) return result;
  if (result.reason === 'TooLarge') throw result;
  return undefined;
}
