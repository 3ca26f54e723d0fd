import type { Channel, PerChannel } from '../model/channel.js';
import type { Carrier, Payload, SourceEncoding } from '../model/recipe.js';
import type { Data, Edit, Path, Value } from '../model/value.js';

/** Everything that the function knows about one kind of machine. Paths start at the composed resource. */
export interface Kind {
  readonly title: string;
  readonly kind: string;
  /** The API groups and their scopes. Every version of these groups is matched. */
  readonly groups: Readonly<Record<string, Scope>>;
  /** What messages call an object of this kind: "machine", "template" or "scale set". */
  readonly noun: string;
  readonly role: Role;
  readonly onWrite: WriteEffect;
  /** The channels that the kind has, each with its encoding and size limit. */
  readonly carriers: PerChannel<Carrier>;
  /** Set when the content goes in a Secret: the Secret's key for each channel. */
  readonly secretKeys?: PerChannel<string>;
  /** The provider reads a missing Secret as an empty one, so the Secret must exist before the machine. */
  readonly needsSecretFirst?: boolean;
  /** The cloud chooses each machine's ID, so a successor cannot reuse its predecessor's external name. */
  readonly cloudAssignsId?: boolean;
  /** Set when deleting the object cannot be relied on to rebuild it. Says why, as a clause. */
  readonly neverReplaced?: string;
  /** Set when the machine is inside another resource, which applies it to another cluster. */
  readonly wrapper?: Wrapper;
  /** The `fieldPath` of a custom kind. It is recorded on the machine, in case the entry is removed later. */
  readonly customField?: Path;
  /** What is known about another of the kind's fields, for an entry of `kinds` that names it. */
  readonly otherField?: (path: Path) => OtherField | undefined;
  /** Each field is a document of its own, so an entry of `kinds` takes over only the one that it names. */
  readonly hasSeparateFields?: boolean;
  /** Where an observed machine has the address at which its guest can be reached. It is under `status`. */
  readonly address?: Path;
  /** A field of the status that changes once an update has finished, where nothing else there shows that. */
  readonly updatedAt?: Path;
  /** The provider looks at the cloud only every few minutes, and at once when an annotation is written. */
  readonly pollsSlowly?: boolean;
  /** Its CRD has no `spec.managementPolicies`, so Crossplane cannot be told to only observe it. */
  readonly lacksManagementPolicies?: boolean;
  /** Set when the kind is reinstalled by taking its image away and putting it back. */
  readonly reprovision?: Reprovision;

  /** Set when the carriers depend on the spec. Gives the form of this kind that applies to one machine. */
  readonly variant?: (machine: Value, xr: ComposedResources) => Kind;
  /** Gives the form of this kind for content that is read from another field, such as an Ignition config. */
  readonly forContent?: (machine: Value, payloads: PerChannel<Payload>) => Kind | undefined;
  /** Set when the object is a file, which other resources of the XR boot from. */
  readonly snippet?: Snippet;
  /** A warning that holds no change up, because the content does reach those who ask for it. */
  readonly caveat?: (desired: Value) => string | undefined;
  /** Says why the guest will not read the user data. It is still delivered, but a change needs approval. */
  readonly warning?: (desired: Value, delivered: Delivered) => string | undefined;

  /** True for an object that only refers to a machine that someone else made. The function leaves it alone. */
  isImported?(desired: Value): boolean;
  layout(machine: Value): Layout;
  /** Whether the machine is up. One that is stopped because its spec says so counts as ready. */
  ready(observed: Value): boolean;
  /** Why the machine is not ready, as a clause such as "powerState is error". It never quotes a message. */
  trouble?(observed: Value): string | undefined;
  /** The ID that the cloud knows the machine by, once its status has one. */
  cloudIdOf?(observed: Value): string | undefined;
  /** Whether a resource is of a kind that binds something to such a machine, and holds no data itself. */
  isAttachment?(resource: Value): boolean;
  /** Whether an observed attachment names this observed machine, by its cloud ID or by a reference. */
  isAttachedTo?(attachment: Value, machine: Value): boolean;
  /**
   * Whether the attachment's reference names this machine's object, but was resolved to another ID, as happens
   * when the machine has been made again. It is false until the machine's own ID is known.
   */
  namesOtherMachine?(attachment: Value, machine: Value): boolean;
  /** For an attachment that selects a machine of its own XR: the labels, and the name that they once led to. */
  selectionOf?(attachment: Value): { name: string; labels: Record<string, string> } | undefined;
  /**
   * Switches the provider's own option to reinstall the machine when its spec changes. Switching it off gives no
   * edit if the Composition sets the option, or if the live machine has never had it.
   */
  reinstall?(desired: Value, observed: Value, enabled?: boolean): Edit[];
  /**
   * Names a setting that would stop the act from working, as a clause such as "it has locked set".
   * It is asked about both the observed and the desired machine.
   */
  blocks?(machine: Value, act: Act, xr: ComposedResources): string | undefined;
  /**
   * Says why a successor made from the desired spec would not start, or would not run new user data. The live
   * machine's spec cannot stand in for that one, because it has values that were filled in for that machine alone.
   */
  blocksSuccessor?(desired: Value, live?: Value): string | undefined;
  /** The path of a field that two machines cannot share, such as a fixed address. It rules out CreateFirst. */
  exclusiveField?(desired: Value): Path | undefined;
  /** Edits that let a successor be created while `old` exists. Once it is observed, `hold` preserves them. */
  successorEdits?(desired: Value, old: Value): Edit[];
  /** True while the running machine may still need a Secret that its spec no longer names. */
  mayUseEarlierSecrets?(observed: Value): boolean;
}

