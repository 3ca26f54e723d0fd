import { manifestOf, type ComposedResources, type Field, type Kind, type Layout } from '../kinds/index.js';
import type { Composite } from '../model/composite.js';
import { startsWith } from '../model/field-path.js';
import { namespaceOf } from '../model/object.js';
import type { Content } from '../model/recipe.js';
import type { Path, Value } from '../model/value.js';
import { commonFields, declarationsIn, type Declaration } from './declarations.js';

/** A desired resource of a kind that takes user data. */
export interface Machine {
  /** Its composition resource name. */
  readonly name: string;
  readonly body: Value;
  readonly kind: Kind;
  /** Its kind before the content is known, which can call for another form of it. */
  readonly usualKind: Kind;
  readonly layout: Layout;
  readonly namespace: string | undefined;
  /** Fields that only this function reads. It removes them, because the kind's CRD would refuse them. */
  readonly extraFields: readonly Field[];
  readonly declarations: readonly Declaration[];
  readonly xr: ComposedResources;
  /** The composition resource names of the virtual machines that boot from this object. */
  readonly bootsOthers?: readonly string[];
  /** The composition resource names of what must not be created yet, because it would boot from this object. */
  readonly withholds?: readonly string[];
}

export function readMachine(
  name: string,
  body: Value,
  kind: Kind,
  composite: Composite,
  xr: ComposedResources,
): Machine {
  const layout = kind.layout(body);
  const ownPaths = [...layout.fields.map(({ path }) => path), ...(layout.unrelated ?? [])];
  const extraFields = commonFieldsOf(body, kind.wrapper?.manifest).filter(
    (common) => !ownPaths.some((own) => startsWith(own, common.path)),
  );
  return {
    name,
    body,
    kind,
    usualKind: kind,
    layout,
    namespace: namespaceFor(body, kind, composite),
    extraFields,
    declarations: declarationsIn('machine', body, [...layout.fields, ...extraFields]),
    xr,
  };
}

/** The machine with the form of its kind that suits this content, since that can decide the field. */
export function suitedTo<M extends Machine>(machine: M, { payloads }: Content): M {
  const { usualKind, body } = machine;
  // A kind with one form stays as it is, since it may have been adapted to the XR: see `function/snippets.ts`.
  const kind = usualKind.forContent ? (usualKind.forContent(body, payloads) ?? usualKind) : machine.kind;
  return kind === machine.kind ? machine : { ...machine, kind, layout: kind.layout(body) };
}

/** The common fields of the resource at `root`. They are under `spec.forProvider`, or `spec` if it has none. */
export function commonFieldsOf(body: Value, root: Path = []): Field[] {
  const forProvider = [...root, 'spec', 'forProvider'];
  return commonFields(body, body.at(forProvider).type === 'object' ? forProvider : [...root, 'spec']);
}

/**
 * Crossplane puts a namespaced XR's resources in the XR's namespace, whatever their own metadata says.
 * That does not apply to a manifest inside an Object.
 */
export function namespaceFor(body: Value, kind: Kind, composite: Composite): string | undefined {
  return kind.wrapper ? namespaceOf(manifestOf(body)) : (composite.namespace ?? namespaceOf(body));
}
