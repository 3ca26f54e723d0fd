import { asBuffer } from '../../model/bytes.js';
import type { Channel } from '../../model/channel.js';
import type { Carrier } from '../../model/recipe.js';
import { errorAt } from '../diagnostics/content-error.js';
import type { Inspection } from '../diagnostics/inspection.js';
import { Budget } from '../diagnostics/limits.js';
import { isJsonObject, parseJson } from '../json/parse.js';
import type { ExactSource } from '../source.js';
import { sourceText, type Text } from '../text/text.js';
import { parseYamlOrJson } from '../yaml/parse.js';
import { checkNetworkData } from './network/index.js';

/** Checks content that is delivered byte for byte against what this kind's provider and guest can read. */
export function checkExactContent(
  origin: string,
  { format, body, text }: ExactSource,
  channel: Channel,
  carrier: Carrier,
  inspection: Inspection,
): void {
  if (carrier.demands) checkDemands(sourceText(origin, asBuffer(body).toString()), carrier.demands);
  if (!text) return;
  if (channel === 'networkData') checkNetworkData(text, carrier, inspection);
  if (channel === 'userData' && format === 'Windows script' && carrier.windowsScriptAdvice !== undefined) {
    const cause = 'stock Windows images do not run a script from the field that this kind writes';
    inspection.warn(text, 0, `${cause}; ${carrier.windowsScriptAdvice}`);
  }
}

/** Checks that the provider can parse custom or network data. */
function checkDemands(text: Text, demands: NonNullable<Carrier['demands']>): void {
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
