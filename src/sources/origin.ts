import { formatFieldPath } from '../model/field-path.js';
import type { SourceBytes } from '../model/recipe.js';
import type { Path } from '../model/value.js';

/** Where some bytes came from. `Inline` is the input, `Composite` a field of the XR, and `Machine` one of a machine. */
export interface Place {
  readonly kind: 'Secret' | 'ConfigMap' | 'Credentials' | 'Inline' | 'Composite' | 'Machine';
  /** Stays the same when the content is edited, and holds none of it. For example, `Secret/team-a/boot/userdata`. */
  readonly id: string;
  /** The UID of the Secret or ConfigMap. One that was read from a local file has none. */
  readonly uid?: string | undefined;
}

/** The source of one part, or of one value that a part uses. */
export interface Origin extends Place {
  /** For a part: its name in digests. */
  readonly part?: string;
  /** For a value: its name in the entry's `values`. */
  readonly value?: string;
  readonly ignoreChanges: boolean;
  /** The machine decides which object or field this is, so another machine of the entry may have another. */
  readonly perMachine: boolean;
}

export interface PlacedBytes extends SourceBytes {
  readonly place: Place;
}

export function placeOf(kind: Place['kind'], ...names: (string | Path)[]): Place {
  return {
    kind,
    id: [kind, ...names.map((it) => (typeof it === 'string' ? it : formatFieldPath(it)))].join('/'),
  };
}
