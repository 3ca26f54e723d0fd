import type { Inspection } from '../diagnostics/inspection.js';
import type { Budget } from '../diagnostics/limits.js';
import type { Text } from '../text/text.js';
import { field, type YamlNode } from '../yaml/nodes.js';
import { type Commands, commandsOf, type QuotedValue } from './commands.js';
import { Filler } from './filler.js';
import { findPlaceholders, type Placeholder } from './placeholders.js';
import type { Values } from './values.js';
import { copyWith } from './yaml-copy.js';
import { type FilledYaml, yamlFiller, type YamlTemplate } from './yaml.js';

export interface Rendered {
  readonly body: Uint8Array;
  /** The body for the hash. In it, placeholders of `ignoreChanges` values are not filled in. */
  readonly stableBody: Uint8Array;
  /** The filled-in `runcmd` and `bootcmd` of a cloud-config that has placeholders in them. */
  readonly commands?: Commands | undefined;
  /** The values that were quoted for a shell. */
  readonly quotedValues?: readonly QuotedValue[] | undefined;
}

/**
 * A source is parsed and checked once, which gives one of these, and each machine then calls it with its own values.
 * It is cached, so it must change nothing that it shares and hold on to no part of a request.
 */
export type Fill<T> = (values: Values, inspection: Inspection) => T;

type Write = (placeholders: readonly Placeholder[], filler: Filler) => string;

/** One part's text and its placeholders. A part that is not a template has none. */
export class Template {
  readonly placeholders: readonly Placeholder[];

  constructor(
    readonly source: Text,
    isTemplate: boolean,
    budget: Budget,
  ) {
    this.placeholders = isTemplate ? findPlaceholders(source, budget) : [];
  }

  render(write: Write): Fill<Rendered> {
    if (this.placeholders.length === 0) return verbatim(Buffer.from(this.source.value));
    return (values, { budget }) => this.#fill(write, values, budget);
  }

  /** Also gives the document with its values filled in, which saves parsing the result. */
  renderYaml(yaml: YamlTemplate): Fill<Rendered & { root: YamlNode }> {
    if (this.placeholders.length === 0) {
      const body = Buffer.from(this.source.value);
      return () => ({ body, stableBody: body, root: yaml.document.root });
    }
    const fillYaml = yamlFiller(yaml, this.placeholders);
    return (values, { budget }) => {
      let filled: FilledYaml | undefined;
      const write: Write = (_, filler) => {
        const result = fillYaml(filler);
        if (!filler.isForHash) filled = result;
        return result.text;
      };
      const { body, stableBody, quotedValues } = this.#fill(write, values, budget);
      const root = copyWith(yaml.document.root, filled?.nodes ?? new Map());
      if (!filled?.quoted.size) return { body, stableBody, quotedValues, root };
      const runcmd = commandsOf(field(root, 'runcmd'), filled.quoted);
      const bootcmd = commandsOf(field(root, 'bootcmd'), filled.quoted);
      return { body, stableBody, quotedValues, root, commands: { runcmd, bootcmd } };
    };
  }

  #fill(write: Write, values: Values, budget: Budget): Rendered {
    const { source, placeholders } = this;
    const { bytes } = budget;
    const before = bytes.left;
    const filler = new Filler(source, values, budget);
    const body = Buffer.from(write(placeholders, filler));
    // The filler has charged the budget for the values, but not for the escapes that were added to them.
    const growth = body.length - Buffer.byteLength(source.value);
    bytes.spend(growth - (before - bytes.left), () => source.locate(0));

    const hasIgnored = placeholders.some((placeholder) => values.of(placeholder, source).ignoreChanges);
    const stableBody = hasIgnored ? Buffer.from(write(placeholders, new Filler(source, values))) : body;
    return { body, stableBody, quotedValues: filler.quoted };
  }
}

export function verbatim(body: Uint8Array): Fill<Rendered> {
  return () => ({ body, stableBody: body });
}
