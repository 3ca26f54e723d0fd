import { referencedNames } from '../../kinds/index.js';
import { asBuffer } from '../../model/bytes.js';
import { CHANNELS } from '../../model/channel.js';
import { nonEmpty } from '../../model/object.js';
import type { Content } from '../../model/recipe.js';
import { isSet, type Value } from '../../model/value.js';
import type { ManagedMachine } from '../machine.js';
import type { ObservedSecret } from '../store/secret.js';

/**
 * Whether a live machine's spec, or the composed Secret that it names, holds exactly the bytes that it would
 * be given now. The hashes can differ all the same, as they do when `ignoreChanges` is turned on for a part.
 */
export function holdsSameBytes(
  { kind }: ManagedMachine,
  live: Value,
  { payloads }: Content,
  secrets: readonly ObservedSecret[],
): boolean {
  const layout = kind.layout(live);
  const names = new Set(referencedNames(layout, live));
  const secret = names.size === 1 ? secrets.find(({ address }) => names.has(address.name)) : undefined;
  return CHANNELS.every((channel) => {
    const [payload, target, key] = [payloads[channel], layout.targets[channel], kind.secretKeys?.[channel]];
    if (!target || !isSet(live.at(target))) {
      const isElsewhere = layout.fields.some((it) => it.channel === channel && nonEmpty(live.at(it.path)));
      return !payload && !isElsewhere;
    }
    const found = key ? secret?.data.at([key]) : live.at(target);
    return (
      payload !== undefined && found?.text() === asBuffer(payload.bytes).toString(key ? 'base64' : 'utf8')
    );
  });
}
