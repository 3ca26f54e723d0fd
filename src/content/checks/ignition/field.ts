import type { Node } from 'jsonc-parser';

/** What a finding is about, and how bad it is. The detail completes a sentence that begins with the field's path. */
export interface Reading {
  /** The second number of the config's version. */
  readonly minor: number;
  /** Whether a node has a placeholder in it, and so cannot be judged. */
  isUnknown(node: Node): boolean;
  report(severity: 'error' | 'warning' | 'note', field: Field, detail: string): void;
}

/** A place in an Ignition config. As in Go, a value that is null or absent reads as empty. */
export class Field {
  /** By the names in the schema. It holds only the keys that the config's version knows. */
  readonly fields = new Map<string, Field>();
  readonly items: Field[] = [];

  constructor(
    readonly reading: Reading,
    /** Such as `storage.files[0].path`. It is made of the schema's names, never of the user's text. */
    readonly path: string,
    readonly start: number,
    private readonly node?: Node,
  ) {}

  at(name: string): Field {
    // All that is inside a value which is not known is not known either.
    const node = this.isUnknown ? this.node : undefined;
    return this.fields.get(name) ?? new Field(this.reading, this.pathTo(name), this.start, node);
  }

  pathTo(name: string): string {
    return this.path === '' ? name : `${this.path}.${name}`;
  }

  get isSet(): boolean {
    return this.node !== undefined;
  }

  get isUnknown(): boolean {
    return this.node !== undefined && this.reading.isUnknown(this.node);
  }

  get value(): unknown {
    return this.node?.value as unknown;
  }

  get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  get number(): number {
    return typeof this.value === 'number' ? this.value : 0;
  }

  /** Whether it is more than an empty text or list, zero or false. */
  get isFilled(): boolean {
    return Boolean(this.value) || this.items.length > 0 || this.isUnknown;
  }

  rejectIf(condition: boolean, detail: string): void {
    if (condition && !this.isUnknown) this.reading.report('error', this, detail);
  }

  warnIf(condition: boolean, detail: string): void {
    if (condition && !this.isUnknown) this.reading.report('warning', this, detail);
  }
}
