import { createHash, type Hash } from 'node:crypto';

/** One stretch of what is hashed: a short text, and then a body that many machines may share. */
export interface Piece {
  readonly head: string;
  readonly body: Uint8Array;
}

/** Anything shorter is hashed faster than a hash's state is copied. */
const MIN_BYTES = 1024;

/** Machines usually begin with the same large part, so the state after the first piece is kept with its body. */
export class PrefixHasher {
  readonly #states = new WeakMap<Uint8Array, { readonly head: string; readonly state: Hash }>();

  /** The SHA-256 of the pieces and then `end`, in hexadecimal. */
  hash([first, ...others]: readonly Piece[], end = ''): string {
    const hash = first ? this.#after(first) : createHash('sha256');
    for (const { head, body } of others) hash.update(head).update(body);
    return hash.update(end).digest('hex');
  }

  #after({ head, body }: Piece): Hash {
    const known = this.#states.get(body);
    if (known?.head === head) return known.state.copy();
    const state = createHash('sha256').update(head).update(body);
    if (body.length >= MIN_BYTES) this.#states.set(body, { head, state: state.copy() });
    return state;
  }
}
