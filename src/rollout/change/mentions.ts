import { MAX_BODY_DEPTH, type Value } from '../../model/value.js';

/** No cloud's IDs are longer. */
const MAX_LENGTH = 1024;

export interface Mention {
  /** The composition resource name. */
  readonly key: string;
  readonly object: Value;
  readonly text: string;
}

/** Clouds accept an ID as a URL, as a path or as the path's last part, and Azure in any case. */
const lastPartOf = (id: string) => id.slice(id.lastIndexOf('/') + 1).toLowerCase();

/** Finds the resources whose spec has a name or an ID, without searching all of them for each machine. */
export class Mentions {
  readonly #byLastPart = new Map<string, Mention[]>();

  constructor(resources: Iterable<readonly [string, Value]>) {
    for (const [key, object] of resources) this.#add(object.at(['spec']), key, object, MAX_BODY_DEPTH);
  }

  of(id: string | undefined): readonly Mention[] {
    return (id && this.#byLastPart.get(lastPartOf(id))) || [];
  }

  #add(value: Value, key: string, object: Value, levelsLeft: number): void {
    const text = value.type === 'number' ? JSON.stringify(value.json()) : value.text();
    if (text !== undefined && text.length <= MAX_LENGTH) {
      const mentions = this.#byLastPart.get(lastPartOf(text)) ?? [];
      mentions.push({ key, object, text });
      this.#byLastPart.set(lastPartOf(text), mentions);
    }
    if (levelsLeft === 0) return;
    for (const child of [...value.items(), ...value.keys().map((it) => value.at([it]))])
      this.#add(child, key, object, levelsLeft - 1);
  }
}
