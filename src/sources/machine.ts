import { manifestOf, type Field, type Kind, type Layout } from '../kinds/index.js';
import type { Composite } from '../model/composite.js';
import { startsWith } from '../model/field-path.js';
import { namespaceOf } from '../model/object.js';
import type { Value } from '../model/value.js';
import { commonFields, declarationsIn, type Declaration } from './declarations.js';

/** A desired resource of a kind that takes user data. */
export interface Machine {
  /** Its composition resource name. */
  readonly name: string;
  readonly body: Value;
  readonly kind: Kind;
  readonly layout: Layout;
  readonly namespace: string | undefined;
  /** Fields that only this function reads. They must not reach the API server. */
  readonly extraFields: readonly Field[];
  readonly declarations: readonly Declaration[];
}

export function readMachine(name: string, body: Value, kind: Kind, composite: Composite): Machine {
  const layout = kind.layout(body);
  const spec = [...(kind.wrapper?.manifest ?? []), 'spec'];
  const parent = body.at([...spec, 'forProvider']).type === 'object' ? [...spec, 'forProvider'] : spec;
  const extraFields = commonFields(body, parent).filter(
    (common) => !layout.fields.some((own) => startsWith(own.path, common.path)),
  );
  return {
    name,
    body,
    kind,
    layout,
    namespace: namespaceFor(body, kind, composite),
    extraFields,
    declarations: declarationsIn('machine', body, [...layout.fields, ...extraFields]),
  };
}

/** A namespaced XR composes into its own namespace, whatever is desired. A wrapped manifest is not bound by that. */
export function namespaceFor(body: Value, kind: Kind, composite: Composite): string | undefined {
  return kind.wrapper ? namespaceOf(manifestOf(body)) : (composite.namespace ?? namespaceOf(body));
}
