import type { PerChannel } from './channel.js';
import { Problem, type ProblemReason } from './problem.js';

/**
 * - `Base64`: the user said that the source is base64.
 * - `Base64IfValid`: the field's provider guesses, and removes one layer if the text is valid base64.
 * - `Base64OrPlain`: the field's provider needs base64. Plain text is accepted too, and encoded on delivery.
 */
export type SourceEncoding = 'Base64' | 'Base64IfValid' | 'Base64OrPlain';

/** The bytes of one source, before any decoding. */
export interface SourceBytes {
  /** Names the source in messages, such as `Secret team-a/boot key userdata`. */
  readonly origin: string;
  readonly bytes: Uint8Array;
  readonly encoding?: SourceEncoding | undefined;
}

/** Where a part with `file` is written on the machine. The path and the owner may hold placeholders. */
export interface FileTarget {
  readonly path: string;
  /** Three or four octal digits. */
  readonly permissions: string;
  /** `user` or `user:group`. */
  readonly owner: string;
}

export interface RecipePart extends SourceBytes {
  /** The part's name in digests, unique among the machine's parts. The default is `origin`. */
  readonly name?: string;
  readonly file?: FileTarget | undefined;
  readonly template: boolean;
  readonly ignoreChanges: boolean;
}

export interface RecipeValue extends SourceBytes {
  /** The value is a list or map, and the bytes are its `canonicalJson`. */
  readonly isJson?: boolean;
  /** The XR's author cannot choose it, so it may hold a line break anywhere. */
  readonly isTrusted?: boolean;
  readonly ignoreChanges: boolean;
}

/** What one field or Secret key of a machine kind can hold. */
export interface Carrier {
  /** `Base64` is always encoded; `TextOrBase64` only when the bytes are not plain text. */
  readonly form: 'Text' | 'Binary' | 'Base64' | 'TextOrBase64';
  readonly limit: {
    readonly bytes: number;
    /** What the provider measures: the bytes before any base64, their base64, or the field as written. */
    readonly counts: 'Content' | 'Base64' | 'Field';
  };
  /** The reader takes a layer off anything that is valid base64, so such content needs one more. */
  readonly guessesBase64?: boolean;
  /** It is cloud-init that takes the base64 off, so content for another agent must go as text. */
  readonly cloudInitDecodes?: boolean;
  /** The reader takes off every layer, so content that is valid base64 cannot reach the guest. */
  readonly stripsAllBase64?: boolean;
  /** Strings may be evaluated as Terraform templates, so they must hold neither `${` nor `%{`. */
  readonly terraformTemplate?: boolean;
  /** The field passes through Terraform, which normalises text to Unicode NFC and evaluates `${f(x)}` in a single line. */
  readonly viaTerraform?: boolean;
  /** What the provider must be able to parse custom or network data as. */
  readonly demands?: 'JsonObject' | 'Mapping';
  /**
   * How network data reaches the guest, which decides the formats that it reads: netplan or version 1 from `NoCloud`,
   * and OpenStack's network_data.json from a `ConfigDrive`. When this is absent, any of the three is accepted.
   */
  readonly networkDatasource?: 'NoCloud' | 'ConfigDrive';
  /** Set where stock Windows images do not run a script from this field. It says what to do instead. */
  readonly windowsScriptAdvice?: string;
  /** The program that reads this field on stock Windows images. When this is absent, it may be either. */
  readonly windowsAgent?: 'EC2Launch' | 'cloudbase-init';
  /** An agent runs the whole field as one script in this language, so it needs no header, and cloud-init never sees it. */
  readonly plainScript?: 'PowerShell' | 'cmd';
}

/** Everything that one machine's content depends on. */
export interface Recipe {
  /** A channel with parts has a carrier. Custom and network data have at most one part. */
  readonly parts: PerChannel<readonly RecipePart[]>;
  readonly carriers: PerChannel<Carrier>;
  /** A limit on all payloads together, where they share a Secret. */
  readonly maxTotalBytes?: number | undefined;
  readonly values: ReadonlyMap<string, RecipeValue>;
  /** For `((machine.name))`. Empty when no part uses it, so that machines can share a recipe. */
  readonly machineName: string;
  readonly format: 'Auto' | 'Multipart' | 'Opaque';
  readonly compression: 'Auto' | 'Never';
  /** `Strict` makes every warning an error. */
  readonly checks?: 'Default' | 'Strict';
  /** A hook judges the boot, so a part whose `runcmd` or `bootcmd` fails alone must also fail when it is joined. */
  readonly failFast?: boolean;
}

/** The program in the guest that user data is written for. `Windows` stands for any of that system's agents. */
export type Agent = 'cloud-init' | 'Ignition' | 'Windows' | 'Unknown';

/** One channel, ready for its field or Secret key. */
export interface Payload {
  /** Valid UTF-8 unless the carrier is `Binary`. */
  readonly bytes: Uint8Array;
  /** The encodings that were applied to the content, innermost first. */
  readonly layers: readonly ('mime' | 'gzip' | 'base64')[];
  /** In the unit that the carrier's limit counts. */
  readonly size: number;
  /** The content before gzip and base64. */
  readonly plain: Uint8Array;
  /** Only user data has one. */
  readonly agent?: Agent | undefined;
}

export interface PartDigest {
  readonly name: string;
  /** Taken before templating. It is also the part's source token. */
  readonly digest: string;
  readonly ignoreChanges: boolean;
}

/** Short digests of everything that the hash depends on. Comparing two of these shows what has changed. */
export interface Digests {
  readonly parts: readonly PartDigest[];
  /** Covers the values that count in the hash. */
  readonly values: string;
  /** The same, for each of those values by name. */
  readonly eachValue: readonly (readonly [name: string, digest: string])[];
  /** The names of the values that templates use and that have `ignoreChanges`. */
  readonly ignoredValues: readonly string[];
  /** Covers all the rest: which parts there are, their order, and how each is read and delivered. */
  readonly settings: string;
}

/** What preparing one machine's content costs when nothing is cached, in tokens. */
export interface Work {
  /** By part. A call pays for each part once, however many machines use it. */
  readonly shared: readonly (readonly [part: string, tokens: number])[];
  /** What has to be done again for every machine. */
  readonly own: number;
}

/** Why a recipe gives no content, with the work that it took to find that out. */
export class Refusal extends Problem {
  constructor(
    reason: ProblemReason,
    message: string,
    readonly work: Work,
  ) {
    super(reason, message);
  }
}

export interface Content {
  readonly hash: string;
  readonly digests: Digests;
  readonly work: Work;
  /** A channel with no parts has no payload. */
  readonly payloads: PerChannel<Payload>;
  /** What will go wrong in the guest, each as a sentence that names its source. */
  readonly warnings: readonly string[];
  /** The parts that have a warning, by `PartDigest.name`. A warning across parts names every part involved. */
  readonly warnedParts: readonly string[];
  /** What may go wrong, depending on the guest's image. `Strict` does not refuse these. */
  readonly notes: readonly string[];
  /** A cloud-config has `power_state` or `package_reboot_if_required`, so the guest may restart during its first boot. */
  readonly mayReboot: boolean;
}
