import { CHANNELS, type Channel, type PerChannel } from '../model/channel.js';
import type { Carrier, Payload } from '../model/recipe.js';
import type { Data, Edit, Path, Value } from '../model/value.js';
import type { Delivery, Field, Layout, SecretAddress } from './kind.js';

/** For a kind whose provider states no limit. */
export const INLINE_LIMIT: Carrier['limit'] = { bytes: 256 * 1024, counts: 'Field' };
/** What a Secret holds, in all of its keys together. */
export const SECRET_LIMIT: Carrier['limit'] = { bytes: 1024 * 1024, counts: 'Field' };

export const forProvider = (...path: Path): Path => ['spec', 'forProvider', ...path];

export interface FixedField extends Field {
  /** Given for the field that its channel is written to: what goes there. */
  readonly takes?: (payload: Payload, secret: SecretAddress | undefined) => Data | undefined;
}

export function payloadText({ bytes }: Payload): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

export function inlineField(channel: Channel, path: Path, encoding?: Field['encoding']): FixedField {
  return { channel, path, encoding, takes: payloadText };
}

/** The layout of a kind whose fields are always in the same places. */
export function fixedLayout(fields: readonly FixedField[]): Layout {
  const targets: PerChannel<Path> = Object.fromEntries(
    CHANNELS.map((channel) => [
      channel,
      fields.find((field) => field.channel === channel && field.takes)?.path,
    ]),
  );
  return {
    fields,
    targets,
    write: ({ payloads, secret }: Delivery) =>
      fields.map(({ channel, path, takes }) => {
        const payload = payloads[channel];
        return { path, value: payload && takes?.(payload, secret) };
      }),
    hold: (observed) => fields.map(({ path }) => asObserved(path, observed)),
  };
}

export function asObserved(path: Path, observed: Value): Edit {
  return { path, value: observed.at(path) };
}
