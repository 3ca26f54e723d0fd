import { type Input, parseInput } from '../../input/index.js';
import { kindFinder, type Kind } from '../../kinds/index.js';
import { jsonValue, withEdits } from '../../model/json-value.js';
import { API_GROUP } from '../../model/names.js';
import { annotationOf, apiVersionOf, groupOf, kindOf, nameOf, namespaceOf } from '../../model/object.js';
import { isSet, type Value } from '../../model/value.js';
import { controllerOf, describeObject, isComposedBy, RESOURCE_NAME, resourceNameOf } from '../composed.js';
import { compositeKindOf, type Pipeline, readPipeline } from '../composition.js';
import { UsageError } from '../usage-error.js';
import { isByProduct, withoutPrintedXr } from './rendered.js';

type FindKind = (resource: Value) => Kind | undefined;

/** The documents that take part in one XR's reconcile, each in its role. */
export interface Setup {
  /** Undefined when the files hold none. */
  readonly xr: Value | undefined;
  readonly composition: Value | undefined;
  readonly pipeline: Pipeline | undefined;
  readonly input: Value;
  readonly parsedInput: Input;
  readonly findKind: FindKind;
  /** What the earlier steps compose. */
  readonly desired: ReadonlyMap<string, Value>;
  /** True when nothing that is composed was given, so that `desired` holds the Composition's patch-and-transform bases. */
  readonly fromBases: boolean;
  readonly observed: ReadonlyMap<string, Value>;
  /** The Secrets and ConfigMaps among the files. */
  readonly sources: readonly Value[];
  /** All that `--observed` holds, whichever XR it belongs to. */
  readonly live: readonly Value[];
}

/** Groups whose objects install a Composition, and take no part in a reconcile. */
const INSTALLATION_GROUP =
  /^(apiextensions|pkg|meta\.pkg)\.crossplane\.io$|^(apiextensions|kustomize\.config)\.k8s\.io$/;

const isSource = (it: Value) => apiVersionOf(it) === 'v1' && ['Secret', 'ConfigMap'].includes(kindOf(it));
const isInput = (it: Value) => groupOf(it) === API_GROUP;

/** Sorts the documents into one setup for each XR, or a single one if there is no XR. */
export function sortDocuments(documents: readonly Value[], live: readonly Value[]): Setup[] {
  const compositions = documents.filter((it) => kindOf(it) === 'Composition');
  const givenInput = atMostOne(documents.filter(isInput), 'Input');
  const resources = withoutPrintedXr(documents).filter(
    (it) => !isSource(it) && !isInput(it) && !isByProduct(it) && !INSTALLATION_GROUP.test(groupOf(it)),
  );
  const xrs = findXrs(resources, compositions, givenInput);
  const isXr = new Set(xrs.map(describeObject));
  const [given, observed] = [resources, live].map((all) =>
    all.filter((it) => !isXr.has(describeObject(it))),
  ) as [Value[], Value[]];
  refuseUnowned(observed, xrs);

  return (xrs.length > 0 ? xrs : [undefined]).map((xr) => {
    const composition = compositionFor(xr, compositions);
    const pipeline = composition && readPipeline(composition);
    const written = givenInput ?? pipeline?.step?.at(['input']) ?? jsonValue(undefined);
    const input = xr ? written : withoutHome(written);
    const parsedInput = parseInput(input);
    const findKind = kindFinder(parsedInput.kinds, xr && namespaceOf(xr));
    const own = ownedBy(xr, given, xrs.length);
    // Resources of unknown kinds are still what the other steps composed, unless the Composition has its own machines.
    const isGiven = own.some(findKind) || (own.some(couldBeComposed) && !pipeline?.bases.some(findKind));
    const fromBases = pipeline !== undefined && !isGiven;
    const composed = fromBases ? pipeline.bases : own;
    return {
      xr,
      composition,
      pipeline,
      input,
      parsedInput,
      findKind,
      desired: byResourceName(
        xr ? composed : composed.map((it) => inSomeNamespace(it, findKind(it))),
        findKind,
      ),
      fromBases,
      observed: byResourceName(ownedBy(xr, observed, xrs.length), findKind),
      sources: documents.filter(isSource),
      live,
    };
  });
}

/** With no XR among the files, nothing shows which namespace is its own. */
function withoutHome(input: Value): Value {
  const path = ['allowedNamespaces'];
  return isSet(input.at(path)) ? input : withEdits(input, [{ path, value: ['*'] }]);
}

