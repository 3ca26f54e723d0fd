import type { PartSummary } from './checks/summary.js';
import type { Operation } from './json/patch.js';
import type { Rendered } from './template/render.js';
import type { Text } from './text/text.js';
import type { YamlMapping } from './yaml/nodes.js';

export type Header = readonly [name: string, value: string];

/** What a MIME part or an archive entry says about its body. */
export interface Label {
  readonly type: string;
  readonly filename?: string | undefined;
  readonly headers: readonly Header[];
}

/** One document of a source, before templates and checks. */
export interface RawPart extends Label {
  readonly text: Text;
  /** Replaces `text` for an encoded part of a type that cloud-init does not know, which may be binary. */
  readonly bytes?: Uint8Array;
  /** Its MIME message also holds a Windows script, so it is for cloudbase-init. */
  readonly isBesideWindowsScript?: boolean;
}

/** What a part adds to the cloud-config, as far as that is known before boot. */
export interface Config {
  readonly root: YamlMapping;
  /** The part has its own merge rule, or jinja statements, so only the guest knows how it merges. */
  readonly uncertain: boolean;
  readonly lists: ListMerging;
}

/**
 * What becomes of a list that an earlier part has too. With `drop` this part's is lost, and with `replace` the
 * earlier one. With `overwrite`, each item takes the place of the earlier one with the same index.
 */
export type ListMerging = 'append' | 'prepend' | 'drop' | 'replace' | 'overwrite';

/** One document, ready to deliver. */
export interface Part extends Label, Rendered {
  /** The source's text, for messages. */
  readonly text: Text;
  readonly config?: Config | undefined;
  /** What the checks across parts need to know of a cloud-config. */
  readonly summary?: PartSummary | undefined;
  readonly patch?: readonly Operation[];
  /** An archive's entries. */
  readonly entries?: readonly Part[];
}

export function headerOf(headers: readonly Header[], name: string): string | undefined {
  return headers.find(([candidate]) => candidate.toLowerCase() === name.toLowerCase())?.[1];
}

/** The parts with each archive replaced by its entries. */
export function unarchived(parts: readonly Part[]): readonly Part[] {
  return parts.some(({ entries }) => entries) ? parts.flatMap((part) => part.entries ?? [part]) : parts;
}
