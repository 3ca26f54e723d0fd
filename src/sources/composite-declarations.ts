import type { Channel } from '../model/channel.js';
import { formatFieldPath } from '../model/field-path.js';
import { Memo } from '../model/memo.js';
import type { Path, Value } from '../model/value.js';
import { commonFields, declarationsIn, onlyDeclaration, type Declaration } from './declarations.js';

const USUAL_PARENTS: readonly Path[] = [['spec'], ['spec', 'parameters']];

/** The XR's declarations. It records which of them machines have used, so that the others can be reported. */
export class CompositeDeclarations {
  readonly #usual: readonly Declaration[];
  readonly #found = new Memo<string, readonly Declaration[]>();
  readonly #used = new Set<string>();

  constructor(private readonly composite: Value) {
    this.#usual = USUAL_PARENTS.flatMap((parent) => this.#under(parent));
  }

  take(channel: Channel, parent: Path | undefined): Declaration | undefined {
    const declarations = parent ? this.#under(parent) : this.#usual;
    for (const { field } of declarations) {
      if (field.channel === channel) this.#used.add(formatFieldPath(field.path));
    }
    return onlyDeclaration(declarations, channel);
  }

  /** The channels that the XR declares in the usual places. */
  get channels(): Channel[] {
    return this.#usual.map(({ field }) => field.channel);
  }

  unused(): Declaration[] {
    return this.#usual.filter(({ field }) => !this.#used.has(formatFieldPath(field.path)));
  }

  #under(parent: Path): readonly Declaration[] {
    return this.#found.get(formatFieldPath(parent), () =>
      declarationsIn('XR', this.composite, commonFields(this.composite, parent)),
    );
  }
}