function findXrs(
  resources: readonly Value[],
  compositions: readonly Value[],
  input: Value | undefined,
): Value[] {
  const findKind = kindFinder(input && parseInput(input).kinds);
  const kinds = compositions.map(compositeKindOf);
  const xrs = resources.filter((it) =>
    kinds.length > 0 ? kinds.includes(kindOf(it)) : !findKind(it) && couldBeXr(it),
  );
  if (kinds.length === 0) {
    const oneOfEachKind = [...new Map(xrs.map((it) => [kindOf(it), it])).values()];
    atMostOne(
      oneOfEachKind,
      'XR',
      ` Give the Composition too, or give each composed resource the annotation ${RESOURCE_NAME}.`,
    );
  }
  const seen = new Set<string>();
  for (const name of xrs.map(describeObject)) {
    if (seen.has(name)) throw new UsageError(`${name} is given twice.`);
    seen.add(name);
  }
  return xrs;
}

function couldBeComposed(object: Value): boolean {
  return (
    annotationOf(object, RESOURCE_NAME) !== undefined ||
    !(isBuiltIn(object) || kindOf(object).endsWith('Config'))
  );
}

const isBuiltIn = (object: Value) => !groupOf(object).includes('.') || groupOf(object).endsWith('.k8s.io');

function couldBeXr(object: Value): boolean {
  return (
    !isBuiltIn(object) &&
    annotationOf(object, RESOURCE_NAME) === undefined &&
    !isSet(object.at(['spec', 'forProvider']))
  );
}

function compositionFor(xr: Value | undefined, compositions: readonly Value[]): Value | undefined {
  const fitting = compositions.filter((it) => !xr || compositeKindOf(it) === kindOf(xr));
  const chosen =
    xr?.at(['spec', 'crossplane', 'compositionRef', 'name']).text() ??
    xr?.at(['spec', 'compositionRef', 'name']).text();
  return (
    fitting.find((it) => nameOf(it) === chosen) ??
    atMostOne(fitting, 'Composition', ' Give only one, or name one in the compositionRef of each XR.')
  );
}

/** The objects that this XR composed, and those that name no XR. */
function ownedBy(xr: Value | undefined, objects: readonly Value[], xrCount: number): readonly Value[] {
  // A claim's XR has a generated name, which the XR in a file will not have.
  const owners = new Set(objects.flatMap((it) => controllerOf(it)?.at(['name']).text() ?? []));
  if (!xr || (xrCount === 1 && owners.size === 1 && !objects.some((it) => isComposedBy(it, xr))))
    return objects;
  return objects.filter((it) => !controllerOf(it) || isComposedBy(it, xr));
}

/** Otherwise one live machine would be shown as every XR's. */
function refuseUnowned(observed: readonly Value[], xrs: readonly Value[]): void {
  const unowned = xrs.length > 1 && observed.find((it) => !isSource(it) && !controllerOf(it));
  if (!unowned) return;
  throw new UsageError(
    `there are several XRs, and the observed ${describeObject(unowned)} has no ownerReferences to say whose it is. Take it from kubectl get -o yaml, or preview one XR.`,
  );
}

/** As kubectl would, when no XR gives a namespaced machine its namespace. */
function inSomeNamespace(object: Value, kind: Kind | undefined): Value {
  const lacksOne =
    kind?.groups[groupOf(object)] === 'Namespaced' && !kind.customField && namespaceOf(object) === undefined;
  return lacksOne ? withEdits(object, [{ path: ['metadata', 'namespace'], value: 'default' }]) : object;
}

/** A machine often shares its object name with its disk or port. Those then go by their kind and name. */
function byResourceName(objects: readonly Value[], findKind: FindKind): Map<string, Value> {
  const ownsName = (it: Value) => findKind(it) !== undefined || annotationOf(it, RESOURCE_NAME) !== undefined;
  const owned = new Set(objects.filter(ownsName).map(resourceNameOf));
  const named = new Map<string, Value>();
  for (const object of objects) {
    const preferred = resourceNameOf(object);
    const name =
      !ownsName(object) && (owned.has(preferred) || named.has(preferred))
        ? describeObject(object)
        : preferred;
    if (name === '' || named.has(name)) {
      const trouble = name === '' ? `a ${kindOf(object)} has no name` : `two resources are named ${name}`;
      throw new UsageError(`${trouble}. Give each its own metadata.name or ${RESOURCE_NAME} annotation.`);
    }
    named.set(name, object);
  }
  return named;
}

function atMostOne(found: readonly Value[], role: string, fix = ''): Value | undefined {
  if (found.length > 1) {
    throw new UsageError(
      `more than one document could be the ${role}: ${found.map(describeObject).join(', ')}.${fix}`,
    );
  }
  return found[0];
}
