import type { Carrier } from '../../model/recipe.js';
import { errorAt } from '../diagnostics/content-error.js';
import { Budget } from '../diagnostics/limits.js';
import { isJsonObject, parseJson } from '../json/parse.js';
import type { Text } from '../text/text.js';
import { parseYamlOrJson } from '../yaml/parse.js';

/** Checks that the provider can parse custom or network data. */
export function checkDemands(text: Text, demands: NonNullable<Carrier['demands']>): void {
  // A template's tokens are counted in the machine's budget already, and must not count twice.
  const budget = new Budget();
  if (demands === 'JsonObject') {
    if (isJsonObject(parseJson(text, budget))) return;
    throw errorAt(text, 0, 'this kind takes only a JSON object here; write it as {"key": "value"}');
  }
  if (parseYamlOrJson(text, budget).root.kind !== 'mapping') {
    throw errorAt(
      text,
      0,
      'this kind takes only a YAML or JSON mapping here; write it as "key: value" lines',
    );
  }
}
