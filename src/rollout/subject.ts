import type { Entry } from '../input/index.js';
import type { Composite } from '../model/composite.js';
import type { Problem } from '../model/problem.js';
import type { Content, Recipe } from '../model/recipe.js';
import type { Value } from '../model/value.js';
import type { Fetcher, Machine, Presence } from '../sources/index.js';
import type { Marks } from './marks.js';

export interface Wanted {
  readonly recipe: Recipe;
  readonly content: Content;
  readonly presence: Presence;
}

/** A machine that the function answers for: what is observed of it, and what is wanted. */
export interface Subject {
  readonly machine: Machine;
  readonly entry: Entry;
  readonly wanted: Wanted | Problem;
  readonly observed: Value | undefined;
  /** The observed object, unless it is terminating. */
  readonly live: Value | undefined;
  /** An object of another kind that has this machine's name in the Composition until it is created. */
  readonly displaced: Value | undefined;
  readonly marks: Marks | 'Unreadable';
  /** For a live machine with no marks: whether its spec holds the wanted content. Undefined until that is known. */
  readonly holdsWanted: boolean | undefined;
}

/** What is the same for all of an XR's machines. */
export interface Surroundings {
  readonly composite: Composite;
  /** Milliseconds since the epoch. */
  readonly now: number;
  readonly secretNamespace: string;
  readonly fetcher: Fetcher;
  /** Crossplane 1.x cannot compose a namespaced object, and trying stops the whole XR. */
  readonly composesNamespaced: boolean;
}
