import { CHANNELS, type Channel, type PerChannel } from '../model/channel.js';
import { nonEmpty } from '../model/object.js';
import type { Carrier, Payload } from '../model/recipe.js';
import { isSet, type Data, type Edit, type Path, type Value } from '../model/value.js';
import type { Field, Layout, SecretAddress } from './kind.js';

/** For a kind whose provider states no limit. */
export const INLINE_LIMIT: Carrier['limit'] = { bytes: 256 * 1024, counts: 'Field' };
/** What a Secret holds, in all of its keys together. */
export const SECRET_LIMIT: Carrier['limit'] = { bytes: 1024 * 1024, counts: 'Field' };

/** What vSphere allows in one property of an OVF. */
export const VAPP_PROPERTY_LIMIT: Carrier['limit'] = { bytes: 65_535, counts: 'Field' };

export interface FixedField extends Field {
  /** Set on the one field that a channel is written to. Gives the value to write there. */
  readonly takes?: (payload: Payload, secret: SecretAddress | undefined) => Data | undefined;
}

export function inlineField(channel: Channel, path: Path, encoding?: Field['encoding']): FixedField {
  return { channel, path, encoding, takes: ({ bytes }) => bytes };
}

/**
 * The layout of a kind whose fields are always in the same places.
 * `overriding` lists other fields that the provider would use instead of the content. A write removes them.
 */
export function fixedLayout(fields: readonly FixedField[], overriding: readonly Path[] = []): Layout {
  const targets: PerChannel<Path> = Object.fromEntries(
    CHANNELS.map((channel) => [
      channel,
      fields.find((field) => field.channel === channel && field.takes)?.path,
    ]),
  );
  return {
    fields,
    targets,
    write: ({ payloads, secret }) => [
      ...fields.map(({ channel, path, takes }) => {
        const payload = payloads[channel];
        return { path, value: payload && takes?.(payload, secret) };
      }),
      ...overriding.map((path) => ({ path, value: undefined })),
    ],
    hold: (observed) =>
      [...fields.map(({ path }) => path), ...overriding].map((path) => asObserved(path, observed)),
  };
}

/**
 * The layout of a field in a block that upjet writes as a list of one, such as `metadata[0].userData`.
 * An edit cannot make a list item, so a machine that lacks the block gets the whole list.
 */
export function blockLayout(machine: Value, block: Path, key: string, encoding?: Field['encoding']): Layout {
  const layout = fixedLayout([inlineField('userData', [...block, 0, key], encoding)]);
  if (machine.at(block).items().length > 0) return layout;
  const asList = (edits: Edit[]) => edits.map(({ value }) => ({ path: block, value: [{ [key]: value }] }));
  return {
    ...layout,
    write: (delivery) => (delivery.payloads.userData ? asList(layout.write(delivery)) : []),
    hold: (observed) => (isSet(observed.at([...block, 0, key])) ? asList(layout.hold(observed)) : []),
  };
}

/** Whether a name has the form of those that the function gives its Secrets. */
export const isComposedSecret = (name: Value) => /^userdata-.*[0-9a-f]{16}$/.test(name.text() ?? '');

export function asObserved(path: Path, observed: Value): Edit {
  return { path, value: observed.at(path) };
}

/** The names of the Secrets and ConfigMaps that a machine's own fields refer to. */
export function referencedNames({ fields }: Layout, machine: Value): string[] {
  return fields.flatMap(
    ({ path, refers }) => (refers && nonEmpty(machine.at([...path, ...(refers.nameAt ?? ['name'])]))) ?? [],
  );
}
