// The ConfigMap that stops every rollout. The kubectl plugin writes it, and people may too.
import * as z from 'zod';
import { API_GROUP } from '../../model/names.js';
import type { Value } from '../../model/value.js';

export const HALT_CONFIG_MAP = 'userdata-halt';

/** Crossplane 1.x can fetch it only by a label. */
export const HALT_LABELS = { [`${API_GROUP}/halt`]: 'true' };

/** With no `until` it lasts until it is deleted, and with no `compositions` it reaches all. */
export interface Halt {
  /** In milliseconds since the epoch. */
  readonly until: number | undefined;
  readonly compositions: readonly string[];
}

/** An `until` that cannot be read counts as none, so that a mistake in it cannot let a rollout go on. */
export function readHalt(configMap: Value): Halt {
  const text = (key: string) => configMap.at(['data', key]).text() ?? '';
  return { until: timeIn(text('until').trim()), compositions: text('compositions').match(/[^\s,]+/g) ?? [] };
}

const time = z.iso.datetime({ offset: true });

/** Undefined unless the text is a time in RFC 3339, which has a time zone. */
export function timeIn(text: string): number | undefined {
  return time.safeParse(text).success ? Date.parse(text) : undefined;
}
