import type { Inspection, Severity } from '../diagnostics/inspection.js';
import { hasPlaceholder } from '../template/placeholders.js';
import type { Text } from '../text/text.js';
import type { YamlNode, YamlScalar } from '../yaml/nodes.js';

/** Reports findings about one YAML document, and knows which of its values cannot be judged as they are written. */
export class Reporter {
  readonly #skipped = new Set<YamlNode>();

  /** With `mostSevere`, no finding is given as anything more severe than that. */
  constructor(
    readonly text: Text,
    readonly inspection: Inspection,
    private readonly mostSevere: 'error' | 'warning' = 'error',
  ) {}

  /** False once no more warnings are kept, so that a check can spare the search for a suggestion. */
  get takesWarnings(): boolean {
    return this.inspection.takesWarnings;
  }

  report(severity: Severity, { start }: { start: number }, detail: string): void {
    this.inspection.report(severity === 'error' ? this.mostSevere : severity, this.text, start, detail);
  }

  warn(at: { start: number }, detail: string): void {
    this.report('warning', at, detail);
  }

  /** The scalar as it stands in the source, before any placeholder was filled in. */
  written({ start, end }: YamlScalar): string {
    return this.text.value.slice(start, end);
  }

  /** Keeps later checks away from a value that jinja will replace, or that has been reported already. */
  skip(node: YamlNode): void {
    this.#skipped.add(node);
  }

  isSkipped(node: YamlNode): boolean {
    return this.#skipped.has(node) || (node.kind === 'scalar' && node.type === 'rendered');
  }

  /** A value with a placeholder is never judged, so that no finding can reveal anything about a secret value. */
  isKnown(node: YamlNode): boolean {
    if (this.isSkipped(node)) return false;
    if (node.kind === 'scalar') return !hasPlaceholder(this.written(node));
    // A list or mapping that a value supplied begins where its placeholder does.
    return !/^["']?\(\(/.test(this.text.value.slice(node.start, node.start + 3));
  }

  /** The text of a string that can be judged. */
  knownText(node: YamlNode | undefined): string | undefined {
    return node?.kind === 'scalar' && node.type === 'str' && this.isKnown(node) ? node.value : undefined;
  }
}
