import type { Value } from './value.js';

/** Asks Crossplane for one object by name, or for all that carry some labels. */
export interface Selector {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string | undefined;
  readonly match: { readonly name: string } | { readonly labels: Readonly<Record<string, string>> };
}

/** The protocol's two fields for asking, by requirement name and in a stable order. */
export interface Requirements {
  readonly resources: ReadonlyMap<string, Selector>;
  readonly extraResources: ReadonlyMap<string, Selector>;
}

/** The two fields that answer them. A name with no items was not found; a missing name was not answered. */
export interface Answers {
  readonly required: ReadonlyMap<string, readonly Value[]>;
  readonly extra: ReadonlyMap<string, readonly Value[]>;
}
