// The examples in a cluster, and what tests ask of them there.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { examplePath, guestsIn, readYaml, readYamlFile } from '../../support/examples.js';
import { applyComposition, applyXrd, composed } from './composites.js';
import { eventually } from './eventually.js';
import type { Kube } from './kube.js';
import { condition, type Manifest, namespace, secretType, type Type } from './manifests.js';

export async function applyDefinitions(kube: Kube, file: string) {
  await Promise.all(readYamlFile(`examples/${file}`).map((definition) => applyXrd(kube, definition)));
}

/**
 * An example's files, renamed so that many can share a cluster: its XR, its Composition and its
 * namespace take the given name, and its other tenant's namespace ends in -other.
 */
export function loadExample(example: string, name: string) {
  const read = (file: string) =>
    readYaml(
      readFileSync(`${examplePath(example)}/${file}.yaml`, 'utf8')
        .replaceAll('team-a', name)
        .replaceAll('team-b', `${name}-other`),
    );
  const [xr] = read('xr');
  const [composition] = read('composition');
  const compositionRef = { name };
  xr.metadata.name = composition.metadata.name = name;
  Object.assign(
    xr.spec,
    xr.kind === 'XLegacyServer' ? { compositionRef } : { crossplane: { compositionRef } },
  );
  // A Composition that starts with a Go template has no such list.
  const machine: Manifest & Type = composition.spec.pipeline[0].input.resources?.[0].base;
  return { name, xr, composition, machine, sources: read('sources') };
}

export type Example = ReturnType<typeof loadExample>;

/** Applies all of an example but its XR. */
export async function prepareExample(kube: Kube, { name, sources, composition }: Example) {
  const namespaces = new Set([name, ...sources.map(({ metadata }) => metadata.namespace)]);
  for (const each of namespaces) await kube.apply(namespace(each));
  for (const source of sources) await kube.apply(source);
  await applyComposition(kube, composition);
}

/** What an XR's machines of one kind would boot with now, by composition resource name. */
export async function guestsOf(kube: Kube, xr: Manifest, type: Type) {
  const machines = await composed(kube, xr, type);
  return guestsIn([...machines, ...(await composed(kube, xr, secretType))], undefined);
}

/** Has Crossplane 2 reconcile an XR to the end several times, and gives the XR. */
export async function reconcile(kube: Kube, xr: Manifest, times = 3) {
  for (let round = 0; round < times; round++) {
    // This moves the generation and nothing else, since the XR has chosen its Composition already.
    const compositionSelector = { matchLabels: { unused: randomUUID() } };
    const { generation } = (await kube.patch(xr, { spec: { crossplane: { compositionSelector } } })).metadata;
    await eventually(async () => condition(await kube.get(xr), 'Synced')?.observedGeneration >= generation);
  }
  return kube.get(xr);
}

/** One of the function's annotations on a machine. */
export const mark = (machine: Manifest, name: 'hash' | 'reinstall'): string | undefined =>
  machine.metadata.annotations[`userdata.fn.crossplane.io/${name}`];
