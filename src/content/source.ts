// What one of a recipe's parts becomes once it has been read.
import type { Channel } from '../model/channel.js';
import type { FileTarget, RecipePart } from '../model/recipe.js';
import type { Part } from './part.js';
import type { Rendered } from './template/render.js';

export interface CloudInitSource {
  readonly format: 'cloud-init' | 'MIME';
  readonly parts: readonly Part[];
}

/** Content that is delivered byte for byte, and so cannot go into a MIME message. */
export interface ExactSource extends Rendered {
  readonly format: 'Ignition' | 'Windows script' | 'Opaque' | 'data';
}

/** A part with `file`, with its templates filled in. */
export interface FileSource extends Rendered {
  readonly format: 'file';
  /** Its owner is always `user:group`. */
  readonly target: FileTarget;
  /** The target for the hash. In it, placeholders of `ignoreChanges` values are not filled in. */
  readonly stableTarget: FileTarget;
  /** The cloud-config that writes the file. */
  readonly cloudConfig: Part;
}

export type SourceContent = CloudInitSource | ExactSource | FileSource;

/** The three fields that the hash covers for one part. */
export interface HashRecord {
  readonly channel: Channel;
  readonly label: string;
  readonly body: Uint8Array;
}

/** One of a recipe's parts, decoded, filled in and checked. */
export interface CheckedSource {
  readonly source: RecipePart;
  readonly channel: Channel;
  readonly content: SourceContent;
  readonly hashRecords: readonly HashRecord[];
  readonly token: string;
  /** The names in its placeholders. */
  readonly names: readonly string[];
}
