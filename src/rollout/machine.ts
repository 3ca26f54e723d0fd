import type { Entry, Input } from '../input/index.js';
import type { Composite } from '../model/composite.js';
import type { Problem } from '../model/problem.js';
import type { Content } from '../model/recipe.js';
import type { Value } from '../model/value.js';
import type { Fetcher, Machine, Resolved } from '../sources/index.js';
import type { MachineAnnotations } from './store/annotations.js';
import type { OwnResources } from './store/own-resources.js';
import type { Lists } from './fleet/lists.js';

/** What content depends on besides its parts and values. */
export interface CompositionFacts {
  /** A digest of what the machine's entry says about content. */
  readonly entry: string;
  readonly revision: string;
  /** The optional sources that every XR shares, and whether each exists. */
  readonly optional: [id: string, exists: boolean][];
}

/** The user data that a machine should have, checked and ready to deliver. */
export interface DesiredContent extends Resolved {
  readonly status: 'Resolved';
  readonly content: Content;
  /** What machines, tickets and tokens know it by. Unlike `content.hash`, it may be stored outside a Secret. */
  readonly hash: string;
  /** The keys that hide its hash and digests, and the name of its Secret, if those must be hidden. */
  readonly key: string | undefined;
  readonly nameKey: string | undefined;
  readonly composition: CompositionFacts;
}

/**
 * Why a machine's user data is not known. `NotFetched` means that Crossplane has not answered a
 * requirement yet, which is how most reconciles start. `Failed` means that a person must correct something.
 */
export interface UnknownContent {
  readonly status: 'NotFetched' | 'Failed';
  readonly problem: Problem;
}

/** A desired machine whose user data this function manages, together with what is observed of it. */
export interface ManagedMachine extends Machine {
  readonly entry: Entry;
  readonly desired: DesiredContent | UnknownContent;
  readonly observed: Value | undefined;
  /** The observed object, unless it is being deleted. */
  readonly live: Value | undefined;
  /** An object of another kind that is observed under this name, because the Composition changed the kind. */
  readonly displaced: Value | undefined;
  readonly annotations: MachineAnnotations;
  /** The keys that its composed Secrets hold. */
  readonly keys: readonly string[];
  /**
   * For a live machine that the function has never written: whether its spec already holds the desired
   * content. Undefined until Crossplane has fetched whatever that spec refers to.
   */
  readonly holdsDesired: boolean | undefined;
}

/** What is the same for all of an XR's machines. */
export interface ReconcileContext {
  readonly composite: Composite;
  /** Milliseconds since the epoch. */
  readonly now: number;
  /**
   * The XR lacks the field at `statusFieldPath`. If its XRD does not declare that field, Crossplane cannot write
   * the XR's status at all, so its conditions are frozen and its Synced condition proves nothing.
   */
  readonly statusMayBeFrozen: boolean;
  readonly input: Input;
  readonly secretNamespace: string;
  readonly fetcher: Fetcher;
  /**
   * False on Crossplane 1.x, where composing a Secret or a ConfigMap fails the whole XR. Asking may cost another
   * call, so it is asked only by what needs such a resource.
   */
  readonly composesNamespaced: () => boolean;
  /** False before Crossplane 2.2, which deletes a Job and leaves its pods running. */
  readonly deletesDependents: boolean;
  /** All of the XR's composed resources, by composition resource name. */
  readonly observed: ReadonlyMap<string, Value>;
  readonly desired: ReadonlyMap<string, Value>;
  readonly own: OwnResources;
  /** The observed resources that are neither the function's own nor machines that it manages. */
  readonly others: ReadonlyMap<string, Value>;
  readonly lists: Lists;
  /** Checks, fills in and hashes sources that were not read from the request. */
  readonly prepare: (
    machine: Machine,
    resolved: Resolved,
    composition: CompositionFacts,
  ) => DesiredContent | Problem;
  /** Whether a resource is of any kind that takes user data, managed here or not. */
  readonly isMachine: (resource: Value) => boolean;
  /** The size of what the response carries back from the request. */
  readonly passThroughBytes: number;
}

/** Why the machine would not read the user data that it is given, as far as its kind can tell. */
export function whyNotRead({ kind, body, layout, desired }: ManagedMachine): string | undefined {
  const path = layout.targets.userData;
  const payload = desired.status === 'Resolved' ? desired.content.payloads.userData : undefined;
  return path && payload && kind.warning?.(body, { path, payload });
}