export interface Snippet {
  /** The XR's virtual machines that name this file as their user data. */
  usersOf(file: Value, xr: ComposedResources): readonly SnippetUser[];
  /** True for a file of the same kind that is, or may be, something else, such as vendor data or an image. */
  holdsOtherData(file: Value, xr: ComposedResources): boolean;
}

export interface SnippetUser {
  /** Its composition resource name. */
  readonly name: string;
  readonly body: Value;
  /** Says when it is ready and what protects it. It takes no content itself. */
  readonly kind: Kind;
}

export interface OtherField {
  /** Who reads the field, where that is not the reader of the kind's usual one. */
  readonly carrier?: Partial<Carrier>;
  /** A second name for the field. The provider refuses a machine that has both. */
  readonly alias?: Path;
}

export type Scope = 'Cluster' | 'Namespaced';

/** A machine's user data, and the field that it is written to. */
export interface Delivered {
  readonly path: Path;
  readonly payload: Payload;
}

/** A `Machine` runs its user data. A `Template` describes machines that something else creates. */
export type Role = 'Machine' | 'Template';

/**
 * What the provider does when a live object's spec gets new content.
 * - `Harmless`: it stores the content, and nothing that is running is affected.
 * - `Accepted`: it takes the content, which the machine may pick up later, such as at its next start.
 * - `Restarts`: it restarts or reimages what is running.
 * - `Refused`: it reports an error, and applies no other change until the content is put back.
 */
export type WriteEffect = 'Harmless' | 'Accepted' | 'Restarts' | 'Refused';

/** How a turn changes a machine: it deletes the object, writes to its spec, or uses the kind's `reprovision`. */
export type Act = 'Delete' | 'Write' | 'Reprovision';

/** The other resources of the machine's XR. */
export interface ComposedResources {
  /** By composition resource name. */
  readonly desired: ReadonlyMap<string, Value>;
  /** Whether an earlier step composes an object of this kind, with this `metadata.name` if one is given. */
  composes(kind: string, name?: string): boolean;
}

export interface Reprovision {
  /** Edits to the desired machine that make its controller wipe it. */
  removeImage(desired: Value): Edit[];
  /** Whether the wipe has finished, so that the image can be put back. */
  isDeprovisioned(observed: Value): boolean;
  /** Whether the machine's spec has an image. */
  hasImage(machine: Value): boolean;
}

/** Where one particular machine keeps its content. */
export interface Layout {
  /** The kind's own fields. If several of one channel are set, the provider uses the first. */
  readonly fields: readonly Field[];
  /** Fields that have the name of a user data field but hold something else. They pass through unread. */
  readonly unrelated?: readonly Path[] | undefined;
  /** Where each channel's content or reference is written. */
  readonly targets: PerChannel<Path>;
  /** Why this machine cannot take content, though others of its kind can. */
  readonly unsupported?: string | undefined;
  /** Edits that replace whatever the fields hold with new content. */
  write(delivery: Delivery): Edit[];
  /** Edits that set every field that `write` may touch to its value on the live machine. */
  hold(observed: Value): Edit[];
}

export interface Field {
  readonly channel: Channel;
  readonly path: Path;
  /** How to decode what the field holds. */
  readonly encoding?: SourceEncoding | undefined;
  /** Set when the field names a Secret or ConfigMap, and does not hold the content itself. */
  readonly refers?: Referral;
  /** With the machine's other settings the provider ignores the field, so a live machine never got its content. */
  readonly unread?: boolean;
}

/** How the provider follows a field that names a Secret or ConfigMap. */
export interface Referral {
  /** With `Either`, the field has a `kind` beside its `name`. */
  readonly to: 'Secret' | 'ConfigMap' | 'Either';
  /** Where the name is, for a field that is not `{name, …}`. An empty path means the field itself. */
  readonly nameAt?: Path;
  /** The keys that the provider tries, in order, when the field names none. */
  readonly keys: readonly string[];
  /** The provider also tries `keys` when the key that the field names is missing. */
  readonly fallsBack?: boolean;
  /** The provider takes an object that lacks the key for one whose key is empty. */
  readonly keyIsOptional?: boolean;
  /** Other keys that the provider reads from the same object. A composed Secret would lack them. */
  readonly alsoReads?: readonly string[];
}

export interface Delivery {
  readonly payloads: PerChannel<Payload>;
  /** The composed Secret that holds the payloads, for a kind with `secretKeys`. */
  readonly secret: SecretAddress | undefined;
}

export interface SecretAddress {
  readonly name: string;
  readonly namespace: string;
}

/** A resource that applies a manifest to another cluster. The machine's Secret must be wrapped in the same way. */
export interface Wrapper {
  /** Where the wrapper keeps its manifest. */
  readonly manifest: Path;
  /** A wrapper that applies `manifest` to the same cluster as `machine`, without its `metadata`. */
  wrap(machine: Value, manifest: Data): Record<string, Data>;
  /** Whether an observed wrapper has applied its manifest. */
  applied(observed: Value): boolean;
}
