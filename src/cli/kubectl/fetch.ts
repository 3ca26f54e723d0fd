import { kindFinder } from '../../kinds/index.js';
import { groupOf, kindOf, labelOf, nameOf, namespaceOf, nonEmpty, uidOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';
import { controllerOf, typeOf } from '../composed.js';
import { boundXrOf } from '../status/fleet.js';
import type { Terminal } from '../terminal.js';
import { isUsageError, UsageError } from '../usage-error.js';
import { resourceRefsOf } from '../xr.js';
import { type Kubectl, namespaceFlag } from './kubectl.js';

export interface SelectionFlags {
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly selector?: string;
}

/** Crossplane puts the name of the outermost XR in this label, on all that it composes. */
const COMPOSITE_LABEL = 'crossplane.io/composite';
/** Past this many XRs, a list of their names would make a request too long, and save little. */
const MAX_NAMES = 50;

/** Fetches the XRs that a command line selects, with their machines and tickets. It never asks for a Secret. */
export class FleetFetcher {
  readonly #findKind = kindFinder();
  readonly #unreadable = new Set<string>();

  /** `what` is a kind and any names, as for `kubectl get`. The kind may be a claim's. */
  constructor(
    private readonly kubectl: Kubectl,
    private readonly what: readonly string[],
    private readonly flags: SelectionFlags,
    private readonly terminal: Terminal,
  ) {}

  fetch(): { xrs: Value[]; composed: Value[] } {
    const { namespace, allNamespaces, selector } = this.flags;
    const selected = this.kubectl.get(
      ...this.what,
      ...(allNamespaces ? ['--all-namespaces'] : namespaceFlag(namespace)),
      ...(selector === undefined ? [] : [`--selector=${selector}`]),
    );
    if (selected.length === 0) {
      throw new UsageError(
        `found no ${this.what.join(' ')}${allNamespaces ? '' : '. To look in other namespaces, give -n or -A'}.`,
      );
    }
    const xrs = [...selected.filter((it) => !isSet(boundXrOf(it))), ...this.#xrsOfClaims(selected)];
    return { xrs, composed: this.composedBy(xrs) };
  }

  /** Whether a kind that may be a machine's could not be listed. */
  get isPartial(): boolean {
    return this.#unreadable.size > 0;
  }

  #xrsOfClaims(objects: readonly Value[]): Value[] {
    return [...byType(objects.map(boundXrOf).filter(isSet), (it) => it)].flatMap(([type, references]) => {
      const names = new Set(references.map((it) => it.at(['name']).text() ?? ''));
      const found =
        names.size > MAX_NAMES
          ? this.kubectl.get(type)
          : this.kubectl.get(type, ...names, '--ignore-not-found');
      return found.filter((xr) => names.has(nameOf(xr)));
    });
  }

  /** A kind from the input may be any kind, so every composed kind is listed that could be a machine's. */
  composedBy(xrs: readonly Value[]): Value[] {
    const references = xrs.flatMap((xr) =>
      resourceRefsOf(xr)
        .filter((reference) => isTicketReference(reference) || mayBeMachine(reference))
        .map((reference) => ({ reference, xr })),
    );
    const uids = new Set(xrs.map(uidOf));
    return [...byType(references, (it) => it.reference)]
      .flatMap(([type, group]) => this.#list(type, group))
      .filter((object) => uids.has(controllerOf(object)?.at(['uid']).text() ?? ''));
  }

  #list(type: string, group: readonly { reference: Value; xr: Value }[]): Value[] {
    const namespaces = new Set(
      group.map(({ reference, xr }) => nonEmpty(reference.at(['namespace'])) ?? namespaceOf(xr)),
    );
    const [namespace] = namespaces;
    const roots = new Set(group.map(({ xr }) => labelOf(xr, COMPOSITE_LABEL) ?? nameOf(xr)));
    const selector =
      roots.size > MAX_NAMES ? COMPOSITE_LABEL : `${COMPOSITE_LABEL} in (${[...roots].join(',')})`;
    const scope =
      namespaces.size === 1 && namespace !== undefined ? namespaceFlag(namespace) : ['--all-namespaces'];
    try {
      return this.kubectl.get(type, ...scope, `--selector=${selector}`);
    } catch (error) {
      // Whoever may see the machines need not be allowed to see the XR's networks and databases too.
      const isNeeded = group.some(
        ({ reference }) => isTicketReference(reference) || this.#findKind(reference),
      );
      if (isNeeded || !isUsageError(error)) throw error;
      if (!this.#unreadable.has(type))
        this.terminal.remark(`Any machines of the kind ${type} are left out, because ${error.message}`);
      this.#unreadable.add(type);
      return [];
    }
  }
}

function isTicketReference(reference: Value): boolean {
  const name = reference.at(['name']).text() ?? '';
  return kindOf(reference) === 'ConfigMap' && /^userdata-(ticket|recreation)-/.test(name);
}

/** Of Kubernetes' own kinds, only a Pod can run user data. */
function mayBeMachine(reference: Value): boolean {
  if (kindOf(reference) === 'Pod') return true;
  const group = groupOf(reference);
  return group.includes('.') && !group.endsWith('.k8s.io');
}

function byType<T>(items: readonly T[], objectOf: (item: T) => Value): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const type = typeOf(objectOf(item));
    const group = groups.get(type) ?? [];
    groups.set(type, group);
    group.push(item);
  }
  return groups;
}
